"""Runs the support network: a pinned base model with the adapter that ships with ragjury."""

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import accumulate, chain, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ragjury.models.batch_cache import BatchCache
from ragjury.models.devices import choose_device, choose_dtype, import_torch
from ragjury.models.hub import Checkpoint
from ragjury.models.loading import read_tensor, unloaded
from ragjury.models.support.second_pass import ROOM, Odds, blend, by_line, close_up, in_doubt
from ragjury.models.support.tokens import LONGEST_TEXT, PassageTokens, SupportTokenizer, Tokens, echoes
from ragjury.records import ModelError
from ragjury.records.hashing import digest_bytes

if TYPE_CHECKING:
    from ragjury.models.support.network import SupportNetwork

Lines = tuple[str, ...]
# A claim, and the passages to read it against.
Question = tuple[str, tuple[Lines, ...]]
_Evidence = dict[tuple[Lines, ...], list[PassageTokens]]

_TOKENS_A_GROUP = 192
_REMEMBERED_QUESTIONS, _REMEMBERED_PASSAGES = 5000, 2000
# An encoded token takes 37 kB in bfloat16, and twice that in float32.
_REMEMBERED_TOKENS = 10_000


@dataclass(frozen=True, slots=True)
class SupportReading:
    """Calibrated log-odds of support, and of contradiction for a claim that is not supported.

    `attention` has the share of the claim's attention that each line of each passage got.
    """

    support: float
    contradiction: float
    attention: tuple[tuple[float, ...], ...]


def _length(passage: PassageTokens) -> int:
    return len(passage.lines)


