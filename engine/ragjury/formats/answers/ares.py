"""ARES's tables: a query, a passage and an answer on each row, with a label for each criterion.

Repeated rows that label one check differently are each a vote. A synthetic file's labels are a model's, and
never count as people's.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ragjury.formats.answers.import_notes import quoted
from ragjury.formats.files import FileEntry
from ragjury.formats.tables.headers import Expected, fold
from ragjury.formats.tables.reader import Table, read_table
from ragjury.formats.tables.safe_csv import unguard
from ragjury.records import CRITERIA, Answer, Criterion, InputError, Triple

# Folded names. A synthetic file has the second of each.
_QUERY = ("query", "syntheticquery", "question")
_PASSAGE = ("document", "passage")
_ANSWER = ("answer", "generatedanswer")
_CONTRADICTION = ("contradictoryanswer",)
_DOCUMENT = ("documentindex",)
_LABELS: dict[str, Criterion] = {fold(f"{criterion}_label"): criterion for criterion in CRITERIA}
_NAMES = frozenset((*_QUERY, *_PASSAGE, *_ANSWER, *_CONTRADICTION, *_DOCUMENT, *_LABELS))

_SYNTHETIC = (_QUERY[1], _ANSWER[1])
_MARK = "model-labelled"
_VALUES = {"1": True, "yes": True, "true": True, "0": False, "no": False, "false": False}
_BLANKS = ("", "nan", "none", "null", "n/a")


@dataclass(frozen=True)
class Rated:
    """A row that people labelled. `system` is empty where the file does not say."""

    entry: FileEntry
    query: str
    passage: str
    answer: str
    labels: Mapping[Criterion, bool]
    system: str = ""

    @classmethod
    def of(cls, entry: FileEntry, answer: Answer, labels: Mapping[Criterion, bool]) -> "Rated":
        passage = "\n".join(source.text or source.digest for source in answer.sources or ())
        return cls(entry, answer.query, passage, answer.text, labels, answer.system)


def read_triples(path: Table, notes: list[str] | None = None) -> list[Triple]:
    """Read an evaluation, human, few-shot or synthetic file, or such rows in memory.

    A row's `Contradictory_Answer` follows it as a triple of its own, labelled unfaithful.
    """
    entries = read_table(path, [] if notes is None else notes, Expected(_NAMES))
    _require_columns(entries)
    return [triple for entry in entries for triple in _triples(entry)]


def read_rated(entries: Sequence[FileEntry]) -> list[Rated]:
    """The labelled rows of a table that was given as labels."""
    _require_columns(entries)
    if any(map(_is_model_labelled, entries)):
        raise InputError(
            f"{entries[0].path}: a model gave these labels, so they cannot count as people's. "
            "Label a sample on the Annotate page instead."
        )
    rows = ((entry, next(_triples(entry))) for entry in entries if _labels_of(entry))
    rated = [Rated(entry, own.query, own.passage, own.answer, own.labels) for entry, own in rows]
    if not rated:
        raise InputError(f"{entries[0].path}: no row has a label. Write 1 or 0 in the label columns.")
    return rated


def rated_answers(located: Iterable[tuple[FileEntry, Answer]], notes: list[str]) -> tuple[Rated, ...]:
    """People's labels in the rows that these answers were read from."""
    rated = []
    for entry, answer in located:
        if not has_labels(entry.value):
            continue
        if _is_model_labelled(entry):
            notes.append(f"{entry.path.name}: a model gave its labels, so they do not count as people's.")
        elif labels := _applicable(_labels_of(entry), not answer.retrieval_only):
            rated.append(Rated.of(entry, answer, labels))
    return tuple(rated)


def has_labels(columns: Iterable[str]) -> bool:
    return any(fold(column) in _LABELS for column in columns)


def _is_model_labelled(entry: FileEntry) -> bool:
    """A synthetic file is told by its columns, and our own exports also by a cell in each row."""
    return any(fold(name) in _SYNTHETIC or cell == _MARK for name, cell in entry.value.items())


def _require_columns(entries: Sequence[FileEntry]) -> None:
    columns = dict.fromkeys(name for entry in entries for name in entry.value)
    for title, names in (("Query", _QUERY), ("Document", _PASSAGE)):
        if not any(fold(column) in names for column in columns):
            raise entries[0].error(
                f'there is no column "{title}". The columns are {quoted(columns)}. '
                'ARES\'s files have "Query", "Document" and "Answer".'
            )


def _applicable(labels: Mapping[Criterion, bool], has_answer: bool) -> dict[Criterion, bool]:
    return {name: label for name, label in labels.items() if has_answer or name == "context_relevance"}


def _labels_of(entry: FileEntry) -> dict[Criterion, bool]:
    """A row's labels. A blank cell gives none."""
    labels = {}
    for column, cell in entry.value.items():
        word = str(cell).strip().strip("[]").strip().casefold().removesuffix(".0")
        if fold(column) not in _LABELS or word in _BLANKS:
            continue
        if word not in _VALUES:
            raise entry.error(
                f'"{column}" is {quoted([str(cell)[:40]])}. Write 1 or 0, Yes or No, or leave it blank.'
            )
        labels[_LABELS[fold(column)]] = _VALUES[word]
    return labels


def _triples(entry: FileEntry) -> Iterator[Triple]:
    row = {fold(name): cell for name, cell in entry.value.items()}
    query, passage, answer, contradiction, document = (
        _text(entry, row, names) for names in (_QUERY, _PASSAGE, _ANSWER, _CONTRADICTION, _DOCUMENT)
    )
    for title, text in (("query", query), ("document", passage)):
        if not text:
            raise entry.error(f"the {title} is empty. Write it, or remove the row.")
    labels = _applicable(_labels_of(entry), bool(answer))
    triple = Triple(query, passage, answer, labels, document.removesuffix(".0"))
    yield triple
    if contradiction:
        yield replace(triple, answer=contradiction, labels={"answer_faithfulness": False})


def _text(entry: FileEntry, row: Mapping[str, Any], names: tuple[str, ...]) -> str:
    for name in names:
        cell = row.get(name)
        if isinstance(cell, list | dict):
            raise entry.error(f'"{name}" holds a list or an object. Give each row one text there.')
        if cell is not None and (text := str(cell).strip()):
            return unguard(text) if entry.tabular else text
    return ""
