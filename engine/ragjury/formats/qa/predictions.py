"""Reads a model's replies: MIRAGE's folders, an archive of them, or a table."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ragjury.formats.qa.replies import QuestionFinder, Replies
from ragjury.formats.qa.reply_files import ARCHIVES, tree_replies
from ragjury.records import InputError
from ragjury.records.choices import Question
from ragjury.records.wording import count


def read_predictions(predictions: Any, questions: Sequence[Question], notes: list[str]) -> dict[str, Replies]:
    """The replies of each run. `predictions` is a path, a DataFrame or a list of dicts."""
    finder = QuestionFinder(questions)
    path = Path(predictions) if isinstance(predictions, str | os.PathLike) else None
    if path and (os.path.isdir(path) or path.name.lower().endswith(ARCHIVES)):  # noqa: PTH112
        runs = tree_replies(path, finder, notes)
    else:
        from ragjury.formats.qa.reply_rows import table_replies

        runs = table_replies(predictions, finder, notes)
    if not runs:
        example = questions[0]
        raise InputError(
            f"{path or 'The table of replies'}: no reply is to a question of the benchmark. "
            + (f"The first is {finder.strays[0]}. " if finder.strays else "")
            + f"Give files such as {example.set}/cot/MODEL/test_{example.id}.json, or rows such as "
            + json.dumps({"set": example.set, "id": example.id, "reply": "B"})
        )
    if finder.strays:
        strays = count(len(finder.strays), "reply", "replies")
        notes.append(
            f"Left out, as the benchmark has no such question: {strays}, such as {finder.strays[0]}."
        )
    return dict(sorted(runs.items(), key=lambda run: (not run[0].startswith("cot/"), _in_order(run[0]))))


def _in_order(name: str) -> str:
    """rag_8 comes before rag_16."""
    return re.sub(r"\d+", lambda number: number[0].zfill(8), name)
