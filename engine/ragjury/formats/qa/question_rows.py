"""Questions from the rows of a table, under the column names that the usual data sets have."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from ragjury.formats.answers.import_notes import quoted
from ragjury.formats.files import FileEntry, stem
from ragjury.formats.qa.replies import whole
from ragjury.formats.tables.cell_literals import read_cell
from ragjury.formats.tables.headers import fold
from ragjury.formats.tables.reader import Table, path_of, read_table
from ragjury.formats.tables.safe_csv import unguard
from ragjury.records.choices import MEAN, Question
from ragjury.records.snippets import document_name

# Folded names, the likeliest first.
IDS = ("id", "questionid", "qid", "queryid")
SETS = ("set", "dataset", "benchmark")
_TEXTS = ("question", "query", "stem", "prompt")
_OPTIONS = ("options", "choices")
_ANSWERS = ("answeridx", "answerkey", "answer", "correctanswer", "correct", "cop", "label", "answerindex")
_POSITIONS = ("answeridx", "answerindex", "cop", "label")
_LETTERS = ("answeridx", "answerkey")
_GOLD = ("pmid", "pmids", "gold", "golddocuments", "relevant")
_OPTION_COLUMN = re.compile(r"(?:op|option|choice|answer|ending)?([a-z])|(?:op|option|choice|ending)(\d\d?)")
_LETTER = re.compile(r"\(?([A-Za-z])[).]?")
_LETTERED = re.compile(r"\(?([A-Za-z])[).:]\s+(.*)", re.DOTALL)


@dataclass(frozen=True)
class _Row:
    """An option that was left empty still has its place in `options`. The answer is from `column`."""

    entry: FileEntry
    set: str
    id: str
    text: str
    options: dict[str, str]
    answer: str
    gold: tuple[str, ...]
    column: str


def table_questions(table: Table, notes: list[str]) -> list[Question]:
    """Without such columns, the set is named after the file and the ids count its rows from 1."""
    entries = read_table(table, notes, (*IDS, *_TEXTS, *_OPTIONS, *_ANSWERS))
    name = stem(path) if (path := path_of(table)) else "questions"
    return _questions([_row(entry, name, entry.key or str(n)) for n, entry in enumerate(entries, 1)])


def nested_questions(path: Path, sets: dict[str, dict[str, Any]]) -> list[Question]:
    return _questions(
        [
            _row(FileEntry(path, number, row, unit=f'set "{name}", id "{id}", question'), name, id)
            for name, rows in sets.items()
            for number, (id, row) in enumerate(rows.items(), 1)
        ]
    )


def cells_of(entry: FileEntry) -> dict[str, Any]:
    """A row's filled cells, by their folded names."""
    filled = {fold(key): cell for key, cell in entry.value.items() if cell is not None and str(cell).strip()}
    return {key: unguard(c) if entry.tabular and isinstance(c, str) else c for key, c in filled.items()}


def first_text(cells: dict[str, Any], names: Sequence[str]) -> str:
    return next((_text(cells[name]) for name in names if name in cells), "")


def _row(entry: FileEntry, set_name: str, id: str) -> _Row:
    cells = cells_of(entry)
    columns = f"The columns are {quoted(entry.value)}."
    if not (text := first_text(cells, _TEXTS)):
        raise entry.error(f'there is no "question". {columns}')
    given = _listed(entry, cells, _OPTIONS)
    options = _options(entry, _option_columns(entry, cells) if given is None else given)
    while options and not options[max(options)]:
        del options[max(options)]
    if sum(map(bool, options.values())) < 2:
        raise entry.error(
            f'a question needs two options or more: columns "A", "B", or a list "options". {columns}'
        )
    if not (answer := first_text(cells, _ANSWERS)):
        raise entry.error(f'there is no "answer", with the letter of the right option. {columns}')
    answer = answer if answer in options.values() else whole(answer)
    if (set_name := first_text(cells, SETS) or set_name) == MEAN:
        raise entry.error(f'a set cannot be called "{MEAN}", which names the mean of all sets. Rename it.')
    gold = _listed(entry, cells, _GOLD)
    names = gold if isinstance(gold, list) else re.split(r"[;,|]|(?<=\d) (?=\d+\b)", _text(gold))
    documents = tuple(filter(None, (document_name(whole(_text(name))) for name in names)))
    labels = given.get("label", list(given)) if isinstance(given, dict) else []
    # Options may have labels of their own, such as 1 to 4, and the answer is then one of those.
    if isinstance(labels, list) and answer.isdecimal() and answer in (own := list(map(_text, labels))):
        own = own if "label" in given else sorted(own, key=lambda label: label.zfill(3))
        answer = dict(zip(own, options, strict=False)).get(answer, answer)
    column = next(name for name in _ANSWERS if name in cells)
    return _Row(entry, set_name, first_text(cells, IDS) or id, text, options, answer, documents, column)


def _options(entry: FileEntry, given: Any) -> dict[str, str]:
    if isinstance(given, dict) and isinstance(given.get("text"), list):
        given = given["text"]
    if isinstance(given, dict) and all(_LETTER.fullmatch(str(key).strip()) for key in given):
        lettered = {str(key).strip("(). ").upper(): _text(v) for key, v in given.items()}
        return dict(sorted(lettered.items()))
    if isinstance(given, dict) and all(str(key).isdecimal() for key in given):
        given = [given[key] for key in sorted(given, key=int)]
    if not isinstance(given, list) or len(given) > len(ascii_uppercase):
        raise entry.error('"options" must be a list of at most 26 texts, or an object from letters to texts.')
    texts = [_text(o.get("text", o.get("value", o)) if isinstance(o, dict) else o) for o in given]
    marked = [_LETTERED.fullmatch(text) for text in texts]
    if all(mark and mark[1].upper() == letter for mark, letter in zip(marked, ascii_uppercase, strict=False)):
        texts = [mark[2] for mark in marked if mark]
    return dict(zip(ascii_uppercase, texts, strict=False))


