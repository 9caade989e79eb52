"""Finds the tables of a PDF page by where its words stand, and writes their rows with bars between cells."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from ragjury.media.ocr.reading_order import OcrLine, follows, outline
from ragjury.text.segments import size
from ragjury.text.sentences import LIST_ITEM
from ragjury.text.structures.values import CURRENCY, is_number, share

_LEADER = re.compile(r"(?:\s?\.){4,}")
_AFTER_A_FIGURE = re.compile(r"[%)]+")
# In heights of a line: how far apart two rows may be, and how far a cell may start above its neighbour.
_ROW_GAP, _TALLEST_ROW = 2.5, 8
# A column of prose has at least this many letters to a line.
_PROSE = 28

Extent = tuple[float, float]


@dataclass(frozen=True)
class TableGrid:
    rows: list[str]


@dataclass
class _Row:
    """Each cell is a pile of pieces. `lines` are the whole lines that they were cut from."""

    cells: list[list[OcrLine]]
    lines: list[OcrLine] = field(default_factory=list)

    @property
    def box(self) -> OcrLine:
        return outline([piece for cell in self.cells for piece in cell])

    @property
    def boxes(self) -> list[OcrLine]:
        whole = [outline(cell, " ".join(piece.text for piece in cell)) for cell in self.cells]
        return sorted(whole, key=lambda box: box.left)


def with_grids(lines: Sequence[tuple[OcrLine, Sequence[OcrLine]]]) -> Iterator[OcrLine | TableGrid]:
    """Given each line with its pieces, yield the lines in order, but each table in place of its own.

    Rows are taken in the order of the file, so two columns of prose are never read across.
    """
    run: list[_Row] = []
    for row in _rows(lines):
        if run and not _goes_on(run, row):
            yield from _read(run)
            run = []
        run.append(row)
    yield from _read(run)


def _rows(lines: Sequence[tuple[OcrLine, Sequence[OcrLine]]]) -> list[_Row]:
    rows: list[_Row] = []
    for line, cut in lines:
        pieces = _whole_figures(cut) or [line]
        row = rows[-1] if rows else None
        if row and _is_beside(row, pieces[0]):
            _take_wrapped(rows, pieces[0])
            row.cells += [[piece] for piece in pieces]
        elif row and len(row.cells) > 1 and _is_below_last(row, pieces[0]):
            row.cells[-1].append(pieces[0])
            row.cells += [[piece] for piece in pieces[1:]]
        else:
            rows.append(_Row([[piece] for piece in pieces]))
            if len(pieces) > 1:
                _take_wrapped(rows, pieces[1])
        rows[-1].lines.append(line)
    return rows


def _whole_figures(pieces: Sequence[OcrLine]) -> list[OcrLine]:
    """Accounts set a currency sign or a percent sign apart from its figure, and lead to it with dots."""
    found: list[OcrLine] = []
    signs_lead, sign = any(piece.text[0] in CURRENCY for piece in pieces), ""
    for piece in pieces:
        text, sign = sign + _LEADER.sub("", piece.text).strip(), ""
        if signs_lead and piece is not pieces[-1] and text[-2:-1] == " " and text[-1] in CURRENCY:
            text, sign = text[:-2], text[-1]
        if found and text and (found[-1].text in CURRENCY or _AFTER_A_FIGURE.fullmatch(text)):
            found[-1] = outline([found[-1], piece], found[-1].text + text)
        elif text:
            found.append(outline([piece], text))
    return found


def _overlap(one: OcrLine, other: OcrLine) -> bool:
    return min(one.right, other.right) > max(one.left, other.left)


def _is_beside(row: _Row, piece: OcrLine) -> bool:
    box = row.box
    level = box.top - _TALLEST_ROW * piece.height < piece.middle < box.bottom + 0.1 * piece.height
    return level and not any(_overlap(piece, cell) for cell in row.boxes)


def _is_below_last(row: _Row, piece: OcrLine) -> bool:
    others = (other for cell in row.cells[:-1] for other in cell)
    return follows(row.cells[-1][-1], piece) and not any(_overlap(piece, other) for other in others)


def _take_wrapped(rows: list[_Row], beside: OcrLine) -> None:
    """The lines of a first cell look like prose until a second cell turns up beside them."""
    row = rows[-1]
    while len(rows) > 1 and len(rows[-2].cells) == 1 and len(row.cells[0]) < _TALLEST_ROW:
        above, first = rows[-2].cells[0][-1], row.cells[0][0]
        goes_on = first.text[0].islower() and above.text[0].isupper() and above.text[-1] not in ":."
        level = above.bottom > beside.top + 0.3 * beside.height
        if not follows(above, first) or _overlap(above, beside) or not (level or goes_on):
            break
        taken = rows.pop(-2)
        row.cells[0][:0] = taken.cells[0]
        row.lines[:0] = taken.lines


def _goes_on(run: list[_Row], row: _Row) -> bool:
    """A table starts with a row of several cells, and may hold up to two section rows in a row."""
    before, box = run[-1].box, row.box
    height = row.cells[0][0].height
    if len(run[0].cells) < 2 or _is_wordy(run[0].boxes):
        return False
    if not -height < box.top - before.bottom < _ROW_GAP * height:
        return False
    if len(row.cells) > 1:
        return True
    last = next(earlier for earlier in reversed(run) if len(earlier.cells) > 1).boxes
    narrow = sum(_overlap(box, cell) for cell in last) < 2
    return narrow and any(len(earlier.cells) > 1 for earlier in run[-2:])


def _is_wordy(row: list[OcrLine]) -> bool:
    return min(size(cell.text) for cell in row) >= _PROSE


def _read(run: list[_Row]) -> Iterator[OcrLine | TableGrid]:
    end = max((number + 1 for number, row in enumerate(run) if len(row.cells) > 1), default=0)
    grid = _grid([row.boxes for row in run[:end]]) if end else None
    if grid:
        yield grid
    yield from (line for row in run[end if grid else 0 :] for line in row.lines)


def _grid(rows: list[list[OcrLine]]) -> TableGrid | None:
    several = [row for row in rows if len(row) > 1]
    counts = Counter(map(len, several))
    usual = max(counts, key=lambda count: (counts[count], count))
    full = [row for row in several if len(row) >= usual]
    columns = _columns(full)
    marked = share(LIST_ITEM.fullmatch(f"{row[0].text.lower()} ") for row in several) > 0.7
    if len(several) < 2 or len(several) * len(columns) < 6 or len(columns) < max(usual, 2 + marked):
        return None
    # The wide spaces of justified prose are below each other only by chance.
    counted = share(is_number(row[-1].text) for row in several[1:]) > 0.5
    even = [row for row in several if len(row) == usual]
    if not (counted or (3 * len(several) > 2 * len(rows) and _is_flush(even))):
        return None
    first = next(number for number, row in enumerate(rows) if len(row) >= len(columns) - 1 and len(row) > 1)
    table: list[list[str]] = []
    for number, row in enumerate(rows):
        texts = _placed(row, columns, spreads=number < first)
        if (
            table
            and number > first
            and all(text[0].islower() for text in texts if text)
            and not all(texts[:2])
        ):
            # The cells of one row go on in the next line.
            table[-1] = [f"{a} {b}".strip() for a, b in zip(table[-1], texts, strict=True)]
        else:
            table.append(texts)
    letters = (unicodedata.bidirectional(c) for texts in table for c in "".join(texts) if c.isalpha())
    step = -1 if share(direction != "L" for direction in letters) > 0.5 else 1
    return TableGrid(
        ["| " + " | ".join(text.replace("|", "\\|") for text in texts[::step]) + " |" for texts in table]
    )


def _is_flush(rows: list[list[OcrLine]]) -> bool:
    """Whether each gutter has a straight side, or a centred column beside it."""

    def straight(places: list[float]) -> bool:
        return share(abs(a - b) < 0.2 * rows[0][0].height for a, b in pairwise(places)) >= 0.5

    return all(
        straight([cell.right for cell in before])
        or straight([cell.left for cell in after])
        or straight([(cell.left + cell.right) / 2 for cell in after])
        for before, after in pairwise(zip(*rows, strict=True))
    )


def _columns(rows: list[list[OcrLine]]) -> list[Extent]:
    """A centred header may stand clear of its cells, so two strips that no row has both of are one."""
    strips: list[tuple[float, float, set[int]]] = []
    cells = sorted((cell.left, cell.right, number) for number, row in enumerate(rows) for cell in row)
    for left, right, number in cells:
        if strips and left < strips[-1][1]:
            strips[-1] = strips[-1][0], max(strips[-1][1], right), strips[-1][2] | {number}
        else:
            strips.append((left, right, {number}))
    found = strips[:1]
    for left, right, numbers in strips[1:]:
        if numbers.isdisjoint(found[-1][2]):
            found[-1] = found[-1][0], right, found[-1][2] | numbers
        else:
            found.append((left, right, numbers))
    return [(left, right) for left, right, _ in found]


def _placed(row: list[OcrLine], columns: list[Extent], spreads: bool) -> list[str]:
    """Put each cell in its column. A header that `spreads` stands over an equal share of them."""
    texts = [""] * len(columns)
    places = [
        min(range(len(columns)), key=lambda i: max(columns[i][0], c.left) - min(columns[i][1], c.right))
        for c in row
    ]
    for place, cell in zip(places, row, strict=True):
        texts[place] = f"{texts[place]} {cell.text}".strip()
    over = [text for text in texts[1:] if text]
    if spreads and over and (len(columns) - 1) % len(over) == 0:
        texts[1:] = [text for text in over for _ in range((len(columns) - 1) // len(over))]
    return texts
