"""Reads a text source as statements: its sentences, and one for each cell of a table or field of a record."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ragjury.records import Segment, Source
from ragjury.text.segments import LONGEST_SEGMENT, size, windows
from ragjury.text.sentences import sentence_spans
from ragjury.text.structures.facts import FieldFact, record_facts, table_facts
from ragjury.text.structures.finder import shapes
from ragjury.text.structures.html import words
from ragjury.text.structures.structure_types import Code, Prose, StructuredRecord, Table
from ragjury.text.structures.values import LONG, STOP, Value, breaks, flat, lines, written

_LONGEST_CAPTION = 200
_MOST_CAPTION_LINES = 4
_DECORATION = re.compile(r"^#+ |\*\*|^[-=_*`~ ]+$")
# What is left of a record's brackets or a table's rules where a passage cuts it.
_DEBRIS = re.compile(r"[\s\[\]{}(),.;:`|+=_\ufeff-]*")
_NOTE = re.compile(r"[(（].{1,80}[)）]\.?")


@dataclass(frozen=True, slots=True)
class TableCell:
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
    cell: TableCell | None = None


def statements(source: Source) -> tuple[Statement, ...]:
    """Return the source's statements in reading order."""
    text, parts = source.text, shapes(source.text)
    found: list[Statement] = []
    before: list[Value] = []
    for number, shape in enumerate(parts):
        if isinstance(shape, Prose):
            before = list(_sentences((words if shape.markup else written)(text, shape.start, shape.end)))
            before = [s for s in before if len(parts) == 1 or not _DEBRIS.fullmatch(s.text)]
            found += [Statement(flat(sentence.text), _segment(source, sentence)) for sentence in before]
            continue
        if isinstance(shape, Code):
            code = (w for line in lines(text, shape.start, shape.end) for w in _windows(line))
            found += [Statement(flat(line.text), _segment(source, line)) for line in code]
        elif isinstance(shape, StructuredRecord):
            caption = (
                _caption(text, before[-1:], shape.start) if before and before[-1].text[-1] in ":：" else []
            )
            found += [s for fact in record_facts(shape.root) for s in _stated(source, shape, caption, fact)]
        else:
            titles = [title for title in shape.titles if title.text]
            found += [Statement(flat(s.text), _segment(source, s)) for t in titles for s in _sentences(t)]
            caption = [flat(t.text)[:_LONGEST_CAPTION] for t in titles] or _caption(text, before, shape.start)
            if number + 1 < len(parts) and isinstance(after := parts[number + 1], Prose):
                below = next(lines(text, after.start, after.end), None)
                caption += [below.text.strip()] if below and _NOTE.fullmatch(below.text.strip()) else []
            found += [s for fact in table_facts(shape) for s in _stated(source, shape, caption, fact)]
        before = []
    return tuple(found)


def _segment(source: Source, value: Value) -> Segment:
    return Segment(source.digest, source.text[value.start : value.end], value.start, value.end)


def _sentences(prose: Value) -> Iterator[Value]:
    for start, end in sentence_spans(prose.text):
        yield from _windows(prose, start, end)


def _windows(value: Value, start: int = 0, end: int | None = None) -> Iterator[Value]:
    piece = written(value.text, start, len(value.text) if end is None else end)
    if piece.text:
        for window in windows(Segment("", piece.text, piece.start, piece.end), LONGEST_SEGMENT):
            yield value.part(int(window.start), int(window.end))


def _caption(text: str, before: list[Value], start: int) -> list[str]:
    """Return the titles just above a table, or else the sentence that leads to it."""
    found: list[str] = []
    room = _LONGEST_CAPTION
    for sentence in reversed(before[-_MOST_CAPTION_LINES:]):
        line = _DECORATION.sub("", flat(sentence.text))
        is_sentence = bool(STOP.search(line)) and not line.isupper() and size(line) > 30
        room -= size(line)
        if room < 0 or (found and (is_sentence or breaks(text, sentence.end, start) > 3)):
            break
        found[:0] = [line] if line else []
        if is_sentence or sentence.text.startswith("#"):
            break
        start = sentence.start
    return found


def _stated(
    source: Source, shape: Table | StructuredRecord, caption: list[str], fact: FieldFact
) -> Iterator[Statement]:
    label = ", ".join(part for part in (fact.row, fact.column) if part)
    if size(fact.value.text) <= LONG:
        said = flat(fact.said)
        # A key with nothing under it has its colon for a value.
        text = label if said in ":：" else f"{label}: {said}" if label else said
        cell = TableCell(shape.start, fact.row, fact.column, said) if label else None
        heading = _heading(caption, fact.above)
        yield Statement(_closed(text), _segment(source, fact.value), heading, cell)
        return
    heading = _heading(caption, (*fact.above, label))
    for sentence in _sentences(fact.value):
        said = flat(sentence.text)
        yield Statement(
            said, _segment(source, sentence), heading, TableCell(shape.start, fact.row, fact.column, said)
        )


def _heading(caption: list[str], above: tuple[str, ...]) -> str:
    own = ", ".join(part.rstrip(",:： ") for part in above if part)
    return " ".join([*map(_closed, caption), *([f"{own}:"] if own else [])])


def _closed(text: str) -> str:
    return text if STOP.search(text) or text.endswith((":", "：")) else f"{text.rstrip(',')}."
