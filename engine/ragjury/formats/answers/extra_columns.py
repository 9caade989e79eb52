"""The columns that no field reads. They stay with the answer, as text, to slice results by."""

import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from ragjury.formats.tables.cell_literals import read_cell
from ragjury.formats.tables.headers import fold

_METADATA = ("metadata", "additionalmetadata", "meta")
_LONGEST_TAG = 40


def flatten(columns: Mapping[str, Any], left_out: dict[str, None]) -> dict[str, str]:
    """Metadata's members go by their own names, and other objects' as `column.member`.

    The names of columns that hold more than a value or a list of tags are added to `left_out`.
    """
    extras: dict[str, str] = {}
    for name, value in _leaves(columns, "", left_out):
        outer, _, inner = name.partition(".")
        if inner and fold(outer) in _METADATA and inner not in columns and inner not in extras:
            name = inner
        extras[name] = value
    return extras


def unpacked(name: str, cell: Any) -> Any:
    """A table holds metadata and tags as text."""
    if isinstance(cell, str) and fold(name) in (*_METADATA, "tags"):
        with suppress(ValueError):
            return read_cell(cell).value
    return cell


def _leaves(columns: Mapping[str, Any], prefix: str, left_out: dict[str, None]) -> Iterator[tuple[str, str]]:
    for name, written in columns.items():
        cell = unpacked(name, written)
        if isinstance(cell, dict):
            yield from _leaves(cell, f"{prefix}{name}.", left_out)
        elif isinstance(cell, list) and not all(map(_is_tag, cell)):
            left_out[prefix + name] = None
        elif text := ", ".join(map(_text, cell)) if isinstance(cell, list) else _text(cell):
            yield prefix + name, text


def _is_tag(value: Any) -> bool:
    return not isinstance(value, list | dict) and len(_text(value)) <= _LONGEST_TAG


def _text(value: Any) -> str:
    """One value has one spelling, whichever container it came in."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        value = int(value)
    text = "" if value is None else unicodedata.normalize("NFC", str(value).strip())
    return text.lower() if text in ("True", "TRUE", "False", "FALSE") else text
