"""What a classifier of one of ARES's criteria learns: yes or no, from the input that decides an example."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ragjury.judges.trained.criterion_model import decisive
from ragjury.models import Checkpoint
from ragjury.models.devices import choose_device, import_torch
from ragjury.models.loading import batches, load_tokenizer, tensors
from ragjury.records import Criterion, ModelError
from ragjury.training.fine_tune import network
from ragjury.training.fine_tune.results import Settings
from ragjury.training.fine_tune.trainer import has_quick_bf16, seed_torch

# A batch is passed through in parts of at most this many tokens.
_TOKENS_AT_ONCE = 2048


@dataclass(frozen=True)
class EncodedExample:
    """An example's inputs, as tokens."""

    inputs: tuple[Any, ...]
    label: bool


class CriterionObjective:
    """`pulse` is called between passes through the model."""

    def __init__(
        self,
        criterion: Criterion,
        base: Checkpoint,
        settings: Settings,
        training: Sequence[EncodedExample],
        pulse: Callable[[], None],
    ) -> None:
        self._criterion, self._pulse = criterion, pulse
        self._torch = import_torch()
        self._tokenizer = load_tokenizer(base)
        if self._tokenizer.pad_token is None:
            raise ModelError(f"{base.name} has no padding token. Name an encoder, such as BERT or DeBERTa.")
        seed_torch(settings.seed, "head")
        self.model = network.build(base, criterion, settings.upper_half).to(choose_device())
        self.weights = {name: p for name, p in self.model.named_parameters() if p.requires_grad}
        # Dropout is slow on a CPU, and layers that do not learn need none.
        self._frozen = [
            m for m in self.model.modules() if {p.requires_grad for p in m.parameters()} == {False}
        ]
        # Yes and no count alike, so that 0.5 is the threshold however rare one is.
        labels = [sample.label for sample in training]
        self._weight_of = {label: len(labels) / (2 * labels.count(label)) for label in (True, False)}

    def losses(self, batch: Sequence[EncodedExample], seed: Callable[[], None]) -> Iterator[Any]:
        # Only the input that decides an example has a gradient.
        inputs = [s.inputs[0] if len(s.inputs) == 1 else self._decide([s], pulse=True)[0][1] for s in batch]
        seed()
        self.model.train()
        for module in self._frozen:
            module.eval()
        for part, odds in self._passes(inputs, pulse=True):
            signs = odds.new_tensor([-1.0 if batch[i].label else 1.0 for i in part])
            weights = odds.new_tensor([self._weight_of[batch[i].label] for i in part])
            yield (self._torch.nn.functional.softplus(signs * odds) * weights).sum() / len(batch)

    def log_odds(self, samples: Sequence[EncodedExample], pulse: bool) -> tuple[list[float], list[bool]]:
        return [odds for odds, _ in self._decide(samples, pulse)], [sample.label for sample in samples]

    def _decide(self, samples: Sequence[EncodedExample], pulse: bool) -> list[tuple[float, Any]]:
        """For each sample, its log-odds and the input that gives them."""
        inputs = [one for sample in samples for one in sample.inputs]
        found: dict[int, float] = {}
        self.model.eval()
        with self._torch.no_grad():
            for part, odds in self._passes(inputs, pulse):
                found.update(zip(part, odds.tolist(), strict=True))
        scored = ((found[place], one) for place, one in enumerate(inputs))
        return [decisive(self._criterion, [next(scored) for _ in sample.inputs]) for sample in samples]

    def _passes(self, inputs: Sequence[Any], pulse: bool) -> Iterator[tuple[list[int], Any]]:
        """Inputs of like length go through together, padded to the longest of them only."""
        torch, device = self._torch, self.model.device
        lengths = {place: len(one["input_ids"]) for place, one in enumerate(inputs)}
        for group in batches(lengths, device.type):
            most = max(1, _TOKENS_AT_ONCE // lengths[group[-1]])
            for part in (group[start : start + most] for start in range(0, len(group), most)):
                if pulse:
                    self._pulse()
                stacked = tensors(self._tokenizer, [inputs[place] for place in part], device)
                with torch.autocast(device.type, torch.bfloat16, enabled=has_quick_bf16(device.type)):
                    logits = self.model(**stacked).logits.float()
                yield part, logits[:, 1] - logits[:, 0]
