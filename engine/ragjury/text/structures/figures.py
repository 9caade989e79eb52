"""Tables of figures in text pulled from a PDF, where nothing is left of the columns but their order.

A row is a label and then figures, on the label's line or on one line each.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from ragjury.text.structures.structure_types import Row, Table, table
from ragjury.text.structures.values import CURRENCY, YEAR, Value, is_label, lines, share, written

_FIGURE = re.compile(
    rf"(?<!\S)(?:(?:\(\s?)?[{CURRENCY}]\s{{0,12}}+(?!(?:19|20)\d\d\s+(?:19|20)\d\d\s))?"
    r"(?P<digits>(?:\( ?)?[-+−–]?(?!0\d)\d(?:[\d,.'’\xa0\u202f]{0,24}\d)?|[-–—]{1,2}|[Nn]/?[AaMm])"
    r"(?:\s{0,4}[%)]){0,2}(?: ?€(?!\s?\d)|x)?(?!\S)"
)
_HEADER_CUTS = (
    re.compile(r"\s{2,}|\t"),
    re.compile(r"(?<=\b(?:19|20)\d\d)\s"),
    re.compile(r"\s(?=[A-ZÀ-ÞА-Я])"),
    re.compile(r"\s(?![(%])"),
)
_DIALLING_CODE = re.compile(r"\b0\d+$")
_LONGEST_LABEL = 160
_MOST_SECTIONS = 3


@dataclass
class _Line:
    """A label and its figures. `stacked` ones stand on lines of their own."""

    label: Value
    figures: list[Value] = field(default_factory=list)
    stacked: bool = False

    @property
    def end(self) -> int:
        return (self.figures or [self.label])[-1].end


def figure_tables(text: str, start: int, end: int) -> Iterator[Table]:
    found = _labelled(text, start, end)
    floor = at = 0
    while at < len(found):
        if not _is_row(found[at]):
            at += 1
            continue
        last = at
        for number in range(at + 1, len(found)):
            line = found[number]
            if number - last > _MOST_SECTIONS + 1 or not (_is_row(line) or is_label(line.label.text, 100)):
                break
            if _is_row(line):
                if _is_dated(line.figures) and last > at and not _is_dated(found[last].figures):
                    break
                last = number
        if read := _table(text, found[max(floor, at - 16) : at], found[at : last + 1]):
            yield read
            floor = last + 1
        at = last + 1


def _is_row(line: _Line) -> bool:
    label = line.label.text
    return len(line.figures) > 1 and is_label(label, _LONGEST_LABEL) and not _DIALLING_CODE.search(label)


def _is_dated(figures: list[Value]) -> bool:
    return all(YEAR.fullmatch(figure.text) for figure in figures[-2:])


def _labelled(text: str, start: int, end: int) -> list[_Line]:
    """Return each line with the figures that end it. A figure alone on its line goes to the label above."""
    figures = list(_FIGURE.finditer(text, start, end))
    found: list[_Line] = []
    taken, at = start, 0
    for line in lines(text, start, end) if len(figures) > 3 else ():
        own = []
        while at < len(figures) and figures[at].start("digits") < line.end:
            own.append(figures[at])
            at += 1
        # A currency sign at the end of a line belongs to the next figure.
        edge = min(line.end, figures[at].start()) if at < len(figures) else line.end
        ending: list[Value] = []
        while own and not text[own[-1].end() : edge].strip():
            edge = own[-1].start()
            ending.append(Value("".join(own[-1][0].split()), *own.pop().span()))
        begin = max(line.start, taken)
        label = written(text, begin, max(begin, edge))
        taken = max(taken, ending[0].end) if ending else taken
        if (
            not label.text
            and len(ending) == 1
            and found
            and (found[-1].stacked or len(found[-1].figures) < 2)
        ):
            found[-1].figures += ending
            found[-1].stacked = True
        elif label.text or ending:
            found.append(_Line(label if label.text else Value("", edge, edge), ending[::-1]))
    return found


def _table(text: str, above: list[_Line], run: list[_Line]) -> Table | None:
    dated = _is_dated(run[0].figures) and len(run) > 1
    rows = [line for line in run[dated:] if len(line.figures) > 1]
    counts = Counter(len(line.figures) for line in rows)
    if len(rows) < max(2, len(run) / 3) or max(counts.values()) < max(2, len(rows) / 2):
        return None
    if share(line.label.text and YEAR.fullmatch(line.figures[-2].text) for line in rows) > 0.5:
        # These are dates, with a count or another year beside them.
        return None
    width = max(counts, key=lambda count: (counts[count], -count))
    if share(not line.label.text for line in rows) > 0.5:
        if any(before.label.text and not before.figures for before in run[1:]):
            return _table(text, above[:-1], _joined([*above[-1:], *run]))
        # The rows are named by a figure, such as a year.
        width -= 1
        if not all(len(line.figures) == width + 1 for line in rows):
            return None
    sections: list[_Line] = []
    if dated:
        head, run = [_dated_header(text, run[0], width)], run[1:]
    else:
        head, sections = _header_above(text, above, width, rows[0].stacked)
        # Any lines may stand above two rows by chance, if others stand between those.
        if len(rows) < 3 and len(run) > 2 and head and not _names_periods(head[0]):
            head = []
    if head and head[0]:
        head = [*_groups(text, [line for line in above if line.end <= _start(head[0])], head[0]), *head]
        body = [_row(text, line, width) for line in _unwrapped(text, [*sections, *run])]
        return table(_start(head[0]), run[-1].end, [*head, *body], len(head))
    if not rows[0].stacked:
        return None
    # Without headers a row's figures are kept together, in their order.
    body = [[line.label, _together(line.figures or [Value("", line.end, line.end)])] for line in run]
    return Table(run[0].label.start, run[-1].end, [], [], body)


def _start(row: Row) -> int:
    return min(cell.start for cell in row)


def _joined(run: list[_Line]) -> list[_Line]:
    """Give each line of bare figures the label above it."""
    found: list[_Line] = []
    for line in run:
        if found and not line.label.text and not found[-1].figures:
            found[-1] = _Line(found[-1].label, line.figures)
        else:
            found.append(line)
    return found if len(found) < len(run) else run[:1]


def _unwrapped(text: str, run: list[_Line]) -> list[_Line]:
    """Join a label that goes on in lower case to the line that it starts on."""
    found: list[_Line] = []
    for line in run:
        before = found[-1] if found and not found[-1].figures else None
        if (
            before
            and not before.label.text.endswith(":")
            and not line.label.text[:1].upper().startswith(line.label.text[:1] or "\0")
        ):
            found[-1] = _Line(written(text, before.label.start, line.label.end), line.figures)
        else:
            found.append(line)
    return found


def _together(figures: list[Value]) -> Value:
    return Value("; ".join(figure.text for figure in figures), figures[0].start, figures[-1].end)


def _row(text: str, line: _Line, width: int) -> Row:
    figures = line.figures
    if len(figures) > width:
        return [written(text, line.label.start, figures[-width - 1].end), *figures[-width:]]
    if figures and len(figures) < width:
        # Which of its cells are empty cannot be told, so its figures belong to no one column.
        return [line.label, *[_together(figures)] * width]
    return [line.label, *figures]


def _dated_header(text: str, line: _Line, width: int) -> Row:
    years = [figure for figure in line.figures if YEAR.fullmatch(figure.text)]
    if len(years) >= width or len(years) < 2:
        return _row(text, line, width)
    return []


def _names_periods(header: Row) -> bool:
    return share(re.search(r"\d", cell.text) for cell in header[1:]) > 0.6


def _header_above(text: str, above: list[_Line], width: int, stacked: bool) -> tuple[list[Row], list[_Line]]:
    """Return the headers, and the section rows between them and the first figures."""
    cuts = range(len(above), max(0, len(above) - _MOST_SECTIONS - 1), -1)
    tried = [(head, above[cut:]) for cut in cuts if (head := _header(text, above[:cut], width, stacked))]
    periods = (found for found in tried if _names_periods(found[0][0]))
    worded = (found for found in tried if all(line.label.text.endswith(":") for line in found[1]))
    return next(periods, None) or next(worded, ([], []))


def _header(text: str, above: list[_Line], width: int, stacked: bool) -> list[Row]:
    """Return the row of headers that ends these lines, if they can be cut into one for each column."""
    whole = [written(text, line.label.start, line.end) for line in above]
    if not whole or not is_label(whole[-1].text, 40 * (width + 1)):
        return []
    if stacked:
        cells = whole[-width:]
        fits = len(cells) == width and all(is_label(c.text, 40) and c.text[-1] != ":" for c in cells)
    else:
        cells = _cut(whole[-1], (width, width + 1))
        fits = bool(cells) and not whole[-1].text.endswith(":")
    if not fits:
        return []
    return [cells if len(cells) > width else [Value("", cells[0].start, cells[0].start), *cells]]


def _cut(line: Value, counts: tuple[int, ...]) -> Row:
    for pattern in _HEADER_CUTS:
        cuts = [0, *(at for found in pattern.finditer(line.text) for at in found.span()), len(line.text)]
        if len(cuts) // 2 in counts:
            return [line.part(*span) for span in list(pairwise(cuts))[::2]]
    return []


def _groups(text: str, above: list[_Line], header: Row) -> list[Row]:
    """Where the same headers come round again, return the row above that tells the rounds apart."""
    names = [cell.text for cell in header[1:]]
    rounds = names.count(names[0]) if names else 0
    if rounds < 2 or names != names[: len(names) // rounds] * rounds:
        return []
    whole = [written(text, line.label.start, line.end) for line in above] + [header[0]] * bool(header[0].text)
    cells = whole and (_halves(whole[-1], rounds) or _cut(whole[-1], (rounds,)) or whole[-rounds:])
    if len(cells) != rounds or not all(is_label(cell.text) for cell in cells):
        return []
    corner = Value("", cells[0].start, cells[0].start)
    if whole[-1] is header[0]:
        header[0] = corner
    return [[corner, *(cell for cell in cells for _ in range(len(names) // rounds))]]


def _halves(line: Value, count: int) -> Row:
    """Cut a line into phrases of equally many words that end alike, such as "Three months ended"."""
    found = list(re.finditer(r"\S+", line.text))
    step = len(found) // count
    if step < 2 or len(found) % count or len({word[0] for word in found[step - 1 :: step]}) > 1:
        return []
    return [line.part(found[i].start(), found[i + step - 1].end()) for i in range(0, len(found), step)]
