"""Tables whose columns are lined up with spaces."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from unicodedata import east_asian_width

from ragjury.text.sentences import LIST_ITEM
from ragjury.text.structures.structure_types import Row, Table, table
from ragjury.text.structures.values import (
    CURRENCY,
    STOP,
    Value,
    breaks,
    is_label,
    is_number,
    lines,
    share,
)

_CELL = re.compile(rf"(?:[{CURRENCY}] +)?\S+(?: (?![{CURRENCY}] )\S+| +[%)](?!\S))*")
_GAP = re.compile(r"\S(?:  |\u3000)")
_RULE = re.compile(r"[-=_─━\s]{3,}")
_CODE = re.compile(r"[=#{}]\s|//|.*[;{]$")

Extent = tuple[int, int]
Line = tuple[Value, Row]


def aligned_tables(text: str, start: int, end: int) -> Iterator[Table]:
    if not _GAP.search(text, start, end):
        return
    run: list[Line] = []
    for line in lines(text, start, end):
        if _RULE.fullmatch(line.text):
            continue
        cells = (
            [line.part(*cell.span()) for cell in _CELL.finditer(line.text)] if len(line.text) < 400 else []
        )
        if len(cells) > 1 and not cells[0].text.isdigit() and LIST_ITEM.fullmatch(f"{cells[0].text} "):
            cells = []
        section = len(cells) == 1 and bool(run) and len(run[-1][1]) > 1 and is_label(cells[0].text, 60)
        apart = bool(run) and breaks(text, run[-1][0].end, line.start) > 2
        if apart or not (len(cells) > 1 or section):
            yield from _table(run)
            run = []
        if len(cells) > 1 or (section and run):
            run.append((line, cells))
    yield from _table(run)


def _table(run: list[Line]) -> Iterator[Table]:
    if run and len(run[-1][1]) == 1:
        run = run[:-1]
    counts = Counter(len(cells) for _, cells in run if len(cells) > 1)
    if counts.total() < 3:
        return
    width = max(counts, key=lambda count: (counts[count] > 1, count))
    full = [line for line in run if len(line[1]) == width]
    texts = [cell.text for _, cells in run for cell in cells]
    if (
        len(full) < 2
        or max(counts) > width
        or share(STOP.search(t) or not is_label(t, 60) for t in texts) > 0.35
    ):
        return
    columns = [
        (min(left for left, _ in extents), max(right for _, right in extents))
        for extents in zip(*map(_extents, full), strict=True)
    ]
    lined_up = all(before[1] < after[0] for before, after in pairwise(columns))
    counted = share(is_number(cells[-1].text) for _, cells in full[1:]) > 0.7
    # Justified prose has wide spaces too, but only by chance below each other.
    flush = lined_up and all(
        len({left for left, _ in extents}) <= 1
        for extents in list(zip(*map(_extents, full[1:]), strict=True))[1:]
    )
    if not (counted or (flush and len(full) > 2)) or share(_CODE.match(t) for t in texts) > 0.15:
        return
    rows = []
    for number, line in enumerate(run):
        cells = line[1]
        if len(cells) == width or (
            len(cells) == 1 and not (lined_up and _extents(line)[0][0] > columns[0][1])
        ):
            rows.append(cells)
        elif number == 0 and len(cells) == width - 1 and (not lined_up or _lacks_corner(line, columns)):
            rows.append([Value("", line[0].start, line[0].start), *cells])
        elif lined_up and (placed := _placed(line, columns, spreads=line[0].start < full[0][0].start)):
            rows.append(placed)
        else:
            return
    yield table(run[0][0].start, run[-1][0].end, rows)


def _extents(line: Line) -> list[Extent]:
    """Where each cell starts and ends on a screen, on which a Chinese character is two wide."""
    whole, cells = line

    def place(offset: int) -> int:
        before = whole.text[: offset - whole.start]
        return len(before) + (0 if before.isascii() else sum(east_asian_width(c) in "WF" for c in before))

    return [(place(cell.start), place(cell.end)) for cell in cells]


def _lacks_corner(header: Line, columns: list[Extent]) -> bool:
    """A header that starts past the middle of the first column has no cell there, however it is padded."""
    return 2 * _extents(header)[0][0] > sum(columns[0])


def _placed(line: Line, columns: list[Extent], spreads: bool) -> Row | None:
    """Put each cell in the column that it stands in. A header that `spreads` covers the nearest ones."""
    extents, cells = _extents(line), line[1]
    row = [Value("", line[0].start, line[0].start)] * len(columns)

    def distance(a: Extent, b: Extent) -> int:
        return max(a[0], b[0]) - min(a[1], b[1])

    for cell, extent in zip(cells, extents, strict=True):
        column = min(range(len(columns)), key=lambda i: distance(columns[i], extent))
        if row[column].text:
            return None
        row[column] = cell
    if spreads:
        own = [(cell, extent) for cell, extent in zip(cells, extents, strict=True) if cell is not row[0]]
        if own and (len(columns) - 1) % len(own) == 0:
            row[1:] = [cell for cell, _ in own for _ in range((len(columns) - 1) // len(own))]
    return row
