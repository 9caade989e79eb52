"""Puts lines of text that lie about a page into blocks, and the blocks in reading order."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class OcrLine:
    """`top` is less than `bottom`. `sure` says that no character is in doubt. No text means unreadable."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    score: float = 1.0
    sure: bool = True

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def moved(self, left: float, top: float, right: float, bottom: float) -> "OcrLine":
        return replace(self, left=left, top=top, right=right, bottom=bottom)


Block = list[OcrLine]
CELL_BREAK = " | "
# Lines of prose are at least this many times as wide as they are high; cells of tables seldom are.
_PROSE = 8


def blocks(lines: Sequence[OcrLine]) -> list[Block]:
    """The readable blocks. Where most of one is unreadable, the rest is look-alike letters, and goes too."""
    rows = _rows(lines)
    pieces = _tabulated([_pieces(row, lines) for row in rows])
    legible = (block for block in _ordered(_chained(pieces)) if not _mostly_unread(block))
    return [[line for line in block if line.text] for block in legible]


def follows(above: OcrLine, below: OcrLine) -> bool:
    """Whether one line could be the next of the other's paragraph."""
    small, large = sorted((above.height, below.height))
    # A wide gap is only line spacing between lines of one size.
    widest = small * (0.7 if large < 1.3 * small else 0.25)
    return (
        min(above.right, below.right) > max(above.left, below.left)
        and below.middle - above.middle > 0.4 * small
        and below.top - above.bottom < widest
        and large < 1.7 * small
    )


def outline(lines: Sequence[OcrLine], text: str = "") -> OcrLine:
    return OcrLine(
        text,
        min(line.left for line in lines),
        min(line.top for line in lines),
        max(line.right for line in lines),
        max(line.bottom for line in lines),
        min(line.score for line in lines),
        all(line.sure for line in lines),
    )


def _mostly_unread(block: Block) -> bool:
    return 2 * sum(line.width for line in block if not line.text) >= sum(line.width for line in block)


def _rows(lines: Sequence[OcrLine]) -> list[list[OcrLine]]:
    rows: list[list[OcrLine]] = []
    for line in sorted(lines, key=lambda line: line.middle):
        first = rows[-1][0] if rows else None
        if first and line.middle - first.middle < 0.45 * min(line.height, first.height):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.left) for row in rows]


def _pieces(row: list[OcrLine], page: Sequence[OcrLine]) -> list[OcrLine]:
    """Join the words of a row that were found apart, but not across the gutter between two columns."""
    pieces = [row[0]]
    for line in row[1:]:
        last = pieces[-1]
        # A figure stands further from its name than one word does from the next.
        reach = 1 if any(map(str.isalpha, line.text)) or not line.text else 4
        near = line.left - last.right < reach * min(line.height, last.height)
        if near and bool(last.text) == bool(line.text) and not _starts_column(line, last, page):
            pieces[-1] = outline([last, line], f"{last.text} {line.text}".strip())
        else:
            pieces.append(line)
    return pieces


def _starts_column(line: OcrLine, beside: OcrLine, page: Sequence[OcrLine]) -> bool:
    around = (other for other in page if abs(other.middle - line.middle) < 4 * line.height)
    flush = sum(abs(other.left - line.left) < 1.5 * line.height for other in around)
    return flush >= 3 and beside.width > 3 * beside.height


def _tabulated(rows: list[list[OcrLine]]) -> list[OcrLine]:
    """Make one line of each row of a table, so that a figure stays beside its name."""

    def has_cells(row: list[OcrLine]) -> bool:
        return len(row) > 1 and all(c.text for c in row) and any(c.width < _PROSE * c.height for c in row)

    def is_table(start: int) -> bool:
        three = rows[max(0, start) : start + 3]
        close = len(three) == 3 and three[2][0].middle - three[0][0].middle < 7 * three[0][0].height
        return close and all(map(has_cells, three))

    lines = []
    for at, row in enumerate(rows):
        if any(is_table(start) for start in range(at - 2, at + 1)):
            lines.append(outline(row, CELL_BREAK.join(cell.text for cell in row)))
        else:
            lines.extend(row)
    return lines


def _chained(lines: list[OcrLine]) -> list[Block]:
    """A line above or below two columns belongs to neither."""
    below = [[j for j, other in enumerate(lines) if follows(line, other)] for line in lines]
    nearest = [[j for j in found if not any(j in below[k] for k in found)] for found in below]
    chains: dict[int, Block] = {}
    for at, line in enumerate(lines):
        above = [i for i in range(at) if at in nearest[i]]
        joins = len(above) == 1 and len(nearest[above[0]]) == 1
        chains[at] = [*chains.pop(above[0]), line] if joins else [line]
    return list(chains.values())


def _ordered(found: list[Block]) -> list[Block]:
    """Cut into columns where a gutter runs all the way down, or else into bands, and so on."""
    parts = _columns(found)
    if len(parts) == 1:
        parts = []
        for band in _cut(found, lambda box: (box.top, box.bottom)):
            if parts and len(_columns(parts[-1])) > 1 and len(_columns(parts[-1] + band)) > 1:
                parts[-1] += band
            else:
                parts.append(band)
    if len(parts) <= 1:
        return sorted(found, key=lambda block: block[0].top)
    return [block for part in parts for block in _ordered(part)]


def _columns(found: list[Block]) -> list[list[Block]]:
    return _cut(found, lambda box: (box.left, box.right))


def _cut(found: list[Block], extent: Callable[[OcrLine], tuple[float, float]]) -> list[list[Block]]:
    parts: list[list[Block]] = []
    reach = float("-inf")
    for block in sorted(found, key=lambda block: extent(outline(block))):
        start, end = extent(outline(block))
        # The boxes of lines have margins, which may overlap.
        if start > reach - 0.4 * block[0].height:
            parts.append([])
        parts[-1].append(block)
        reach = max(reach, end)
    return parts
