"""Columns of scores, ratings and names, from a table in a file or in memory."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from ragjury.formats.answers.import_notes import quoted
from ragjury.formats.files import FileEntry
from ragjury.formats.tables.headers import Expected
from ragjury.formats.tables.reader import path_of, read_table
from ragjury.formats.tables.safe_csv import unguard
from ragjury.formats.validation import field_name
from ragjury.records import InputError

_BLANK = {"", "nan", "na", "n/a", "#n/a", "<na>", "null", "none"}
_WORDS = {
    **dict.fromkeys(("true", "yes", "y", "[[yes]]", "pass", "supported"), 1.0),
    **dict.fromkeys(("false", "no", "n", "[[no]]", "fail", "unsupported"), 0.0),
}
_NUMBER = re.compile(r"([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?) ?(%?)")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_SUMMARY = re.compile(r"(grand )?(totals?|sum|average|avg|mean)\s*:?", re.IGNORECASE)
_LARGEST = 1e100


class _Cell(NamedTuple):
    """`value` is NaN for no score and infinite for nonsense. A share has `out_of`: 1 for yes, 100 for 5%."""

    text: str
    value: float
    out_of: int | None


@dataclass(frozen=True)
class Column:
    """A column's cells, and each one's line in `path`, or with no path its row, counted from 1."""

    name: str
    cells: Sequence[Any]
    path: Path | None
    lines: Sequence[int]
    unit: str = "line"

    def error(self, index: int, cause: str) -> InputError:
        place = f"{self.path}, {self.unit}" if self.path else "Row"
        cell = str(self.cells[index])
        shown = cell if len(cell) <= 60 else cell[:57] + "..."
        return InputError(f'{place} {self.lines[index]}, column "{self.name}": "{shown}" {cause}')

    def names(self) -> list[str]:
        """The cells as names of groups; a missing one is the empty name."""
        return [_name(cell) for cell in self.cells]

    def numbers(self, whole: float = 1.0) -> list[float]:
        """The cells as numbers, NaN where there is none. "Yes" and "100%" are both worth `whole`."""
        read = [_read(str(cell)) for cell in self.cells]
        for index, cell in enumerate(read):
            if abs(cell.value) > _LARGEST:
                raise self.error(
                    index,
                    "is not a score. Write a number, a percentage, yes, no, true or false, "
                    "or leave the cell empty.",
                )
        shares = [index for index, cell in enumerate(read) if cell.out_of]
        largest = max((cell.value for cell in read if cell.value > 0 and not cell.out_of), default=0.0)
        if shares and largest > whole:
            raise self.error(
                shares[0], f"stands among plain numbers up to {largest:g}. Write the whole column one way."
            )
        self._refuse_thousands([cell.text for cell in read], largest)
        return [cell.value * whole / cell.out_of if cell.out_of else cell.value for cell in read]

    def _refuse_thousands(self, spellings: list[str], largest: float) -> None:
        """Among scores `3,667` is a decimal, unless the column has decimal points or large numbers."""
        commas = [index for index, text in enumerate(spellings) if "," in text]
        doubtful = commas and all(_THOUSANDS.fullmatch(spellings[index]) for index in commas)
        if doubtful and (largest > 100 or any("." in text for text in spellings)):
            raise self.error(commas[0], "may have a decimal comma or thousands. Write it without a comma.")


def read_columns(table: Any, names: Sequence[str], notes: list[str]) -> list[Column]:
    """Take the named columns, in any case, from a file's path, a list of dicts or a DataFrame."""
    path = path_of(table)
    entries = read_table(table, notes, Expected.of(names, shown=()))
    entries = without_summary(entries, notes) if path else entries
    rows, lines = [entry.value for entry in entries], [entry.line for entry in entries]
    present = list(dict.fromkeys(key for row in rows for key in row))
    subject = str(path or "The table")
    columns = []
    for name in names:
        keys = [key for key in present if field_name(str(key)) == field_name(name)]
        if not keys:
            raise InputError(f'{subject} has no column "{name}". Its columns are {quoted(present)}.')
        if len(keys) > 1 and any(sum(key in row for key in keys) > 1 for row in rows):
            if name not in keys:
                raise InputError(f'{subject} has both "{keys[0]}" and "{keys[1]}". Name one exactly.')
            keys = [name]
        cells: list[Any] = [None] * len(rows)
        for key in keys:
            cells = [row.get(key, cell) for row, cell in zip(rows, cells, strict=True)]
        columns.append(Column(str(keys[0]), cells, path, lines, entries[0].unit))
    return columns


def without_summary(entries: list[FileEntry], notes: list[str]) -> list[FileEntry]:
    """Drop a spreadsheet's closing rows of totals: a word such as "Average", and then only numbers."""
    while len(entries) > 1:
        *body, last = entries
        words = [(key, str(cell)) for key, cell in last.value.items() if _is_word(str(cell))]
        if len(words) != 1 or not _SUMMARY.fullmatch(words[0][1].strip()):
            break
        key, word = words[0]
        if any(entry.value.get(key) == word for entry in body):
            break
        notes.append(
            f'{last.path.name}: {last.unit} {last.line} ("{word}") sums up the others, and was left out.'
        )
        entries = body
    return entries


def _is_word(cell: str) -> bool:
    return math.isinf(_read(cell).value) and any(map(str.isalpha, cell))


@lru_cache(maxsize=4096)
def _read(cell: str) -> _Cell:
    text = unicodedata.normalize("NFKC", unguard(cell)).strip().lower().replace("−", "-")
    if number := _NUMBER.fullmatch(text):
        return _Cell(text, float(number[1].replace(",", ".")), 100 if number[2] else None)
    if text in _WORDS:
        return _Cell(text, _WORDS[text], 1)
    return _Cell(text, math.nan if text in _BLANK else math.inf, None)


def _name(cell: Any) -> str:
    if isinstance(cell, str):
        return unicodedata.normalize("NFC", unguard(cell)).strip()
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if str(cell) in ("None", "nan", "<NA>", "NaT") else str(cell)
