"""The tables and records of a source as widget/blocks.js draws them.

A piece is `{"start", "end"}`, and `"text"` where a reader sees other characters than the source holds.
Nothing here depends on a verdict.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any

from ragjury.judges.media.transcripts import is_row
from ragjury.records import Segment
from ragjury.text.structures.finder import shapes
from ragjury.text.structures.html import words
from ragjury.text.structures.structure_types import Prose, RecordField, Row, StructuredRecord, Table
from ragjury.text.structures.values import LONG, Value, is_number, lines

Layout = dict[str, Any]


@lru_cache(maxsize=32)
def layout_of(text: str) -> list[Layout]:
    """Return the parts of the text that are not shown as they were typed, in order."""
    found = []
    for shape in shapes(text):
        span = {"start": shape.start, "end": shape.end}
        if isinstance(shape, Table):
            found.append(span | _table(text, shape))
        elif isinstance(shape, StructuredRecord):
            found.append(span | _field(text, shape.root))
        elif isinstance(shape, Prose) and shape.markup:
            page = words(text, shape.start, shape.end)
            shown = [page.part(line.start, line.end) for line in lines(page.text, 0, len(page.text))]
            found.append(span | {"paragraphs": [_piece(text, line) for line in shown]})
    return found


def page_tables(segments: Sequence[Segment]) -> list[Layout]:
    """Return the tables of a PDF, each with its page and the part of that page's text that it takes."""
    return [
        {"page": page, "start": shape.start, "end": shape.end} | _table("", shape)
        for page, text in page_rows(segments)
        for shape in shapes(text)
        if isinstance(shape, Table)
    ]


def page_rows(segments: Sequence[Segment]) -> Iterator[tuple[int | None, str]]:
    """Yield the page and the text of each run of rows, which starts where it does on its page."""
    runs: list[list[Segment]] = []
    for row in (s for s in segments if s.page and s.modality == "text" and is_row(s.text)):
        if runs and (runs[-1][-1].page, runs[-1][-1].end + 1) == (row.page, row.start):
            runs[-1].append(row)
        else:
            runs.append([row])
    for run in runs:
        yield run[0].page, "\n" * int(run[0].start) + "\n".join(row.text for row in run)


def _piece(text: str, value: Value) -> Layout:
    """`runs` has, for each stretch of the text that is written as it reads, its place in both."""
    piece: Layout = {"start": value.start, "end": value.end}
    if text[value.start : value.end] != value.text:
        piece["text"] = value.text
        if value.places:
            shifts = groupby(enumerate(value.places), lambda place: place[1][0] - place[0])
            piece["runs"] = [[at := next(run)[0], at + shift] for shift, run in shifts]
    return piece


def _table(text: str, table: Table) -> Layout:
    return {
        "titles": [_piece(text, title) for title in table.titles if title.text],
        "head": list(_cells(text, [*map(_spanned, table.head[:-1]), *table.head[-1:]])),
        "body": list(_cells(text, table.body)),
        "figures": _figures(table.body),
    }


def _spanned(headers: Row) -> Row:
    """Make one cell of a header that is repeated over its columns."""
    runs = (list(run) for _, run in groupby(headers, lambda cell: cell.text))
    return [run[0] for run in runs for _ in run]


def _figures(rows: list[Row]) -> list[int]:
    """The columns that hold numbers, which are set flush with each other."""
    columns = ([is_number(cell.text) for cell in column if cell.text] for column in zip(*rows, strict=True))
    return [number for number, flags in enumerate(columns) if number and 2 * sum(flags) > len(flags)]


def _cells(text: str, rows: list[Row]) -> Iterator[list[Layout]]:
    """Give a cell that stands in several places once, with its `column` and how far it reaches."""
    drawn: dict[int, tuple[Layout, int]] = {}
    for number, row in enumerate(rows):
        own = []
        for column, cell in enumerate(row):
            if cell.text and cell.start in drawn:
                piece, top = drawn[cell.start]
                piece |= {"columns": column - piece["column"] + 1, "rows": number - top + 1}
            else:
                own.append(_piece(text, cell) | {"column": column})
                drawn |= {cell.start: (own[-1], number)} if cell.text else {}
        yield own


def _field(text: str, field: RecordField) -> Layout:
    """A list of flat records with the same keys is a table, and any other record a list of its fields."""
    if field.value:
        return {"value": _piece(text, field.value)}
    keys = list(dict.fromkeys(inner.key for item in field.fields for inner in item.fields))
    records = [{inner.key: inner.value for inner in item.fields} for item in field.fields]
    flat = all(value and len(value.text) <= LONG for record in records for value in record.values())
    dense = all(2 * len(record) > len(keys) for record in records)
    whole = all(len(record) == len(item.fields) for record, item in zip(records, field.fields, strict=True))
    if field.is_list and len(records) > 1 and None not in keys and flat and dense and whole:
        nothing = Value("", 0, 0)
        body = [[record.get(key) or nothing for key in keys] for record in records]
        head = [[{"start": 0, "end": 0, "text": key, "column": column} for column, key in enumerate(keys)]]
        return {"titles": [], "head": head, "body": list(_cells(text, body)), "figures": _figures(body)}
    return {"fields": [{"key": inner.key} | _field(text, inner) for inner in field.fields]}