class SupportModel:
    """It is loaded by the first question, and remembers recent passages and answers. It never truncates."""

    def __init__(self, base: Checkpoint, adapter: Path) -> None:
        self.base, self.adapter = base, adapter
        self._lock = threading.Lock()
        self._readings: BatchCache[Question, SupportReading | None] = BatchCache(_REMEMBERED_QUESTIONS)
        self._close_ups: BatchCache[Tokens, Odds] = BatchCache(_REMEMBERED_QUESTIONS)
        self._passages: BatchCache[Lines, PassageTokens] = BatchCache(_REMEMBERED_PASSAGES)
        self._encoded: BatchCache[PassageTokens, tuple[Any, ...]] = BatchCache(_REMEMBERED_TOKENS, _length)

    def __getstate__(self) -> dict[str, Any]:
        return unloaded(self) | {"_lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.Lock())

    @property
    def revision(self) -> str:
        """Names the base model's commit and the adapter's contents."""
        return f"{self.base.revision[:8]}.{digest_bytes(self.adapter.read_bytes())[:8]}"

    def read(self, questions: Sequence[Question]) -> list[SupportReading | None]:
        """Return a reading for each question, or None if its claim is too long or the model fails on it."""
        readings = self.skim(questions)
        with self._lock:
            close = {
                i: close_up(self._tokenizer.claim(claim), self._tokens(passages), reading.attention, ROOM)
                for i, ((claim, passages), reading) in enumerate(zip(questions, readings, strict=True))
                if reading and in_doubt(reading.support, 1.0)
            }
            close = {i: own for i, own in close.items() if (r := readings[i]) and in_doubt(r.support, own[1])}
            again = self._close_ups.recall([tokens for tokens, _ in close.values()], self._read_close_ups)
        for (i, (_, share)), second in zip(close.items(), again, strict=True):
            if first := readings[i]:
                odds = blend(np.array([first.support, first.contradiction]), second, share)
                readings[i] = _reading(odds.tolist(), first.attention)
        return [reading and self._calibrated(reading) for reading in readings]

    def skim(self, questions: Sequence[Question]) -> list[SupportReading | None]:
        """Return the first readings alone, with no close-up and only roughly calibrated."""
        with self._lock:
            return self._readings.recall(questions, self._infer)

    def _calibrated(self, reading: SupportReading) -> SupportReading:
        slope, bend = self._network.curve
        return replace(reading, support=reading.support * (slope + bend * abs(reading.support)))

    def _infer(self, questions: Sequence[Question]) -> list[SupportReading | None]:
        claims: dict[tuple[Lines, ...], dict[str, Tokens]] = {}
        for claim, passages in questions:
            if len(tokens := self._tokenizer.claim(claim)) <= LONGEST_TEXT:
                claims.setdefault(passages, {})[claim] = tokens
        found: dict[Question, SupportReading | None] = {}
        for wave in _waves({passages: self._tokens(passages) for passages in claims}):
            needed = list(dict.fromkeys(chain(*wave.values())))
            encoded = dict(zip(needed, self._encoded.recall(needed, self._encode), strict=True))
            groups = [
                _Group(passages, own, tokens, [encoded[passage] for passage in tokens])
                for passages, tokens in wave.items()
                for own in _of_like_length(claims[passages])
            ]
            lengths = [sum(map(len, group.claims.values())) for group in groups]
            for group, readings in zip(groups, self._run(_ask, groups, lengths), strict=True):
                found.update(zip(((claim, group.passages) for claim in group.claims), readings, strict=True))
        return [found.get(question) for question in questions]

    def _tokens(self, passages: Sequence[Lines]) -> list[PassageTokens]:
        return self._passages.recall(passages, lambda new: list(map(self._tokenizer.passage, new)))

    def _encode(self, passages: list[PassageTokens]) -> list[tuple[Any, ...]]:
        return self._run(_encode, passages, list(map(_length, passages)))

    def _read_close_ups(self, texts: list[Tokens]) -> list[Odds]:
        return self._run(_classify, texts, list(map(len, texts)))

    def _run(self, work: Callable[..., list[Any]], inputs: list[Any], lengths: list[int]) -> list[Any]:
        from ragjury.models.networks.cpu_kernels import on_each_core

        return on_each_core(partial(work, self._network), inputs, lengths, self._network.deberta.device)

    @cached_property
    def _tokenizer(self) -> SupportTokenizer:
        return SupportTokenizer(self.base.folder() / "tokenizer.json")

    @cached_property
    def _network(self) -> "SupportNetwork":
        from safetensors import SafetensorError
        from safetensors.torch import load_file

        from ragjury.models.support.network import SupportNetwork

        file, device = self.base.folder() / "model.safetensors", choose_device()
        weight = partial(read_tensor, file)
        try:
            with import_torch().inference_mode():
                return SupportNetwork(
                    self.base.config(), weight, load_file(self.adapter), device, choose_dtype(device)
                )
        except (OSError, RuntimeError, SafetensorError) as error:
            raise ModelError(f"Cannot load the model {self.base.name} from {file.parent}: {error}") from error


@dataclass(frozen=True)
class _Group:
    """Claims that attend to the same passages, with their tokens and what `_encode` made of those."""

    passages: tuple[Lines, ...]
    claims: dict[str, Tokens]
    tokens: list[PassageTokens]
    encoded: list[tuple[Any, ...]]


def _waves(evidence: _Evidence) -> Iterator[_Evidence]:
    """Runs of the evidence whose passages can all be kept encoded at once."""
    wave: _Evidence = {}
    held: set[PassageTokens] = set()
    for passages, tokens in evidence.items():
        if wave and sum(map(_length, held.union(tokens))) > _REMEMBERED_TOKENS * 0.75:
            yield wave
            wave, held = {}, set()
        wave[passages] = tokens
        held.update(tokens)
    if wave:
        yield wave


def _of_like_length(claims: dict[str, Tokens]) -> Iterator[dict[str, Tokens]]:
    """A group's claims are padded to its longest while they attend."""
    run: dict[str, Tokens] = {}
    for claim, tokens in sorted(claims.items(), key=lambda pair: len(pair[1])):
        if run and (len(run) + 1) * len(tokens) > min(
            _TOKENS_A_GROUP, 1.5 * sum(map(len, (*run.values(), tokens)))
        ):
            yield run
            run = {}
        run[claim] = tokens
    yield run


def _encode(network: "SupportNetwork", passages: list[PassageTokens]) -> list[tuple[Any, ...]]:
    """Each passage's keys, values and biases, by layer, head and token."""
    torch = import_torch()
    layers = network.encode([text for passage in passages for text in passage.texts])
    return [
        tuple(
            torch.stack([rows[start:end].transpose(0, 1) for rows in part])
            for part in zip(*layers, strict=True)
        )
        for start, end in pairwise([0, *accumulate(map(_length, passages))])
    ]


def _ask(network: "SupportNetwork", groups: list[_Group]) -> list[list[SupportReading | None]]:
    from ragjury.models.networks.deberta import EvidenceStates

    torch = import_torch()

    def evidence(depth: int) -> list[EvidenceStates]:
        joined = (
            [
                torch.cat([rows[depth] for rows in part], 1)[:, None]
                for part in zip(*group.encoded, strict=True)
            ]
            for group in groups
        )
        return [EvidenceStates(keys, values, bias[:, :, None]) for keys, values, bias in joined]

    asked = [(claim, group) for group in groups for claim in group.claims.values()]
    outputs = network.ask(
        [claim for claim, _ in asked],
        [echo for claim, group in asked for echo in echoes(claim, group.tokens)],
        network.deberta.blocks([list(map(len, g.claims.values())) for g in groups], [1] * len(groups)),
        evidence,
    )
    odds = iter(outputs.odds.tolist())
    return [
        [_reading(next(odds), by_line(own, group.tokens)) for own in attention[0].cpu().numpy()]
        for group, attention in zip(groups, outputs.attention, strict=True)
    ]


def _classify(network: "SupportNetwork", texts: list[Tokens]) -> list[Odds]:
    return list(np.array(network.deberta.logits(texts).tolist()))


def _reading(odds: list[float], attention: tuple[tuple[float, ...], ...]) -> SupportReading | None:
    return SupportReading(odds[0], odds[1], attention) if np.isfinite(odds).all() else None
