"""Runs the support network: a pinned base model with the adapter that ships with ragjury."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import accumulate, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ragjury.models.close_up import ROOM, blend, by_line, close_up
from ragjury.models.devices import choose_device, choose_dtype, import_torch
from ragjury.models.hub import Checkpoint
from ragjury.models.loading import unloaded
from ragjury.models.memory import Memory
from ragjury.models.support_tokens import LONGEST_TEXT, PassageTokens, SupportTokenizer, echoes
from ragjury.records import ModelError
from ragjury.records.hashing import digest_bytes

if TYPE_CHECKING:
    from ragjury.models.support_network import SupportNetwork

Lines = tuple[str, ...]
# A claim, and the passages to read it against.
Question = tuple[str, tuple[Lines, ...]]

# A first reading whose log-odds of support lie beyond this, either way, gets no close-up.
_SURE = 2.0
_REMEMBERED_QUESTIONS = 20_000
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
        self._readings: Memory[Question, SupportReading | None] = Memory(_REMEMBERED_QUESTIONS)
        self._encoded: Memory[PassageTokens, tuple[Any, ...]] = Memory(_REMEMBERED_TOKENS, _length)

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
        with self._lock:
            return self._readings.recall(questions, self._infer)

    def _infer(self, questions: Sequence[Question]) -> list[SupportReading | None]:
        from ragjury.models.cpu import on_each_core

        tokens = {lines: self._tokenizer.passage(lines) for lines in {p for _, own in questions for p in own}}
        groups: dict[tuple[Lines, ...], dict[str, tuple[int, ...]]] = {}
        for claim, passages in questions:
            if len(ids := self._tokenizer.claim(claim)) <= LONGEST_TEXT:
                groups.setdefault(passages, {})[claim] = ids
        found: dict[Question, SupportReading | None] = {}
        network = self._network
        for wave in _waves(list(groups), tokens):
            needed = list(dict.fromkeys(tokens[lines] for passages in wave for lines in passages))
            known = dict(zip(needed, self._encoded.recall(needed, self._encode), strict=True))
            asked = [
                _Asked(ids, passages, [tokens[p] for p in passages], [known[tokens[p]] for p in passages])
                for passages in wave
                for ids in groups[passages].values()
            ]
            lengths = [len(one.claim) for one in asked]
            readings = on_each_core(partial(_ask, network), asked, lengths, network.deberta.device)
            found.update(zip(((c, own) for own in wave for c in groups[own]), readings, strict=True))
        return [found.get(question) for question in questions]

    def _encode(self, passages: list[PassageTokens]) -> list[tuple[Any, ...]]:
        from ragjury.models.cpu import on_each_core

        network, lengths = self._network, list(map(_length, passages))
        return on_each_core(partial(_encode, network), passages, lengths, network.deberta.device)

    @cached_property
    def _tokenizer(self) -> SupportTokenizer:
        return SupportTokenizer(self.base.folder() / "tokenizer.json")

    @cached_property
    def _network(self) -> "SupportNetwork":
        from safetensors import SafetensorError, safe_open
        from safetensors.torch import load_file

        from ragjury.models.support_network import SupportNetwork

        file, device = self.base.folder() / "model.safetensors", choose_device()

        def weight(name: str) -> Any:
            # Each tensor has a mapping of its own, so the pages of those that are repacked are given back.
            with safe_open(file, "pt") as saved:
                return saved.get_tensor(name)

        try:
            with import_torch().inference_mode():
                return SupportNetwork(
                    self.base.config(), weight, load_file(self.adapter), device, choose_dtype(device)
                )
        except (OSError, RuntimeError, SafetensorError) as error:
            raise ModelError(f"Cannot load the model {self.base.name} from {file.parent}: {error}") from error


@dataclass(frozen=True)
class _Asked:
    claim: tuple[int, ...]
    passages: tuple[Lines, ...]
    tokens: list[PassageTokens]
    encoded: list[tuple[Any, ...]]


def _waves(
    groups: Sequence[tuple[Lines, ...]], tokens: dict[Lines, PassageTokens]
) -> Iterator[list[tuple[Lines, ...]]]:
    """Runs of groups whose passages can all be kept encoded at once."""
    wave: list[tuple[Lines, ...]] = []
    held: set[Lines] = set()
    for group in groups:
        if wave and sum(_length(tokens[lines]) for lines in held.union(group)) > _REMEMBERED_TOKENS // 2:
            yield wave
            wave, held = [], set()
        wave.append(group)
        held.update(group)
    if wave:
        yield wave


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


def _ask(network: "SupportNetwork", asked: list[_Asked]) -> list[SupportReading | None]:
    from ragjury.models.deberta import Evidence

    torch = import_torch()

    def evidence(depth: int) -> list[Evidence]:
        joined: dict[tuple[Lines, ...], Evidence] = {}
        for one in asked:
            if one.passages not in joined:
                keys, values, bias = (
                    torch.cat([rows[depth] for rows in part], 1)[:, None]
                    for part in zip(*one.encoded, strict=True)
                )
                joined[one.passages] = Evidence(keys, values, bias[:, :, None])
        return [joined[one.passages] for one in asked]

    claims = [one.claim for one in asked]
    blocks = network.deberta.blocks([[len(claim)] for claim in claims], [1] * len(claims))
    outputs = network.ask(
        claims, [e for one in asked for e in echoes(one.claim, one.tokens)], blocks, evidence
    )
    odds = np.array(outputs.odds.tolist())
    attention = [
        by_line(own.flatten().tolist(), one.tokens) for own, one in zip(outputs.attention, asked, strict=True)
    ]
    close = {
        i: close_up(one.claim, one.tokens, attention[i], ROOM)
        for i, one in enumerate(asked)
        if abs(odds[i, 0]) < _SURE
    }
    if close:
        again = network.deberta.logits([tokens for tokens, _ in close.values()]).tolist()
        for (i, (_, share)), second in zip(close.items(), again, strict=True):
            odds[i] = blend(odds[i], np.array(second), share)
    return [
        SupportReading(*own.tolist(), lines) if np.isfinite(own).all() else None
        for own, lines in zip(odds, attention, strict=True)
    ]
