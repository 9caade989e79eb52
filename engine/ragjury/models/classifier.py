"""Runs a Hugging Face sequence classifier over (premise, hypothesis) pairs."""

import logging
import math
import threading
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, Protocol

from ragjury.models.batch_cache import BatchCache
from ragjury.models.classifier_labels import ClassPositions, SupportOdds, understand_labels
from ragjury.models.devices import choose_dtype, import_torch
from ragjury.models.hub import Checkpoint
from ragjury.models.loading import batches, encodable, load_model, load_tokenizer, tensors, unloaded
from ragjury.models.networks.speedups import trim_deberta

logger = logging.getLogger(__name__)

Pair = tuple[str, str]
Logits = Sequence[float]

_REMEMBERED_PAIRS = 20_000
_LONGEST_INPUT = 512


class _Network(Protocol):
    def batches(self, lengths: dict[int, int]) -> Iterator[list[int]]:
        """Group the keys of inputs, given their lengths."""

    def __call__(self, batch: list[Any]) -> Any:
        """Return the logits of encoded inputs."""


class _Padded:
    """Any model, as transformers runs it."""

    def __init__(self, model: Any, tokenizer: Any) -> None:
        trim_deberta(model)
        self._model, self._tokenizer = model, tokenizer

    def batches(self, lengths: dict[int, int]) -> Iterator[list[int]]:
        return batches(lengths, self._model.device.type)

    def __call__(self, batch: list[Any]) -> Any:
        return self._model(**tensors(self._tokenizer, batch, self._model.device)).logits


class _Unpadded:
    """DeBERTa-v3 on an x86-64 CPU. It takes the weights out of `model`, which cannot be called after."""

    def __init__(self, model: Any) -> None:
        from ragjury.models.networks.deberta import Deberta

        config, weights = model.config.to_dict(), model.state_dict()
        model.to("meta")
        self._deberta = Deberta(config, weights.pop, "cpu", choose_dtype("cpu"))

    def batches(self, lengths: dict[int, int]) -> Iterator[list[int]]:
        return iter([list(lengths)] if lengths else [])

    def __call__(self, batch: list[Any]) -> Any:
        from ragjury.models.networks.cpu_kernels import on_each_core

        texts = [encoded["input_ids"] for encoded in batch]
        return import_torch().stack(on_each_core(self._deberta.logits, texts, list(map(len, texts))))


class Classifier:
    """A sequence classifier, loaded on first use."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint = checkpoint

    def _run(self, batch: list[Any]) -> list[Logits | None]:
        """Run one batch. If that fails, as when a GPU is out of memory, run its halves."""
        try:
            with import_torch().inference_mode():
                rows = self._network(batch).tolist()
        except (RuntimeError, ValueError, IndexError) as error:
            if len(batch) == 1:
                logger.warning("%s failed on one input: %s", self.checkpoint.name, error)
                return [None]
            return self._run(batch[: len(batch) // 2]) + self._run(batch[len(batch) // 2 :])
        return [row if all(map(math.isfinite, row)) else None for row in rows]

    @cached_property
    def _tokenizer(self) -> Any:
        return load_tokenizer(self.checkpoint)

    @cached_property
    def _limit(self) -> int:
        config = self.checkpoint.config()
        # RoBERTa and its kin spend two positions on padding.
        reserved = 2 if config.get("pad_token_id") == 1 else 0
        positions = config.get("max_position_embeddings", _LONGEST_INPUT + reserved) - reserved
        return int(min(_LONGEST_INPUT, self._tokenizer.model_max_length, positions))

    @cached_property
    def _network(self) -> _Network:
        from ragjury.models.networks.cpu_kernels import can_pack
        from ragjury.models.networks.deberta import is_deberta_v3

        model = self._load()
        if can_pack(model.device.type) and is_deberta_v3(model.config.to_dict()):
            return _Unpadded(model)
        return _Padded(model, self._tokenizer)

    def _load(self) -> Any:
        return load_model(self.checkpoint, "AutoModelForSequenceClassification")


class PairClassifier(Classifier):
    """A model that is loaded by the first question put to it, and remembers its recent answers.

    It never truncates: a pair that does not fit has no reading.
    """

    def __init__(self, checkpoint: Checkpoint) -> None:
        super().__init__(checkpoint)
        self._lock = threading.Lock()
        self._memory: BatchCache[Pair, SupportOdds | None] = BatchCache(_REMEMBERED_PAIRS)

    def __getstate__(self) -> dict[str, Any]:
        return unloaded(self) | {"_lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.Lock())

    def fits(self, premise: str, hypothesis: str) -> bool:
        """Say whether the model can read both texts whole."""
        with self._lock:
            return len(self._encode((premise, hypothesis))["input_ids"]) <= self._limit

    def read(self, pairs: Sequence[Pair]) -> list[SupportOdds | None]:
        """Return a reading for each pair, or None for one that is too long or that the model fails on."""
        with self._lock:
            return self._memory.recall(pairs, self._infer)

    def _infer(self, pairs: Sequence[Pair]) -> list[SupportOdds | None]:
        encoded = [self._encode(pair) for pair in pairs]
        lengths = {i: n for i, e in enumerate(encoded) if (n := len(e["input_ids"])) <= self._limit}
        readings: list[SupportOdds | None] = [None] * len(pairs)
        for batch in self._network.batches(lengths):
            for i, logits in zip(batch, self._run([encoded[i] for i in batch]), strict=True):
                readings[i] = None if logits is None else self._labels.read(logits)
        return readings

    def _encode(self, pair: Pair) -> Any:
        # A "[SEP]" in the user's text must be read as text, not as the end of the premise.
        return self._tokenizer(
            *map(encodable, pair), truncation=False, verbose=False, split_special_tokens=True
        )

    @cached_property
    def _labels(self) -> ClassPositions:
        return understand_labels(self.checkpoint.name, self.checkpoint.config())
