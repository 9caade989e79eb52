"""Packs a source's statements into chunks. The model encodes each once, whatever claims are put to it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from ragjury.text.language import suits_english_model
from ragjury.text.segments import size
from ragjury.text.statements import Statement

# In Latin letters: about 250 tokens, which holds most retrieved passages whole.
LONGEST_CHUNK = 1100


@dataclass(frozen=True)
class Chunk:
    """`lines` is what the model reads. Each is a statement, or else a heading, which has None."""

    lines: tuple[str, ...]
    statements: tuple[Statement | None, ...]

    @cached_property
    def size(self) -> int:
        return sum(map(size, self.lines))

    @cached_property
    def foreign_size(self) -> int:
        """How much of it is not English."""
        return sum(size(s.text) for s in self.statements if s and not suits_english_model(s.text))


def chunks_of(statements: Sequence[Statement]) -> list[Chunk]:
    """Return chunks of about equal size, since a short last one would have lost its context."""
    ends = list(accumulate(size(statement.text) for statement in statements))
    if not ends:
        return []
    count = -(-ends[-1] // LONGEST_CHUNK)
    runs: list[list[Statement]] = [[] for _ in range(count)]
    for statement, end in zip(statements, ends, strict=True):
        runs[min(count - 1, (end - size(statement.text) // 2) * count // ends[-1])].append(statement)
    return [Chunk(*zip(*_lines(run), strict=True)) for run in runs if run]


def _lines(run: Sequence[Statement]) -> Iterator[tuple[str, Statement | None]]:
    heading = ""
    for statement in run:
        if statement.heading and statement.heading != heading:
            yield statement.heading, None
        heading = statement.heading
        # A title or a list item would otherwise run into what follows it.
        yield f"{statement.text}." if statement.text[-1:].isalnum() else statement.text, statement
