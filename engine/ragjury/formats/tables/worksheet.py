"""The filled cells of one Excel sheet, each as Excel shows it and as its exact value.

Ids, labels, votes and the columns of `calibrate` take the exact value, and all else takes what is shown.
"""

import datetime
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

import xlfmt
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from ragjury.formats.tables.size_limits import plain

_ESCAPE = re.compile(r"_x(00[01][0-9A-Fa-f])_")
_PADDED = re.compile(r"0{2,}")
_EXACT = 1e15
# Excel shows the built-in dates and times as the reader's computer is set to, so they are written the ISO
# way. openpyxl lacks the East Asian ones, and misspells the last two formats.
_BUILT_IN = {
    **dict.fromkeys((14, *range(27, 32), 36, *range(50, 55), 57, 58), "yyyy-mm-dd"),
    **dict.fromkeys((*range(32, 36), 55, 56), "h:mm:ss"),
    22: "yyyy-mm-dd h:mm",
    44: '"$"#,##0.00;"$"(#,##0.00);"$"-',
    47: "mm:ss.0",
}
# xlfmt drops a bare dot after a day, month or year, as in dd.mm.yyyy.
_DATE_DOT = re.compile(r'("[^"]*"|\[[^\]]*\]|\\.)|([dmyh])\.(?!0)', re.IGNORECASE)


class SheetCell(NamedTuple):
    """`error` is one such as #DIV/0!. An `unsaved` cell has a formula and no result."""

    shown: str
    exact: str
    error: str = ""
    unsaved: bool = False


class _Parser(WorkSheetParser):
    """openpyxl's public reader makes a cell of every gap, which takes seconds in a wide or sparse sheet."""

    def parse_cell(self, element: Any) -> dict[str, Any]:
        cell = super().parse_cell(element)
        if cell["value"] is None and cell["data_type"] == "n" and element.find(FORMULA_TAG) is not None:
            cell["data_type"] = "f"
        return cell


def sheet_rows(sheet: Any) -> Iterator[tuple[int, dict[int, SheetCell]]]:
    """Yield the number of each row that holds anything, and its cells by their column, counted from 1."""
    book = sheet.parent

    @cache
    def code_of(style: int) -> str:
        styled = ReadOnlyCell(sheet, 1, 1, None, style_id=style)
        code = _BUILT_IN.get(styled.style_array.numFmtId) or styled.number_format
        return _DATE_DOT.sub(lambda match: match[1] or f"{match[2]}\\.", code)

    date1904 = book.epoch == CALENDAR_MAC_1904
    with sheet._get_source() as source:
        parser = _Parser(
            source, sheet._shared_strings, True, book.epoch, book._date_formats, book._timedelta_formats
        )
        for line, cells in parser.parse():
            filled = (cell for cell in cells if cell["value"] is not None or cell["data_type"] == "f")
            if row := {cell["column"]: _read(cell, code_of, date1904) for cell in filled}:
                yield line, row


def _read(cell: dict[str, Any], code_of: Callable[[int], str], date1904: bool) -> SheetCell:
    value = cell["value"]
    if cell["data_type"] in ("e", "f"):
        return SheetCell("", "", value or "", unsaved=cell["data_type"] == "f")
    if isinstance(value, str):
        text = plain(value)
        if "_x00" in text:
            text = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)
        return SheetCell(text, text)
    if isinstance(value, bool):
        return SheetCell(str(value).lower(), str(value).lower())
    if isinstance(value, float) and value.is_integer() and abs(value) < _EXACT:
        value = int(value)
    code = code_of(cell["style_id"] or 0)
    exact = plain(value) if isinstance(value, datetime.datetime) else str(value)
    if isinstance(value, int) and _PADDED.fullmatch(code):
        exact = exact.zfill(len(code))
    return SheetCell(_shown(value, code, date1904) or exact, exact)


def _shown(value: Any, code: str, date1904: bool) -> str:
    """Empty where the format hides the value or cannot show it."""
    if code.lower() in ("general", "@"):
        # How many digits Excel shows depends on the column's width, up to 15.
        return f"{value:.15g}" if isinstance(value, float) and abs(value) < _EXACT else ""
    if isinstance(value, datetime.timedelta):
        value /= datetime.timedelta(days=1)
    try:
        text = " ".join(xlfmt.format_value(value, code, date1904).split())
    except (ArithmeticError, ValueError):
        return ""
    return text if text.strip("#") else ""
