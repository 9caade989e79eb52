"""Tables whose cells are set apart by tabs, semicolons or commas, wherever in a text they stand."""

import re
from collections.abc import Iterator
from functools import cache

from ragjury.text.sentences import LIST_ITEM
from ragjury.text.structures.structure_types import Row, Table, filled, table
from ragjury.text.structures.values import STOP, decoded, is_label, is_measure, is_number, share, written

_BREAK = re.compile(r"\r\n?|\n|\Z")
_QUOTE = re.compile('""')
_CODE = re.compile(r"[={}]|\w\([^)]*$")
_FIGURE_CUT = re.compile(r"\d,\d{3}(?!\d)|\s\d{1,3}(?:\.\d{3})*,\d")


def delimited_tables(delimiter: str, text: str, start: int, end: int) -> Iterator[Table]:
    run: list[Row] = []
    first = last = start
    gap = False
    for row, left, right in _rows(delimiter, text, start, end):
        if not row:
            gap = True
            continue
        if run and not _goes_on(run, row, gap):
            yield from _table(delimiter, text, run, first, last)
            run = []
        if not run and _opens(delimiter, row, text[left:right]):
            run, first = [row], left
        elif run:
            run.append(row)
        last, gap = right, False
    yield from _table(delimiter, text, run, first, last)


@cache
def _field(delimiter: str) -> re.Pattern[str]:
    return re.compile(rf'[ \ufeff]*+"((?:[^"]++|"")*+)" *(?=[{delimiter}\r\n]|\Z)|[^{delimiter}\r\n]*')


def _rows(delimiter: str, text: str, at: int, end: int) -> Iterator[tuple[Row, int, int]]:
    """Yield each line's cells and span. A blank line has none, and a quoted cell may hold line breaks."""
    if text.find(delimiter, at, end) < 0:
        return
    pattern = _field(delimiter)
    while at < end:
        row, start = [], at
        while found := pattern.match(text, at, end):
            quoted = found[1] is not None
            row.append(
                decoded(text, *found.span(1), _QUOTE, _quote) if quoted else written(text, *found.span())
            )
            at = found.end()
            if at >= end or text[at] != delimiter:
                break
            at += 1
        yield row if len(row) > 1 or row[0].text else [], start, at
        at = line_end.end() if (line_end := _BREAK.match(text, at, end)) else end


def _quote(_: re.Match[str]) -> str:
    return '"'


def _opens(delimiter: str, row: Row, line: str) -> bool:
    cells = [cell.text for cell in row]
    if len(row) < 2 or not any(cells) or any(_CODE.search(cell) for cell in cells if len(cell) < 200):
        return False
    if delimiter == "," and _FIGURE_CUT.search(line):
        return False
    if len(filled(row)) == 1:
        # A spreadsheet pads its title with empty cells. An indented line or one that ends in a comma is none.
        return len(row) > 2 and (bool(cells[0]) or delimiter != "\t")
    return not LIST_ITEM.fullmatch(f"{cells[0]} ") and all(is_label(cell, 120) for cell in cells)


def _goes_on(run: list[Row], row: Row, gap: bool) -> bool:
    width = len(run[0])
    if gap and len(run) > 1 and _is_figured(run[-1]) and filled(row) and not _is_figured(row):
        return False
    if len(row) == width:
        return True
    # Some writers leave out the empty cells at a row's end, and some add one.
    if len(row) > width:
        return not filled(row[width:]) or (len(run) == 1 and len(row) == width + 1 and _is_figured(row))
    return len(run) > 1 and len(row) > max(1, width // 2) and not gap and not STOP.search(row[-1].text)


def _is_figured(row: Row) -> bool:
    return any(is_measure(cell.text) for cell in row)


def _table(delimiter: str, text: str, run: list[Row], start: int, end: int) -> Iterator[Table]:
    if len(run) < 2:
        return
    if len(run[1]) == len(run[0]) + 1 and run[1][-1].text:
        # The column of row names has no header.
        run[0] = [written(text, start, start), *run[0]]
    found = table(start, end, run)
    body = found.body[:50]
    if len(body[0]) < 2 or share(len(filled(row)) > 1 for row in body) < 0.5:
        return
    counted = any(
        share(is_number(c.text) for c in column if c.text) > 0.8 for column in zip(*body, strict=True)
    )
    cells = [cell for row in [*found.head, *body] for cell in row[1:] if cell.text]
    # In prose a space follows a comma, and a line ends in a stop.
    spaced = delimiter != "\t" and share(text[cell.start - 1] == " " for cell in cells) > 0.3
    quoted = any(text[cell.start - 1] == '"' == text[cell.end : cell.end + 1] for cell in cells)
    terse = all(is_label(cell.text, 40) for cell in run[0]) and not STOP.search(run[0][-1].text)
    count = len(run) * len(body[0])
    if spaced:
        terse = terse and all(is_label(row[0].text) for row in body) and bool(run[0][0].text)
        sure = counted and terse and bool(found.head) and min(len(run), len(body[0])) > 2
    elif delimiter == "\t":
        sure = counted or (terse and count > 4)
    else:
        sure = terse and (count > 4 or bool(found.head)) and (counted or quoted or len(run) > 2)
    if sure:
        # Delimited text starts with its header, unless the figures start at once.
        yield found if found.head or _is_figured(found.body[0]) else table(start, end, run, 1)
