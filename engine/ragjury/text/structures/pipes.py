"""Tables drawn with vertical bars: Markdown's, and those that a database prints."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ragjury.text.structures.html import words
from ragjury.text.structures.structure_types import Row, Table, table
from ragjury.text.structures.values import Value, breaks, decoded, is_number, lines, share

_BAR = re.compile(r"(?<!\\)[|│┃]")
_RULE = re.compile(r"(?=.*[-=─━═])(?=.*[|+\u2502-\u257f])[-=:|+\s\u2500-\u257f]{3,}")
_EMPHASIS = re.compile(r"\*\*|`|\\[|*_$]|<br\s*/?>|&#?\w{1,30};")
# Where a table's line breaks were lost, one row's last bar meets the next row's first.
_RUN_ON_RULE = re.compile(r"(?<=\|) ?(\|(?: ?:?-{3,}:? ?\|)+) ?(?=\|)")


def pipe_tables(text: str, start: int, end: int) -> Iterator[Table]:
    if not _BAR.search(text, start, end):
        return
    run: list[Value] = []
    for line in (row for whole in lines(text, start, end) for row in _unfolded(whole)):
        belongs = bool(_BAR.search(line.text) or _RULE.fullmatch(line.text))
        if run and (not belongs or breaks(text, run[-1].end, line.start) > 1):
            yield from _table(text, run)
            run = []
        if belongs:
            run.append(line)
    yield from _table(text, run)


def _unfolded(line: Value) -> Iterator[Value]:
    """Yield the rows of a table that was run into one line, or else the line."""
    rule = _RUN_ON_RULE.search(line.text)
    bars = [bar.start() for bar in _BAR.finditer(line.text)] if rule else []
    if not rule or bars.index(rule.start(1)) != (width := rule[1].count("|")):
        yield line
        return
    cuts = [0]
    for first in range(0, len(bars) - width + 1, width):
        cuts += [bars[first], bars[first + width - 1] + 1]
    yield from (line.part(a, b) for a, b in pairwise([*cuts, len(line.text)]) if line.text[a:b].strip())


def _table(text: str, run: list[Value]) -> Iterator[Table]:
    ruled = [bool(_RULE.fullmatch(line.text)) for line in run]
    written = [line for line, rule in zip(run, ruled, strict=True) if not rule]
    if len(written) < 2:
        return
    edged = share(bool(_BAR.match(line.text.lstrip())) for line in written) > 0.5
    rows = [_cells(text, line) for line in written]
    inner = [number for number in range(1, len(run) - 1) if ruled[number] and not ruled[number - 1]]
    head = ruled[: inner[0]].count(False) if inner else 0
    if head > 3:
        head = 0
    if not inner:
        # Menus and titles have bars too.
        even = len({len(row) for row in rows}) == 1 and len(rows[0]) > 1
        counted = even and any(
            all(is_number(c.text) for c in column[1:]) for column in zip(*rows, strict=True)
        )
        if not (even and (edged or (len(rows) > 2 and counted))):
            return
    if any(cell.text for row in rows for cell in row):
        yield table(run[0].start, run[-1].end, rows, head)


def _cells(text: str, line: Value) -> Row:
    cuts = [line.start - 1, *(bar.start() for bar in _BAR.finditer(text, line.start, line.end)), line.end]
    row = [decoded(text, left + 1, right, _EMPHASIS, _plain) for left, right in pairwise(cuts)]
    return row[0 if row[0].text else 1 : None if row[-1].text else -1]


def _plain(markup: re.Match[str]) -> str:
    if markup[0][0] in "<&":
        return words(markup[0], 0, len(markup[0])).text or " "
    return markup[0][1] if markup[0][0] == "\\" else ""
