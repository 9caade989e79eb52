"""The features that a classifier gives to cited passages: NLI support, and a reranker's score."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from itertools import islice

import numpy as np

from ragjury.arena.features.feature_job import Measured, Measurer
from ragjury.arena.features.parsed_answer import ParsedAnswer
from ragjury.judges import pinned_models
from ragjury.models import Checkpoint, find_checkpoint
from ragjury.models.classifier import Logits
from ragjury.models.cross_encoder import CrossEncoder
from ragjury.records import ModelError

DEFAULT_NLI = pinned_models.MULTILINGUAL.name
DEFAULT_RERANKER = "BAAI/bge-reranker-v2-m3"

# Raise the number whenever a change here, or in `CrossEncoder`, can alter a value.
_METHOD = "pairs-1"


class _Classifying(Measurer):
    """The mean over an answer's pairs of texts, which is 0 with none, and fails if any of them does."""

    batch_size = 2

    def __init__(self, checkpoint: Checkpoint, passage_first: bool) -> None:
        self.maker = f"{checkpoint}+{_METHOD}"
        self._model = CrossEncoder(checkpoint, lambda logits: self._read(logits)[0], passage_first)

    def measure(self, batch: Sequence[ParsedAnswer]) -> list[Measured]:
        """Answers that cite nothing need no model, but must not let one that cannot load pass for sound."""
        self._model.load()
        pairs = [self._pairs(parsed) for parsed in batch]
        outputs = iter(self._model.read([pair for own in pairs for pair in own]))
        means = (self._mean(list(islice(outputs, len(own)))) for own in pairs)
        return list(map(Measured.of, batch, means))

    def _mean(self, outputs: list[Logits | None]) -> Mapping[str, float | None]:
        read = [self._read(logits) for logits in outputs if logits is not None]
        if len(read) < len(outputs):
            return dict.fromkeys(self.names)
        means = np.mean(read, axis=0).tolist() if read else [0.0] * len(self.names)
        return dict(zip(self.names, means, strict=True))

    @abstractmethod
    def _pairs(self, parsed: ParsedAnswer) -> list[tuple[str, str]]: ...

    @abstractmethod
    def _read(self, logits: Logits) -> list[float]: ...


class NliSupport(_Classifying):
    names: tuple[str, ...] = ("support_entailment", "support_neutral")
    stage = "Checking citations with the NLI model"

    def __init__(self, spec: str) -> None:
        checkpoint = pinned_models.MULTILINGUAL if spec == DEFAULT_NLI else find_checkpoint(spec)
        labels = {label.lower(): place for place, label in _labels(checkpoint).items()}
        if not {"entailment", "neutral"} <= labels.keys():
            raise ModelError(
                f"{checkpoint.name} is not an NLI model with the labels entailment and neutral: it has "
                f"{', '.join(labels)}."
            )
        self._places = [labels["entailment"], labels["neutral"]]
        super().__init__(checkpoint, passage_first=True)

    def _pairs(self, parsed: ParsedAnswer) -> list[tuple[str, str]]:
        return parsed.citing

    def _read(self, logits: Logits) -> list[float]:
        return np.exp(logits - np.logaddexp.reduce(logits))[self._places].tolist()


class Reranking(_Classifying):
    names: tuple[str, ...] = ("reranker_score",)
    stage = "Reranking cited passages"

    def __init__(self, spec: str) -> None:
        checkpoint = find_checkpoint(spec)
        if (outputs := len(_labels(checkpoint))) > 2:
            raise ModelError(f"{checkpoint.name} has {outputs} outputs, and a reranker has one or two.")
        super().__init__(checkpoint, passage_first=False)

    def _pairs(self, parsed: ParsedAnswer) -> list[tuple[str, str]]:
        return [(parsed.answer.query, passage) for passage in parsed.cited_passages]

    def _read(self, logits: Logits) -> list[float]:
        return [logits[0] if len(logits) == 1 else logits[1] - logits[0]]


def _labels(checkpoint: Checkpoint) -> dict[int, str]:
    config = checkpoint.config()
    architectures = config.get("architectures") or []
    if architectures and not any(name.endswith("ForSequenceClassification") for name in architectures):
        raise ModelError(f"{checkpoint.name} is a {architectures[0]}, not a sequence classifier.")
    given = config.get("id2label") or {i: f"LABEL_{i}" for i in range(config.get("num_labels", 2))}
    return {int(place): str(label) for place, label in given.items()}
