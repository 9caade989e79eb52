"""Files of documents. They are streamed, and only the documents that answers name are kept."""

from collections.abc import Collection, Iterator
from itertools import chain
from pathlib import Path

from ragjury.formats.answers import column_layouts
from ragjury.formats.answers.import_notes import quoted
from ragjury.formats.files import FileEntry
from ragjury.formats.sources.source_ids import canonical_id
from ragjury.formats.tables.headers import Expected, fold
from ragjury.formats.tables.reader import Table, first_row, stream_table
from ragjury.records import InputError

_CONTENT = (*column_layouts.SOURCE_TEXTS, *column_layouts.SOURCE_PATHS)
_EXPECTED = Expected(
    frozenset({*column_layouts.SOURCE_IDS, *_CONTENT}), ("id", "text"), True, every_sheet=True
)


class Documents:
    """The rows of a collection whose id is among `wanted`, in its canonical form. `rows` counts them all."""

    def __init__(self, table: Table, wanted: Collection[str], notes: list[str]) -> None:
        self.rows = 0
        self._wanted = wanted
        self._entries = stream_table(table, notes, _EXPECTED)

    def __iter__(self) -> Iterator[FileEntry]:
        first = next(self._entries)
        if fault := _fault(first):
            raise fault
        return self._named(first)

    def if_any(self) -> Iterator[FileEntry]:
        """For a file in a folder, which may hold anything else."""
        try:
            first = next(self._entries)
        except InputError:
            return iter(())
        return self._named(first) if column_layouts.detect([first]) is column_layouts.SOURCES else iter(())

    def _named(self, first: FileEntry) -> Iterator[FileEntry]:
        keys: dict[tuple[str, ...], list[str]] = {}
        for entry in chain([first], self._entries):
            self.rows += 1
            names = tuple(entry.value)
            if names not in keys:
                spelled = {fold(name): name for name in names}
                keys = {names: [spelled[name] for name in column_layouts.SOURCE_IDS if name in spelled]}
            id = next(
                (entry.value[key] for key in keys[names] if entry.value[key] not in (None, "")), entry.key
            )
            # Anything but a text or a whole number is for the row's validation to read, or to refuse.
            if type(id) not in (str, int) or canonical_id(str(id).strip()) in self._wanted:
                yield entry


def holds_documents(path: Path) -> bool:
    """Tell from its first row whether a large file is a collection."""
    first = first_row(path, Expected(column_layouts.KNOWN, ("id", "text")))
    return first is not None and column_layouts.detect([first]) is column_layouts.SOURCES


def _fault(first: FileEntry) -> InputError | None:
    keys = set(map(fold, first.value))
    if (first.key or keys.intersection(column_layouts.SOURCE_IDS)) and keys.intersection(_CONTENT):
        return None
    return first.error(
        f'a source needs an "id", and a "text" or a "path". The columns are {quoted(first.value)}. '
        "Rename the two that hold those."
    )
