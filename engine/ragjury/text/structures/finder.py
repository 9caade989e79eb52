"""Cuts a text into its tables, records, code and prose. Each reader sees what the surer ones have left."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from ragjury.text.structures.aligned import aligned_tables
from ragjury.text.structures.delimited import delimited_tables
from ragjury.text.structures.figures import figure_tables
from ragjury.text.structures.html import html_tables, is_page
from ragjury.text.structures.key_value_records import pair_records
from ragjury.text.structures.literals import inline_records, records
from ragjury.text.structures.pipes import pipe_tables
from ragjury.text.structures.structure_types import Code, Prose, Shape

Reader = Callable[[str, int, int], Iterator[Shape]]

_FENCE = re.compile(r"^[ \t]*(`{3,}|~{3,})[ \t]*([\w+#.-]*)[^`\n]*$", re.MULTILINE)
_DATA_FENCES = {"", "text", "txt", "json", "jsonl", "ndjson", "csv", "tsv", "markdown", "md"}
_TABLES: tuple[Reader, ...] = (
    pipe_tables,
    html_tables,
    *(partial(delimited_tables, delimiter) for delimiter in "\t;,"),
)
_PRINTED: tuple[Reader, ...] = (aligned_tables, figure_tables)


def shapes(text: str) -> list[Shape]:
    """Return the parts of the text in order. Only whitespace and code fences lie outside them."""
    if is_page(text):
        return list(_read(text, 0, len(text), (html_tables,), partial(Prose, markup=True)))
    found: list[Shape] = []
    for start, end, language in _fenced(text):
        if language is None:
            readers = (records, *_TABLES, inline_records, *_PRINTED, pair_records)
            found += _read(text, start, end, readers, Prose)
        else:
            found += _read(text, start, end, (records, *_TABLES) if language in _DATA_FENCES else (), Code)
    return found


def _fenced(text: str) -> Iterator[tuple[int, int, str | None]]:
    """Yield the spans between fences, each with its language if it is a block of code."""
    at = 0
    opening: re.Match[str] | None = None
    for fence in _FENCE.finditer(text):
        if opening is None:
            opening = fence
        elif fence[1].startswith(opening[1]) and not fence[0][fence.end(1) - fence.start() :].strip():
            yield at, opening.start(), None
            yield opening.end(2), fence.start(), opening[2].lower()
            at, opening = fence.end(), None
    # A fence without a language that nothing closes may be the end of a block that the passage starts in.
    if opening and opening[2]:
        yield at, opening.start(), None
        yield opening.end(2), len(text), opening[2].lower()
    else:
        yield at, len(text), None


def _read(
    text: str, start: int, end: int, readers: Sequence[Reader], rest: Callable[[int, int], Shape]
) -> Iterator[Shape]:
    if not text[start:end].strip():
        return
    if not readers:
        yield rest(start, end)
        return
    for shape in readers[0](text, start, end):
        yield from _read(text, start, shape.start, readers[1:], rest)
        yield shape
        start = shape.end
    yield from _read(text, start, end, readers[1:], rest)
