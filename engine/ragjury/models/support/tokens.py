"""Turns claims and passages into the tokens that the support network reads, in training and in use."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from ragjury.models.loading import encodable, read_tokenizer

Tokens = tuple[int, ...]

LONGEST_TEXT = 512


@dataclass(frozen=True, slots=True)
class PassageTokens:
    """A passage as `texts` that are each short enough to encode. There is nearly always just one.

    `lines` says for each of their tokens which line of the passage it is from, or -1 for none.
    """

    texts: tuple[Tokens, ...]
    lines: tuple[int, ...]


class SupportTokenizer:
    def __init__(self, file: Path) -> None:
        self._tokenizer = read_tokenizer(file)
        self._opening, self._closing = self._tokenizer.encode("").ids

    def claim(self, text: str) -> Tokens:
        """The claim stands where the base model expects it: after a premise, which here is empty."""
        return (self._opening, self._closing, *self._ids(text), self._closing)

    def passage(self, lines: Sequence[str]) -> PassageTokens:
        numbered = [
            (token, number)
            for number, line in enumerate(lines)
            for token in self._ids(line) or [self._closing]
        ]
        room = LONGEST_TEXT - 2
        runs = [
            [(self._opening, -1), *numbered[start : start + room], (self._closing, -1)]
            for start in range(0, len(numbered) or 1, room)
        ]
        return PassageTokens(
            tuple(tuple(token for token, _ in run) for run in runs),
            tuple(line for run in runs for _, line in run),
        )

    def _ids(self, text: str) -> list[int]:
        ids = self._tokenizer.encode(encodable(text), add_special_tokens=False).ids
        # A SentencePiece vocabulary has the marks among its words, and would still find them.
        return [id for id in ids if id not in (self._opening, self._closing)]


def echoes(claim: Sequence[int], passages: Iterable[PassageTokens]) -> list[bool]:
    """Say for each token of a claim whether the passages have it too."""
    shared = set(claim).intersection(chain.from_iterable(text for p in passages for text in p.texts))
    return [token in shared for token in claim]
