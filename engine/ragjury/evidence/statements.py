"""Reads a text source as statements: its sentences, and one for each cell of a table or field of a record."""

from dataclasses import dataclass

from ragjury.evidence.segments import text_segments
from ragjury.records import Segment, Source


@dataclass(frozen=True, slots=True)
class Cell:
    """A value in a table or a record. `table` is the offset at which that starts in its source."""

    table: int
    row: str
    column: str
    value: str


@dataclass(frozen=True, slots=True)
class Statement:
    """`text` is what a judge reads, and `segment` is what a page marks: the sentence, or the cell's value.

    `heading` is the caption and unit that a run of statements shares, to be read once before them.
    """

    text: str
    segment: Segment
    heading: str = ""
    cell: Cell | None = None


def statements(source: Source) -> tuple[Statement, ...]:
    """Return the source's statements in reading order."""
    return tuple(Statement(" ".join(s.text.split()), s) for s in text_segments(source))
