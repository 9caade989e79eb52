"""Reads a benchmark: MIRAGE's `benchmark.json`, or any table of questions."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from ragjury.formats.files import ending, read_text
from ragjury.records import InputError
from ragjury.records.choices import MEAN, Question
from ragjury.records.snippets import document_name


def read_questions(benchmark: Any, notes: list[str]) -> list[Question]:
    """`benchmark` is a path, a DataFrame or a list of dicts."""
    nested = _nested(Path(benchmark), notes) if isinstance(benchmark, str | os.PathLike) else None
    if nested and (plain := _plain(nested)):
        return plain
    from ragjury.formats.qa.question_rows import nested_questions, table_questions

    return nested_questions(Path(benchmark), nested) if nested else table_questions(benchmark, notes)


def _nested(path: Path, notes: list[str]) -> dict[str, dict[str, Any]] | None:
    """The file's content, if it goes from sets to ids to questions.

    Its faults are the table reader's to tell.
    """
    if ending(path) != ".json":
        return None
    with suppress(InputError, ValueError, RecursionError):
        sets = json.loads(read_text(path, notes))
        if isinstance(sets, dict) and all(isinstance(rows, dict) for rows in sets.values()):
            rows = [row for own in sets.values() for row in own.values()]
            return sets if rows and all(isinstance(row, dict) for row in rows) else None
    return None


def _plain(sets: dict[str, dict[str, Any]]) -> list[Question] | None:
    """The questions, if each is spelled exactly as MIRAGE spells it."""
    questions = []
    for name, rows in sets.items():
        for id, row in rows.items():
            text, options, answer, gold = (row.get(key) for key in ("question", "options", "answer", "PMID"))
            sound = (
                name != MEAN
                and isinstance(text, str)
                and isinstance(options, dict)
                and isinstance(answer, str)
                and answer in options
                and len(options) > 1
                and len(row) == (4 if isinstance(gold, list) else 3)
                and "ABCDEFGHIJ".startswith("".join(options))
                and all(isinstance(option, str) and option.strip() for option in options.values())
            )
            if not sound or not text.strip():
                return None
            names = tuple(document_name(str(one)) for one in gold or ())
            questions.append(Question(name, id, text, options, answer, names))
    return questions
