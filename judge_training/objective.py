"""What an adapter learns: whether a claim is supported, whether it is denied, and which lines say so."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np

from judge_training.samples import Case, Sample
from ragjury.models import understand_labels
from ragjury.models.cpu import torch
from ragjury.models.deberta import Evidence
from ragjury.models.support_network import DOWN, ECHO, UP, SupportNetwork
from ragjury.models.support_tokens import echoes
from ragjury.training.tuning.trainer import has_quick_bf16

# Two adapters of this rank take 16 MB.
RANK = 24
_DROPOUT = 0.1
_CONTRADICTION_WEIGHT, _ATTENTION_WEIGHT = 0.3, 0.1
_SAMPLES_A_BLOCK, _TEXTS_A_BLOCK = 11, 48
_MEASURED_AT_ONCE = 64
_binary_loss = torch.nn.functional.binary_cross_entropy_with_logits


@dataclass(frozen=True)
class _View:
    """A block's evidence by sample and token: its `rows` among the encoded tokens, and three masks by claim."""

    rows: Any
    hidden: Any
    lines: Any
    bearing: Any


class AdapterObjective:
    """`base` holds the base model's tensors, on the device to train on. Seed torch before making one."""

    def __init__(self, config: Mapping[str, Any], base: Mapping[str, Any], device: str) -> None:
        self._config, self._base, self._device = config, base, device
        self._dtype = torch.bfloat16 if has_quick_bf16(device) else torch.float32
        self.weights = {name: w.to(device).requires_grad_() for name, w in _new_adapter(config, base).items()}

    def losses(self, batch: Sequence[Sample], seed: Callable[[], None]) -> Iterator[Any]:
        seed()
        cases, odds, misplaced = self._run(self._network(_DROPOUT), batch)
        support, denied, known, weights = odds.new_tensor(
            [
                (c.support, bool(c.contradicted), c.contradicted is not None and not c.support, c.weight)
                for c in cases
            ]
        ).T
        loss = _binary_loss(odds[:, 0], support, reduction="none")
        loss = loss + _CONTRADICTION_WEIGHT * known * _binary_loss(odds[:, 1], denied, reduction="none")
        yield ((loss * weights).sum() + _ATTENTION_WEIGHT * misplaced) / len(cases)

    def log_odds(self, samples: Sequence[Sample], pulse: bool) -> tuple[list[float], list[bool]]:
        cases, odds = self.judge(samples)
        return odds, [(case.support or 0) > 0.5 for case in cases]

    @torch.no_grad()
    def judge(self, samples: Sequence[Sample]) -> tuple[list[Case], list[float]]:
        """Return the samples' cases, in some order, and the log-odds of support for each."""
        network, ordered = self._network(), sorted(samples, key=lambda sample: sample.length)
        starts = range(0, len(ordered), _MEASURED_AT_ONCE)
        parts = [self._run(network, ordered[start : start + _MEASURED_AT_ONCE]) for start in starts]
        return [c for cases, *_ in parts for c in cases], [
            o for _, odds, _ in parts for o in odds[:, 0].tolist()
        ]

    def _network(self, dropout: float = 0.0) -> SupportNetwork:
        return SupportNetwork(
            self._config, self._base.__getitem__, self.weights, self._device, self._dtype, dropout
        )

    def _run(self, network: SupportNetwork, batch: Sequence[Sample]) -> tuple[list[Case], Any, Any]:
        """Return the cases, their outputs, and the loss for attention that misses the lines which settle them."""
        batch = sorted(batch, key=lambda sample: sample.length)
        texts = sorted(
            {text for s in batch for passage in s.passages for text in passage.texts}, key=_by_length
        )
        starts = dict(zip(texts, accumulate(map(len, texts), initial=0), strict=False))
        encoded = network.encode(texts, _sizes(len(texts), _TEXTS_A_BLOCK))
        sizes = _sizes(len(batch), _SAMPLES_A_BLOCK)
        views = [
            self._view(batch[end - size : end], starts)
            for size, end in zip(sizes, accumulate(sizes), strict=True)
        ]

        def evidence(depth: int) -> list[Evidence]:
            gathered = (
                [
                    rows.index_select(0, view.rows.flatten()).transpose(0, 1).unflatten(1, view.rows.shape)
                    for rows in encoded[depth]
                ]
                for view in views
            )
            return [
                Evidence(keys, values, bias[:, :, None] + view.hidden)
                for (keys, values, bias), view in zip(gathered, views, strict=True)
            ]

        cases = [case for sample in batch for case in sample.cases]
        outputs = network.ask(
            [case.claim for case in cases],
            [e for s in batch for c in s.cases for e in echoes(c.claim, [s.passages[p] for p in c.passages])],
            network.deberta.blocks([[len(case.claim) for case in sample.cases] for sample in batch], sizes),
            evidence,
        )
        misplaced = 0.0
        for view, attention in zip(views, outputs.attention, strict=True):
            found, total = ((attention * mask).sum(-1) + 1e-6 for mask in (view.bearing, view.lines))
            misplaced = misplaced - ((found / total).log() * view.bearing.any(-1)).sum()
        return cases, outputs.odds, misplaced

    def _view(self, samples: Sequence[Sample], starts: Mapping[tuple[int, ...], int]) -> _View:
        shape = (len(samples), max(len(s.cases) for s in samples), max(s.length for s in samples))
        rows = np.zeros(shape[::2], np.int64)
        hidden, lines, bearing = (
            np.full(shape, -math.inf, np.float32),
            np.zeros(shape, bool),
            np.zeros(shape, bool),
        )
        for i, sample in enumerate(samples):
            texts = [text for passage in sample.passages for text in passage.texts]
            rows[i, : sample.length] = np.concatenate([starts[text] + np.arange(len(text)) for text in texts])
            offsets = [0, *accumulate(len(passage.lines) for passage in sample.passages)]
            numbers = [np.array(passage.lines) for passage in sample.passages]
            for j, case in enumerate(sample.cases):
                for place in case.passages:
                    hidden[i, j, offsets[place] : offsets[place + 1]] = 0
                    lines[i, j, offsets[place] : offsets[place + 1]] = numbers[place] >= 0
                for place, line in case.bearing:
                    bearing[i, j, offsets[place] : offsets[place + 1]] |= numbers[place] == line
        return _View(*(torch.from_numpy(part).to(self._device) for part in (rows, hidden, lines, bearing)))


def _new_adapter(config: Mapping[str, Any], base: Mapping[str, Any]) -> dict[str, Any]:
    """It changes no weight yet, and its two outputs start as the base model's own."""
    adapter = {ECHO: torch.zeros(2, config["hidden_size"])}
    for name, weight in base.items():
        if weight.ndim == 2 and (".layer." in name or name.startswith("pooler.")):
            outputs, inputs = weight.shape
            adapter[name + DOWN] = torch.randn(RANK, inputs) / math.sqrt(inputs)
            adapter[name + UP] = torch.zeros(outputs, RANK)
    labels = understand_labels("The base model", config)
    for name in ("classifier.weight", "classifier.bias"):
        rows = base[name].float()
        others = (rows.sum(0) - rows[labels.support]) / (len(rows) - 1)
        denial = others if labels.contradiction is None else rows[labels.contradiction]
        adapter[name] = torch.stack([rows[labels.support] - others, denial - others])
    return adapter


def _by_length(text: tuple[int, ...]) -> tuple[int, tuple[int, ...]]:
    return len(text), text


def _sizes(count: int, most: int) -> list[int]:
    return [len(part) for part in np.array_split(np.arange(count), -(-count // most))]
