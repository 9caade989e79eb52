"""What each cell of a table and each field of a record says, and of what."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from ragjury.text.structures.structure_types import RecordField, Row, Table, filled
from ragjury.text.structures.values import (
    CURRENCY,
    YEAR,
    Value,
    flat,
    is_label,
    is_measure,
    is_number,
    share,
)

_NAME_KEY = re.compile(r"(?:\w+ )?name|title", re.IGNORECASE)
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})|(?<=[a-z]{3})(?=[A-Z]{2})")
_BRACKETED = re.compile(rf"([{CURRENCY}]?) ?\( ?([{CURRENCY}]?\d[\d,.]* ?%?) ?\)( ?%)?")
_CONSTANTS = {
    **dict.fromkeys(("true", "True", "TRUE"), "yes"),
    **dict.fromkeys(("false", "False", "FALSE"), "no"),
    **dict.fromkeys(("null", "NULL", "nan", "NaN", "undefined", '""'), "unknown"),
    **dict.fromkeys(("{}", "[]", "()"), "none"),
}
_MOST_NAMING = 3
_SHORT_LIST = 120


@dataclass(frozen=True, slots=True)
class FieldFact:
    """`said` is the value in plain words. `above` is what it shares with its neighbours, outermost first."""

    above: tuple[str, ...]
    row: str
    column: str
    value: Value
    said: str


@lru_cache(maxsize=4096)
def plain_key(key: str) -> str:
    """Return `warranty_years` or `OutdoorSeating` as words. A name such as iPhone or WiFi stays."""
    if " " in key or len(words := _HUMP.sub(" ", key).replace("_", " ").split()) < 2:
        return flat(key)
    return " ".join(word.lower() if word.istitle() else word for word in words)


def table_facts(table: Table) -> Iterator[FieldFact]:
    """Yield a fact for each cell that holds a value, and for each header that none of them names."""
    facts = list(_cell_facts(table)) if table.body else []
    said = " ".join(dict.fromkeys(part for fact in facts for part in (*fact.above, fact.row, fact.column)))
    for header in (cell for row in table.head for cell in filled(row)):
        if plain_key(header.text).rstrip(":： ") not in said:
            yield FieldFact((), "", "", header, header.text)
    yield from facts


def _cell_facts(table: Table) -> Iterator[FieldFact]:
    width = len(table.body[0])
    headers = [_headers(table.head, column) for column in range(width)]
    keys = [" ".join(parts) for parts in headers]
    rows = [row for row in table.body if len(filled(row)) > 1]
    naming = _naming(keys, [[flat(cell.text) for cell in row] for row in rows]) if width > 1 else []
    if table.head and not keys[0] and 0 not in naming:
        headers[0] = ["#"]
    corner = tuple(keys[i] for i in naming if keys[i] and rows and not _needs_key(rows[0][i].text))
    section: tuple[str, ...] = ()
    seen: Counter[tuple[str, ...]] = Counter()
    name = ""
    for number, row in enumerate(table.body, 1):
        cells = filled(row)
        if len(cells) == 1 and (cells[0] is row[0] or any(cells[0] is row[i] for i in naming)):
            # A row with nothing but its name may be one whose values are missing.
            opens = width > 1 and (cells[0] is row[-1] or len(naming) < 2) and number < len(table.body)
            opens = opens and is_label(cells[0].text)
            section = (flat(cells[0].text).rstrip(":： "),) if opens else ()
            yield FieldFact(
                () if opens else corner, "", keys[0] if width == 1 else "", cells[0], cells[0].text
            )
            continue
        own = _name(keys, [cell.text for cell in row], naming, corner)
        name = own or ("" if naming else f"#{number}" if width > 1 and len(rows) > 1 else "")
        seen[(*section, name)] += 1
        label = f"{name} #{count}" if name and (count := seen[(*section, name)]) > 1 else name
        places: dict[int, list[int]] = {}
        for column, cell in enumerate(row):
            if cell.text and not any(cell is row[i] for i in naming):
                places.setdefault(cell.start, []).append(column)
        for columns in places.values():
            cell, shared = row[columns[0]], [headers[i] for i in columns]
            parts = [part for part in shared[0] if all(part in other for other in shared)]
            said = _signed(cell.text) if own else cell.text
            yield FieldFact((*section, *corner), label, " ".join(parts), cell, _said(said))
        if not places:
            yield FieldFact(
                (*section, *corner), "", "", row[naming[-1]] if row[naming[-1]].text else cells[0], label
            )
        if section and section[0].casefold() in name.casefold() and name.casefold() != section[0].casefold():
            # "Total current assets" closes "Current assets".
            section = () if name.casefold().endswith(section[0].casefold()) else section


def _headers(head: list[Row], column: int) -> list[str]:
    found = []
    for number, row in enumerate(head):
        at = column
        # Outside HTML, a header over several columns is written in the first of them.
        while number < len(head) - 1 and at > 1 and not row[at].text:
            at -= 1
        found.append(plain_key(row[at].text))
    return [part for part in dict.fromkeys(found) if part]


def _signed(text: str) -> str:
    """Accounts put a negative figure in brackets."""
    found = _BRACKETED.fullmatch(text)
    return f"-{found[1]}{found[2]}{found[3] or ''}" if found and not YEAR.fullmatch(found[2]) else text


def _needs_key(name: str) -> bool:
    """A figure, a date or a letter does not say by itself what it is."""
    return sum(character.isalpha() for character in name) < (2 if name.isascii() else 1)


def _is_no_name(text: str) -> bool:
    return not text or is_measure(text) or text in _CONSTANTS


def _is_worded(text: str) -> bool:
    return not _is_no_name(text) and not _needs_key(text) and is_label(text, 40)


def _name(keys: Sequence[str], row: Sequence[str], naming: Sequence[int], headed: Sequence[str]) -> str:
    parts = [
        f"{keys[i]} {row[i]}" if _needs_key(row[i]) and keys[i] not in headed else row[i]
        for i in naming
        if row[i]
    ]
    return ", ".join(dict.fromkeys(flat(part).rstrip(":： ") for part in parts))


def _naming(keys: Sequence[str], rows: Sequence[Sequence[str]]) -> list[int]:
    """Return the columns that tell the rows apart: their names, or else the first few."""
    if not rows:
        return [0]
    columns = list(zip(*rows, strict=True))

    def distinct(chosen: Sequence[int]) -> float:
        return len({tuple(row[i] for i in chosen) for row in rows}) / len(rows)

    def names(i: int) -> bool:
        return share(text and is_label(text, 100) and not is_measure(text) for text in columns[i]) > 0.8

    chosen = [i for i, key in enumerate(keys) if _NAME_KEY.fullmatch(key) and names(i)][:2]
    if len(chosen) == len(keys):
        chosen = chosen[:1]
    if not chosen and len(keys) > 2 and share(map(_is_no_name, columns[0])) > 0.3:
        # A serial number, an amount or a column with gaps says less than a column of words.
        worded = (i for i, column in enumerate(columns) if all(map(_is_worded, column)))
        chosen = [i for i in worded if distinct([i]) == 1][:1]
    if not chosen:
        if share(len(text) <= 200 for text in columns[0]) < 0.8:
            return []
        chosen = [0]
    wider = list(chosen)
    for i in range(min(len(keys) - 1, _MOST_NAMING + 1)):
        if distinct(wider) < 1 and len(wider) < _MOST_NAMING and i not in wider and names(i):
            wider.append(i)
            chosen = list(wider) if distinct(wider) > distinct(chosen) else chosen
    return chosen


def record_facts(root: RecordField) -> Iterator[FieldFact]:
    """A lone record's name stands above its fields. In a list, each record's name is its row."""
    above: tuple[str, ...] = ()
    if not root.is_list and len(root.fields) > 1 and (first := _own_name(root) or root.fields[0]).value:
        name, key = flat(first.value.text), plain_key(first.key or "")
        if _NAME_KEY.fullmatch(key) and _can_name(name):
            above = (name,)
        elif len(root.fields) > 2 and is_label(name, 40) and _can_name(name):
            above = (f"{key} {name}",)
    return _facts(root, above, (), ())


def _own_name(record: RecordField) -> RecordField | None:
    named = [f for f in record.fields if f.value and _NAME_KEY.fullmatch(plain_key(f.key or ""))]
    return min(named, key=lambda f: len(f.key or ""), default=None)


def _said(text: str) -> str:
    return _CONSTANTS.get(text, text)


def _facts(
    field: RecordField, above: tuple[str, ...], row: tuple[str, ...], path: tuple[str, ...]
) -> Iterator[FieldFact]:
    if field.value:
        owner, column = (row, path) if row else (path[:-1], path[-1:])
        yield FieldFact(above, ", ".join(owner), ", ".join(column), field.value, _said(field.value.text))
    elif not field.is_list:
        for inner in field.fields:
            yield from _facts(inner, above, row, (*path, plain_key(inner.key or "")))
    elif values := _short_list(field):
        whole = Value(", ".join(_said(value.text) for value in values), values[0].start, values[-1].end)
        yield from _facts(RecordField(None, whole), above, row, path)
    else:
        yield from _list_facts(field.fields, above, row, path)


def _short_list(field: RecordField) -> list[Value]:
    values = [item.value for item in field.fields if item.value]
    return (
        values if len(values) == len(field.fields) and sum(len(v.text) for v in values) < _SHORT_LIST else []
    )


def _list_facts(
    items: list[RecordField], above: tuple[str, ...], row: tuple[str, ...], path: tuple[str, ...]
) -> Iterator[FieldFact]:
    keyed = [{f.key: f.value.text for f in item.fields if f.key and f.value} for item in items]
    common = [
        key for key, count in Counter(k for own in keyed for k in own).items() if count > len(items) / 2
    ]
    keys, rows = [*map(plain_key, common)], [[own.get(key, "") for key in common] for own in keyed]
    naming = _naming([*keys, ""], [[*cells, ""] for cells in rows]) if common else []
    # The fields of a record have no fixed order, so the first names it only if it looks like a name.
    if naming and not all(_can_name(cells[naming[0]]) for cells in rows):
        naming = []
    corner = tuple(keys[i] for i in naming if not _needs_key(rows[0][i]) and not _NAME_KEY.fullmatch(keys[i]))
    named_by = {common[i] for i in naming}
    seen: Counter[str] = Counter()
    for number, (item, cells) in enumerate(zip(items, rows, strict=True), 1):
        name = _name(keys, cells, naming, corner)
        rest = [field for field in item.fields if field.key not in named_by and field.count()]
        if item.value or item.is_list:
            yield from _facts(item, above, row, path)
        elif name and rest:
            seen[name] += 1
            label = f"{name} #{seen[name]}" if seen[name] > 1 else name
            yield from _facts(RecordField(None, fields=rest), (*above, *row, *path, *corner), (label,), ())
        elif len(items) == 1 or len(item.fields) == 1:
            yield from _facts(item, above, row, path)
        else:
            yield from _facts(item, (*above, *row, *path[:-1], " ".join((*path[-1:], f"#{number}"))), (), ())


def _can_name(text: str) -> bool:
    return is_label(text, 100) and _said(text) == text and (not is_number(text) or text.isdigit())
