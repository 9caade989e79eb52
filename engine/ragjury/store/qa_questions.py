"""Multiple-choice questions, and how each retriever did on them."""

import json
from collections.abc import Iterable, Mapping, Sequence

from ragjury.records.choices import Key, Question
from ragjury.store.database import Transaction

AMONG_KEYS = "[set_name, id] IN (SELECT unnest($keys::JSON::VARCHAR[][]))"

# How many of a question's gold documents the corpus holds, and the ranks of those that were found.
Finds = tuple[int, Sequence[int]]


def load(transaction: Transaction, keys: Iterable[Key] | None = None) -> list[Question]:
    where, parameters = ("", {}) if keys is None else (f"WHERE {AMONG_KEYS}", {"keys": list(keys)})
    rows = transaction.rows(
        f"SELECT set_name, id, text, options, answer, gold FROM questions {where} ORDER BY place",
        **parameters,
    )
    return [
        Question(name, id, text, json.loads(options), answer, tuple(json.loads(gold)))
        for name, id, text, options, answer, gold in rows
    ]


def answers(transaction: Transaction) -> dict[str, dict[Key, str]]:
    """For each set, the right letter of each question."""
    found: dict[str, dict[Key, str]] = {}
    for name, id, answer in transaction.rows("SELECT set_name, id, answer FROM questions ORDER BY place"):
        found.setdefault(name, {})[name, id] = answer
    return found


def with_gold(transaction: Transaction) -> set[Key]:
    return {
        (name, id) for name, id in transaction.rows("SELECT set_name, id FROM questions WHERE gold <> '[]'")
    }


def save(transaction: Transaction, questions: Sequence[Question]) -> None:
    """A question that is there already keeps its place."""
    places = {
        (name, id): at for name, id, at in transaction.rows("SELECT set_name, id, place FROM questions")
    }
    transaction.rows(f"DELETE FROM questions WHERE {AMONG_KEYS}", keys=[q.key for q in questions])
    rows = (
        {
            "set_name": question.set,
            "id": question.id,
            "place": places.get(question.key, place),
            "text": question.text,
            "options": json.dumps(question.options),
            "answer": question.answer,
            "gold": json.dumps(question.gold),
        }
        for place, question in enumerate(questions, max(places.values(), default=0) + 1)
    )
    transaction.insert("questions", rows)


def save_finds(transaction: Transaction, corpus: str, retriever: str, finds: Mapping[Key, Finds]) -> None:
    own = {"corpus": corpus, "retriever": retriever}
    transaction.rows(
        f"DELETE FROM retrievals WHERE corpus = $corpus AND retriever = $retriever AND {AMONG_KEYS}",
        keys=list(finds),
        **own,
    )
    rows = (
        own | {"set_name": name, "id": id, "held": held, "ranks": json.dumps(ranks)}
        for (name, id), (held, ranks) in finds.items()
    )
    transaction.insert("retrievals", rows)


def forget_finds(transaction: Transaction, keys: Iterable[Key]) -> None:
    transaction.rows(f"DELETE FROM retrievals WHERE {AMONG_KEYS}", keys=list(keys))


def finds(transaction: Transaction) -> dict[tuple[str, str], dict[Key, Finds]]:
    """By corpus and retriever. A fusion comes after its members."""
    found: dict[tuple[str, str], dict[Key, Finds]] = {}
    for corpus, retriever, name, id, held, ranks in transaction.rows(
        """SELECT corpus, retriever, set_name, id, held, ranks FROM retrievals
           JOIN questions USING (set_name, id)
           ORDER BY corpus, regexp_matches(retriever, '[+]|^rrf-'), retriever, place"""
    ):
        found.setdefault((corpus, retriever), {})[name, id] = held, json.loads(ranks)
    return found
