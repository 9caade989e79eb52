"""The shapes that evidence takes besides prose. Each stands in its source from `start` to `end`."""

from dataclasses import dataclass, field

from ragjury.text.structures.values import Value, is_label, is_measure, share

Row = list[Value]

_MOST_HEAD_ROWS = 4


@dataclass(frozen=True, slots=True)
class Table:
    """Its rows are equally long. A cell that spans several places stands in each of them."""

    start: int
    end: int
    titles: list[Value]
    head: list[Row]
    body: list[Row]


@dataclass(slots=True)
class RecordField:
    """A `value` or further `fields`, under a key. The items of a list have no key."""

    key: str | None
    value: Value | None = None
    fields: list["RecordField"] = field(default_factory=list)

    @property
    def is_list(self) -> bool:
        return bool(self.fields) and self.fields[0].key is None

    def count(self) -> int:
        """The number of values in it."""
        return 1 if self.value else sum(inner.count() for inner in self.fields)


@dataclass(frozen=True, slots=True)
class StructuredRecord:
    start: int
    end: int
    root: RecordField


@dataclass(frozen=True, slots=True)
class Code:
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Prose:
    """With `markup`, it is part of an HTML page."""

    start: int
    end: int
    markup: bool = False


Shape = Table | StructuredRecord | Code | Prose


def filled(row: Row) -> list[Value]:
    """The row's cells that say something, each once."""
    return list({cell.start: cell for cell in row if cell.text}.values())


def table(start: int, end: int, rows: list[Row], head: int = 0, titles: tuple[Value, ...] = ()) -> Table:
    """Make a table of rows, of which the first `head` are known to be headers. Others may prove to be."""
    width = max(map(len, rows))
    rows = [row + [Value("", end, end)] * (width - len(row)) for row in rows]
    used = [i for i in range(width) if any(row[i].text for row in rows)] or [0]
    rows = [[row[i] for i in used] for row in rows]
    head = sum(bool(filled(row)) for row in rows[:head])
    rows = [row for row in rows if filled(row)]
    above = 0
    while len(used) > 1 and above < min(len(rows) - 2, _MOST_HEAD_ROWS) and _is_title(rows[above]):
        above += 1
    titles += tuple(row[0] for row in rows[:above])
    rows, head = rows[above:], max(0, head - above)
    while head < min(len(rows) - 1, _MOST_HEAD_ROWS) and _is_header(rows, head):
        head += 1
    head = head if head < len(rows) else 0
    # A long table repeats its headers on each page.
    headers = [[cell.text for cell in row] for row in rows[:head]]
    body = [row for row in rows[head:] if [cell.text for cell in row] not in headers]
    return Table(start, end, list(titles), rows[:head], body or rows[head:])


def _is_title(row: Row) -> bool:
    return filled(row) == row[:1]


def _is_header(rows: list[Row], number: int) -> bool:
    row, below = rows[number], rows[number + 1 : number + 20]
    if _is_title(row) or any(is_measure(cell.text) or not is_label(cell.text, 120) for cell in row):
        return False
    counted = [
        column
        for column, cell in enumerate(row)
        if cell.text and share(_has_figure(r[column].text) for r in below if r[column].text) > 0.6
    ]
    if number == 0:
        # Two columns of words are as likely to be keys and their values.
        return len(row) > 2 or not row[0].text or bool(counted)
    upper = rows[number - 1]
    spans = len(filled(upper[1:])) < len(upper) - 1
    return row[0] is upper[0] or (bool(counted) and (not row[0].text or (spans and len(counted) > 1)))


def _has_figure(text: str) -> bool:
    return len(text) < 30 and any(character.isdigit() for character in text)
