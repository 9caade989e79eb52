"""Tables in HTML, and the words between its tags. No parser at hand says where in the text a cell is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import unescape

from ragjury.text.structures.structure_types import Row, Table, table
from ragjury.text.structures.values import Value, decoded

_HIDDEN = r"<!--.*?(?:-->|\Z)|<(?P<hidden>script|style)\b.*?(?:</(?P=hidden)\s*>|\Z)"
_FLAGS = re.IGNORECASE | re.DOTALL
_PART = re.compile(rf"{_HIDDEN}|<(?P<close>/?)(?P<name>table|caption|thead|tbody|tr|td|th)\b[^<>]*>", _FLAGS)
_MARKUP = re.compile(
    rf"{_HIDDEN}|<[/!?]?(?P<name>[a-z][a-z0-9:-]*)(?:[\s/][^<>]*)?>|(?P<entity>&#?\w{{1,30}};)", _FLAGS
)
_BLOCK = re.compile(
    r"p|div|li|[uod]l|d[dt]|h[1-6r]|t[rdh]|table|title|section|article|header|footer|nav|pre|blockquote"
    r"|(?:fig)?caption|option",
    re.IGNORECASE,
)
_PAGE = re.compile(
    r"[\s\ufeff]*<(?:!doctype|!--|\?xml|html|head|body|div|p|h[1-6]|section|article|[uo]l|table)\b", re.I
)
_SPAN = re.compile(r"\b(col|row)span\s*=\s*[\"']?(\d{1,4})", re.IGNORECASE)
_WIDEST_SPAN = 100


def is_page(text: str) -> bool:
    return bool(_PAGE.match(text)) and "</" in text


def words(text: str, start: int, end: int) -> Value:
    """Return what a browser shows of the span."""
    return decoded(text, start, end, _MARKUP, _shown)


def _shown(markup: re.Match[str]) -> str:
    if markup["entity"]:
        return unescape(markup[0])
    name = (markup["name"] or "").lower()
    return "\n\n" if _BLOCK.fullmatch(name) else {"br": "\n", "sup": " "}.get(name, "")


@dataclass
class _Grid:
    """A table as far as it has been read. `hanging` has the cells that reach down, with their last row."""

    start: int
    titles: list[Value] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    hanging: dict[int, tuple[Value, int]] = field(default_factory=dict)
    head: int = 0
    in_head: bool = False
    has_data: bool = False

    def fill(self) -> None:
        row = self.rows[-1]
        while (above := self.hanging.get(len(row))) and above[1] >= len(self.rows):
            row.append(above[0])

    def open_row(self) -> None:
        if self.rows and self.head == len(self.rows) - 1 and not self.has_data:
            self.head += 1
        self.rows.append([])
        self.has_data = False
        self.fill()

    def add(self, tag: re.Match[str], value: Value) -> None:
        if tag["name"].lower() == "caption":
            self.titles.append(value)
            return
        if not self.rows:
            self.open_row()
        self.has_data |= tag["name"].lower() == "td" and bool(value.text) and not self.in_head
        spans = {way.lower(): int(count) for way, count in _SPAN.findall(tag[0])}
        for _ in range(min(max(1, spans.get("col", 1)), _WIDEST_SPAN)):
            self.hanging[len(self.rows[-1])] = value, len(self.rows) + spans.get("row", 1) - 1
            self.rows[-1].append(value)
        self.fill()


def html_tables(text: str, start: int, end: int) -> Iterator[Table]:
    """Yield the innermost tables, since one around another only lays out the page."""
    grid: _Grid | None = None
    cell: re.Match[str] | None = None
    for tag in _PART.finditer(text, start, end):
        if not (name := (tag["name"] or "").lower()):
            continue
        if grid and cell:
            grid.add(cell, words(text, cell.end(), tag.start()))
        cell = None
        if name == "table":
            if grid and tag["close"]:
                yield from _finished(grid, tag.end())
            grid = None if tag["close"] else _Grid(tag.start())
        elif name == "tr" and not tag["close"]:
            # A passage may start in the middle of a table.
            grid = grid or _Grid(tag.start())
            grid.open_row()
        elif grid and name in ("thead", "tbody"):
            grid.in_head = name == "thead" and not tag["close"]
        elif not tag["close"]:
            cell = tag
        last = tag
    if grid and text.find("</t", grid.start, end) >= 0:
        yield from _finished(grid, last.end())


def _finished(grid: _Grid, end: int) -> Iterator[Table]:
    if any(len(row) > 1 and any(cell.text for cell in row) for row in grid.rows):
        yield table(grid.start, end, grid.rows, grid.head, tuple(grid.titles))