def _option_columns(entry: FileEntry, cells: dict[str, Any]) -> dict[str, Any]:
    named = {fold(key) for key in entry.value}
    letters = ascii_uppercase.lower()
    # A lone column "n" or "x" beside the options is none of them.
    bare = letters[: next((n for n, letter in enumerate(letters) if letter not in named), 26)]
    found = (match for key in named if (match := _OPTION_COLUMN.fullmatch(key)))
    given = {m[1] or str(int(m[2])): cells.get(m[0]) for m in found if len(m[0]) > 1 or m[0] in bare}
    if given and all(map(str.isdecimal, given)):
        return {str(n): given.get(str(n)) for n in range("0" not in given, max(map(int, given)) + 1)}
    return given


def _questions(rows: list[_Row]) -> list[Question]:
    seen: dict[tuple[str, str], _Row] = {}
    for row in rows:
        if (earlier := seen.setdefault((row.set, row.id), row)) is not row:
            place = f"{earlier.entry.unit} {earlier.entry.line}"
            raise row.entry.error(f'the id "{row.id}" is already that of {place}. Give each its own.')
    questions = []
    for row, answer in zip(rows, _answers(rows), strict=True):
        options = {letter: text for letter, text in row.options.items() if text}
        if answer not in options:
            raise row.entry.error(
                f'the answer "{row.answer}" is option {answer}, which is empty. Fill it in.'
            )
        questions.append(Question(row.set, row.id, row.text, options, answer, row.gold))
    return questions


def _answers(rows: list[_Row]) -> list[str]:
    """An answer is a letter or an option's text. Failing that, all of a file's answers are positions."""
    named = _named(rows)
    counts = all(row.answer.isdecimal() and int(row.answer) <= len(row.options) for row in rows)
    if all(named) and not counts:
        return named
    if all(named):
        raise rows[0].entry.error(
            "the answers could be the options' texts, or their positions. Give them as letters."
        )
    unread = rows[named.index("")]
    if not all(row.answer.isdecimal() for row in rows):
        raise unread.entry.error(
            f'the answer "{unread.answer[:80]}" is none of its options. '
            f"Give one of {', '.join(unread.options)}."
        )
    zero = any(int(row.answer) == 0 for row in rows)
    past = next((row for row in rows if int(row.answer) >= len(row.options) + (not zero)), None)
    if past:
        raise past.entry.error(
            f"the answer {past.answer} is past its last option. Give the answers as letters."
        )
    if not zero and all(int(row.answer) < len(row.options) for row in rows):
        raise unread.entry.error(
            "the answers could count the options from 0 or from 1. Give them as letters."
        )
    return [list(row.options)[int(row.answer) - (not zero)] for row in rows]


def _named(rows: list[_Row]) -> list[str]:
    """Where "C" is one option's letter and another's text, the set's other answers show which is meant."""
    readings = [(_by_letter(row), _by_text(row)) for row in rows]
    habits: dict[str, set[bool]] = {row.set: set() for row in rows}
    for row, (letter, text) in zip(rows, readings, strict=True):
        # "A. C" is written to settle its own row, and shows no habit.
        if bool(letter) != bool(text) and not row.answer.startswith(f"{text}. "):
            habits[row.set].add(bool(letter))
    named = []
    for row, (letter, text) in zip(rows, readings, strict=True):
        habit = {True} if row.column in _LETTERS else habits[row.set]
        if letter and text and letter != text and len(habit) != 1:
            raise row.entry.error(
                f'the answer "{row.answer}" is the letter of option {letter}, and the text of option {text}. '
                f'Write "{letter}. {row.options[letter][:80]}" or "{text}. {row.options[text]}", or call a '
                'column of letters "answer_key".'
            )
        named.append(text or letter if habit == {False} else letter or text)
    return named


def _by_letter(row: _Row) -> str:
    letter = _LETTER.fullmatch(row.answer)
    return letter[1].upper() if letter and letter[1].upper() in row.options else ""


def _by_text(row: _Row) -> str:
    if row.answer.isdecimal() and row.column in _POSITIONS:
        return ""
    said = row.answer.casefold()
    same = [key for key, text in row.options.items() if text == row.answer] or [
        key for key, text in row.options.items() if said in (text.casefold(), f"{key}. {text}".casefold())
    ]
    return same[0] if len(same) == 1 else ""


def _listed(entry: FileEntry, cells: dict[str, Any], names: Sequence[str]) -> Any:
    """The first of these cells, or None. A spreadsheet holds a list as its JSON, or as Python prints it."""
    name = next((name for name in names if name in cells), "")
    try:
        return read_cell(cell, listed=True).value if isinstance(cell := cells.get(name), str) else cell
    except ValueError as error:
        raise entry.error(f'"{next(key for key in entry.value if fold(key) == name)}" {error}') from None


def _text(cell: Any) -> str:
    """A whole number stays whole, though pandas makes it a float beside a gap."""
    if cell is None or cell != cell:
        return ""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()
