"""Every stored reply as a row that `score_choices` reads."""

import json
from collections.abc import Iterator

from ragjury.records.choices import Attempt
from ragjury.store import Transaction, qa_questions, qa_replies


def reply_lines(transaction: Transaction) -> Iterator[str]:
    keys = [key for own in qa_questions.answers(transaction).values() for key in own]
    for run in qa_replies.runs(transaction):
        own = qa_replies.load(transaction, run)
        shown = qa_replies.snippets(transaction, (key for one in own.values() for key in one.snippets))
        for key in (key for key in keys if key in own):
            row = {"run": run, "set": key[0], "id": key[1]} | _fields(own[key])
            row["snippets"] = [shown[snippet].id for snippet in own[key].snippets]
            yield json.dumps(row, ensure_ascii=False) + "\n"


def _fields(attempt: Attempt) -> dict[str, object]:
    if attempt.failure is not None:
        return {"reply": None, "error": attempt.failure}
    told: dict[str, object] = {"reply": attempt.reply, "choice": attempt.choice.letter}
    if attempt.second:
        told |= {"reply": attempt.second, "first_reply": attempt.reply}
    return told | {
        "retrieved": attempt.retrieved,
        "gold_position": attempt.gold_position,
        "steps": attempt.steps,
    }
