"""The input of `verify`: on each row a claim, its evidence, and perhaps a label and what the user asked."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from ragjury.formats.answers.native_rows import TurnRow
from ragjury.formats.files import FileEntry
from ragjury.formats.sources.source_loader import Library, SourceRow
from ragjury.formats.tables.cell_literals import read_cell
from ragjury.formats.tables.dataframes import IN_MEMORY
from ragjury.formats.tables.reader import Table, read_table
from ragjury.formats.validation import OneOrMore, Row, Text, field_name, validate
from ragjury.records import Source


class _ClaimRow(Row):
    claim: Text
    evidence: Annotated[list[SourceRow], OneOrMore]
    label: bool | None = None
    query: Text = ""
    history: list[TurnRow] = Field(default_factory=list)


@dataclass(frozen=True)
class LabelledClaim:
    claim: str
    evidence: tuple[Source, ...]
    label: bool | None
    query: str = ""
    history: tuple[tuple[str, str], ...] = ()


def read_claims(rows: Table, notes: list[str]) -> list[LabelledClaim]:
    """Read a file or rows in memory. Paths are relative to the file, or else to the working folder."""
    library = Library(None, notes, confined=False)
    readings: dict[str, None] = {}
    claims = []
    for entry in read_table(rows, notes, _ClaimRow.model_fields):
        row = validate(_ClaimRow, entry, _from_cells(entry, readings) if entry.tabular else None)
        if not row.claim.strip():
            raise entry.error('"claim" is empty. Write the claim, or remove the row.')
        evidence = tuple(
            library.resolve(source, source.id or source.path or str(number), entry.path.parent)
            for number, source in enumerate(row.evidence, 1)
        )
        history = tuple((turn.role, turn.text) for turn in row.history)
        claims.append(LabelledClaim(row.claim.strip(), evidence, row.label, row.query.strip(), history))
    if readings:
        notes.append(f'The cells of "evidence" were read as {" and as ".join(readings)}.')
    return claims


def _from_cells(entry: FileEntry, readings: dict[str, None]) -> dict[str, Any]:
    row = {field_name(name): cell for name, cell in entry.value.items()}
    if isinstance(label := row.get("label"), str):
        row["label"] = label.strip().removesuffix(".0") or None
    if isinstance(evidence := row.get("evidence"), str):
        try:
            cell, reading = read_cell(evidence, bars=entry.path != IN_MEMORY, passages=True)
        except ValueError as error:
            raise entry.error(f'"evidence" {error}') from None
        if reading and isinstance(cell, list) and all(isinstance(item, str | dict) for item in cell):
            row["evidence"], readings[reading] = cell, None
    if isinstance(history := row.get("history"), str):
        try:
            row["history"] = read_cell(history, bars=False)[0] if history.strip() else None
        except ValueError as error:
            raise entry.error(f'"history" {error}') from None
    return row
