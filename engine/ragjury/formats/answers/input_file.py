"""One file or table that was given, and what it was found to hold."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from ragjury.formats.answers import column_layouts
from ragjury.formats.answers.column_guess import cells_of
from ragjury.formats.answers.column_layouts import AnswerLayout, Holds
from ragjury.formats.answers.column_mapping import Translator
from ragjury.formats.files import FileEntry
from ragjury.formats.score_columns import without_summary
from ragjury.formats.sources.document_collection import Documents, holds_documents
from ragjury.formats.tables.headers import Expected, fold
from ragjury.formats.tables.reader import Table, path_of, read_table

_READ_WHOLE = 16 * 2**20
_OF_DOCUMENTS = re.compile(r"collection|corpus|doc|passage|segment|source", re.IGNORECASE)
_ROWS_SEEN = 50
_SAMPLES = 3
_LONGEST_SAMPLE = 300


@dataclass(frozen=True)
class FileSummary:
    """How one file was understood. `kind` names its format."""

    name: str
    kind: str
    rows: int
    holds: Holds = "answers"


@dataclass(frozen=True)
class FileColumns:
    """A file's columns with their first cells, and the column of each field: `guessed`, or as it is read."""

    samples: dict[str, list[str]]
    fields: dict[str, str]
    guessed: bool


@dataclass(frozen=True)
class Described:
    """A file with a mapping of its own, which the user said holds answers, references or topics."""

    table: Table
    holds: Holds
    mapping: Mapping[str, str]


class InputFile:
    """A large collection has no `entries`: it is streamed once it is known which documents are named."""

    def __init__(
        self, table: Table, holds: Holds | None, mapping: Mapping[str, str], notes: list[str]
    ) -> None:
        self._alone = isinstance(table, Described)
        if isinstance(table, Described):
            holds = None if table.holds == "answers" else table.holds
            table, mapping = table.table, table.mapping
        self.table = table
        self._mapping = mapping
        self.entries: list[FileEntry] = []
        path = path_of(table)
        if path and not holds and _is_large(path) and holds_documents(path):
            self.layout = column_layouts.SOURCES
            return
        documents = not holds and path and _OF_DOCUMENTS.search(path.name)
        names = column_layouts.KNOWN | {fold(column) for column in mapping.values() if column}
        pair = (
            ("id", "text") if documents else ("query_id", "reference" if holds == "references" else "query")
        )
        paths = tuple(filter(None, mapping.values()))
        expected = Expected(names, pair, bool(holds), every_sheet=True, paths=paths)
        self.entries = read_table(table, notes, expected)
        if path and self.entries[0].tabular:
            self.entries = without_summary(self.entries, notes)
        self.layout = column_layouts.as_told(self.entries, holds) if holds else self._detect()
        self._drop_remarks(notes)

    @cached_property
    def translator(self) -> Translator:
        return Translator(self.entries, self.layout, self._mapping, self._alone)

    @property
    def is_keyed_by_topic(self) -> bool:
        return self.layout in (column_layouts.MIRAGE_PREDICTIONS, column_layouts.MIRAGE_REFERENCES)

    @property
    def is_bench(self) -> bool:
        return self.layout in (column_layouts.BENCH_PROMPTS, column_layouts.BENCH_OUTPUTS)

    def summary(self, rows: int | None = None) -> FileSummary:
        name = (path_of(self.table) or self.entries[0].path).name
        return FileSummary(name, self.layout.name, rows or len(self.entries), self.layout.holds)

    def _drop_remarks(self, notes: list[str]) -> None:
        if self.layout.holds == "sources" or self.is_bench or not self.entries[0].tabular:
            return
        remarks = {id(entry): entry for entry in self.entries if self.translator.is_remark(entry)}
        if 0 < len(remarks) < len(self.entries):
            first = next(iter(remarks.values()))
            notes.append(
                f"{first.path.name}: rows with neither a query nor an answer, such as {first.unit} "
                f"{first.line}, were skipped: {len(remarks)} in all."
            )
            self.entries = [entry for entry in self.entries if id(entry) not in remarks]
            del self.translator

    def _detect(self) -> AnswerLayout:
        layout = column_layouts.detect(self.entries)
        if layout.holds == "answers" and layout not in (
            column_layouts.UNKNOWN,
            column_layouts.BENCH_OUTPUTS,
            column_layouts.ARES_PASSAGES,
        ):
            return layout
        # Naming the answer's column settles what the file holds.
        if Translator(self.entries, column_layouts.UNKNOWN, self._mapping).mapped.keys() & {
            "answer",
            "answer_path",
        }:
            return replace(column_layouts.UNKNOWN, name="mapped columns")
        return layout


def describe_file(path: Path) -> tuple[FileSummary, FileColumns | None]:
    """Tell what one file holds by its keys, without checking its rows. Only some have columns to choose."""
    given = InputFile(path, None, {}, [])
    if not given.entries:
        documents = Documents(path, (), [])
        for _ in documents:
            pass
        return given.summary(documents.rows), None
    if given.layout.holds != "answers" or given.is_keyed_by_topic or given.is_bench or given.layout.is_run:
        return given.summary(), None
    translator = given.translator
    samples = {
        name: [str(cell)[:_LONGEST_SAMPLE] for cell in cells[:_SAMPLES]]
        for name, cells in cells_of(given.entries[:_ROWS_SEEN], whole=translator.columns.values()).items()
    }
    guessed = given.layout is column_layouts.UNKNOWN
    return given.summary(), FileColumns(
        samples, translator.guessed() if guessed else translator.columns, guessed
    )


def _is_large(path: Path) -> bool:
    try:
        return path.is_file() and path.stat().st_size > _READ_WHOLE
    except OSError:
        return False
