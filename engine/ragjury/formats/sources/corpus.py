"""A corpus: tables with a column of text, and files of text or media, alone or in folders."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ragjury.formats.answers import column_layouts
from ragjury.formats.answers.import_notes import quoted
from ragjury.formats.answers.native_rows import SourceRow
from ragjury.formats.files import FileEntry, ending
from ragjury.formats.sources.captions import sidecars
from ragjury.formats.sources.source_loader import Library
from ragjury.formats.tables.headers import Expected, fold
from ragjury.formats.tables.reader import ENDINGS, Table, path_of, stream_table
from ragjury.formats.tables.safe_csv import unguard
from ragjury.media.files import kind_of
from ragjury.records import InputError, Source
from ragjury.records.remedies import Remedy

# Folded names, the likeliest first.
_TEXTS = (*column_layouts.SOURCE_TEXTS, "context")
_DOCUMENTS = ("pmid", "documentid", "docid", "documentindex", "docno", "videoid", "url", "wikipediaid")
_EXPECTED = Expected(frozenset({*_TEXTS, *_DOCUMENTS, *column_layouts.SOURCE_IDS}), every_sheet=True)
# MedRAG numbers the chunks of a book or an article after its name.
_CHUNK_NUMBER = re.compile(r"_\d+$")


@dataclass(frozen=True, slots=True)
class CorpusRow:
    """A row's text, and its filled `cells` by their folded names. `place` says where it stands."""

    text: str
    cells: dict[str, object]
    place: str

    @property
    def document_id(self) -> str:
        """What a column such as PMID says, if there is one."""
        key = self._naming
        return str(self.cells[key]).strip().removesuffix(".0") if key else ""

    @property
    def document(self) -> str:
        """A name for its document, which other rows of that document share."""
        if self._naming:
            return f"{self._naming} {self.document_id}"
        if {"id", "content", "contents"} <= self.cells.keys():
            return _CHUNK_NUMBER.sub("", str(self.cells["id"]))
        return str(self.cells.get("title", "")).strip() or self.place

    @property
    def _naming(self) -> str | None:
        return next((key for key in _DOCUMENTS if key in self.cells), None)


def read_corpus(corpus: Table, notes: list[str], column: str | None = None) -> Iterator[Source]:
    """Yield each row or file as a source whose id names its document. Media are not indexed yet.

    In a folder, a file that cannot be read is noted and passed over.
    """
    path = path_of(corpus)
    if path is None:
        yield from _rows(corpus, "table", notes, column)
    elif not os.path.isdir(path):  # noqa: PTH112
        yield from _file(SourceRow(path=path.name), path.parent, notes, column)
    else:
        for row in listing(path):
            try:
                yield from list(_file(row, path, notes, column))
            except InputError as error:
                notes.append(f"Left out: {error}")


def listing(folder: Path) -> list[SourceRow]:
    """Subtitles or a transcript beside a recording are its words, and no document of their own."""
    names = sorted(file.relative_to(folder) for file in folder.rglob("*") if file.is_file())
    rows = {n: SourceRow(path=n.as_posix()) for n in names if not any(p.startswith(".") for p in n.parts)}
    for name in [name for name in rows if kind_of(name.name) in ("audio", "video")]:
        beside = [file.relative_to(folder) for file in sidecars(folder / name)]
        if not beside and name.with_suffix(".txt") in names:
            beside = [name.with_suffix(".txt")]
            rows[name].transcript = beside[0].as_posix()
        for file in beside:
            rows.pop(file, None)
    return list(rows.values())


def _file(row: SourceRow, folder: Path, notes: list[str], column: str | None) -> Iterator[Source]:
    name = row.path or ""
    if ending(folder / name) in ENDINGS:
        yield from _rows(folder / name, name, notes, column)
        return
    yield read_document(row, folder, notes)


def read_document(row: SourceRow, folder: Path, notes: list[str]) -> Source:
    source = Library(None, notes, confined=False).resolve(row, row.path or "", folder)
    if source.problem:
        raise InputError(f"{folder / source.id}: {source.problem}.")
    return source


def _rows(table: Table, name: str, notes: list[str], column: str | None) -> Iterator[Source]:
    advice = f"Name the one that holds the passages {Remedy.WITH_COLUMN}."
    return (
        Source.from_text(row.document, row.text) for row in corpus_rows(table, name, notes, column, advice)
    )


def corpus_rows(
    table: Table, name: str, notes: list[str], column: str | None, advice: str
) -> Iterator[CorpusRow]:
    """`advice` tells what to do about a table with no column of text."""
    texts = (fold(column),) if column else _TEXTS
    expected = Expected(_EXPECTED.names | set(texts), every_sheet=True)
    for number, entry in enumerate(stream_table(table, notes, expected), 1):
        row = {fold(key): cell for key, cell in entry.value.items()}
        if number == 1 and not row.keys() & set(texts):
            wanted = f'"{column}"' if column else '"text", "content" or "Document"'
            raise entry.error(f"there is no column {wanted}. The columns are {quoted(entry.value)}. {advice}")
        cells = {key: cell for key, cell in row.items() if cell is not None and str(cell).strip()}
        if key := next((key for key in texts if key in cells), None):
            yield CorpusRow(_text(entry, key, cells[key]), cells, f"{name}, row {number}")


def _text(entry: FileEntry, key: str, cell: object) -> str:
    if isinstance(cell, list | dict):
        raise entry.error(f'"{key}" holds a list or an object. Give each row one text there.')
    text = str(cell).encode(errors="replace").decode()
    return unguard(text) if entry.tabular else text
