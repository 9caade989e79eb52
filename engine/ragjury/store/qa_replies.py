"""Runs on multiple-choice questions, their replies, and the snippets that they were shown."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from ragjury.records.choices import Attempt, ChosenOption, GradedAttempt, Key, Setup
from ragjury.records.snippets import Snippet
from ragjury.store.database import Transaction
from ragjury.store.qa_questions import AMONG_KEYS

_COLUMNS = "letter, fault, failure, retrieved, gold_position, prompt, body"


def runs(transaction: Transaction) -> dict[str, tuple[Setup, str]]:
    """Each run's setup and signature, oldest first."""
    rows = transaction.rows("SELECT name, setup, signature FROM choice_runs ORDER BY place")
    return {name: (Setup(**json.loads(setup)), signature) for name, setup, signature in rows}


def add_run(transaction: Transaction, setup: Setup, signature: str) -> None:
    transaction.rows(
        """INSERT OR IGNORE INTO choice_runs
           SELECT $name, coalesce(max(place), 0) + 1, $setup, $signature FROM choice_runs""",
        name=setup.name,
        setup=json.dumps(asdict(setup)),
        signature=signature,
    )


def clear_run(transaction: Transaction, name: str, signature: str) -> None:
    """Drop a run's replies, to make room for those of this signature."""
    transaction.rows("DELETE FROM attempts WHERE run = $name", name=name)
    transaction.rows("UPDATE choice_runs SET signature = $new WHERE name = $name", name=name, new=signature)


def remove_run(transaction: Transaction, name: str) -> None:
    transaction.rows("DELETE FROM attempts WHERE run = $name", name=name)
    transaction.rows("DELETE FROM choice_runs WHERE name = $name", name=name)


def save(
    transaction: Transaction, run: str, attempts: Mapping[Key, Attempt], shown: Iterable[Snippet] = ()
) -> None:
    """A question that has a reply keeps it: another process may have stored one meanwhile."""
    own: dict[str, Any] = {"run": run, "keys": list(attempts)}
    transaction.rows(f"DELETE FROM attempts WHERE run = $run AND failure IS NOT NULL AND {AMONG_KEYS}", **own)
    held = set(
        transaction.rows(f"SELECT set_name, id FROM attempts WHERE run = $run AND {AMONG_KEYS}", **own)
    )
    transaction.insert("attempts", (_pack(run, key, one) for key, one in attempts.items() if key not in held))
    transaction.insert("snippets", ({"key": s.key, "body": json.dumps(asdict(s))} for s in shown), "key")


def set_gold_positions(transaction: Transaction, run: str, positions: Mapping[Key, int | None]) -> None:
    for position in set(positions.values()):
        keys = [key for key, own in positions.items() if own == position]
        sql = f"UPDATE attempts SET gold_position = $at WHERE run = $run AND {AMONG_KEYS}"
        transaction.rows(sql, at=position, run=run, keys=keys)


def marks(transaction: Transaction) -> dict[str, dict[Key, GradedAttempt]]:
    """Of every run, oldest first."""
    found: dict[str, dict[Key, GradedAttempt]] = {name: {} for name in runs(transaction)}
    for run, name, id, failed, letter, fault, *rest in transaction.rows(
        """SELECT run, set_name, id, failure IS NOT NULL, letter, fault, fitted, retrieved, gold_position,
           asked_again FROM attempts"""
    ):
        found.setdefault(run, {})[name, id] = GradedAttempt(
            None if failed else ChosenOption(letter, fault), *rest
        )
    return found


def load(transaction: Transaction, run: str, keys: Iterable[Key] | None = None) -> dict[Key, Attempt]:
    where, parameters = ("", {}) if keys is None else (f"AND {AMONG_KEYS}", {"keys": list(keys)})
    rows = transaction.rows(
        f"SELECT set_name, id, {_COLUMNS} FROM attempts WHERE run = $run {where}", run=run, **parameters
    )
    return {(name, id): _unpack(*rest) for name, id, *rest in rows}


def by_prompt(transaction: Transaction, keys: Iterable[Key]) -> dict[str, Attempt]:
    """The replies of every run to these questions."""
    rows = transaction.rows(
        f"SELECT {_COLUMNS} FROM attempts WHERE prompt IS NOT NULL AND failure IS NULL AND {AMONG_KEYS}",
        keys=list(keys),
    )
    return {row[-2]: _unpack(*row) for row in rows}


def snippets(transaction: Transaction, keys: Iterable[str]) -> dict[str, Snippet]:
    rows = transaction.rows(
        "SELECT key, body FROM snippets WHERE key IN (SELECT unnest($keys::JSON::VARCHAR[]))", keys=set(keys)
    )
    return {key: Snippet(**json.loads(body)) for key, body in rows}


def _pack(run: str, key: Key, attempt: Attempt) -> dict[str, object]:
    body = {name: getattr(attempt, name) for name in ("reply", "second", "snippets", "steps")}
    return {
        "run": run,
        "set_name": key[0],
        "id": key[1],
        "letter": attempt.choice.letter,
        "fault": attempt.choice.fault,
        "failure": attempt.failure,
        "fitted": len(attempt.snippets),
        "retrieved": attempt.retrieved,
        "gold_position": attempt.gold_position,
        "asked_again": attempt.second is not None,
        "prompt": attempt.prompt,
        "body": json.dumps(body),
    }


def _unpack(*row: Any) -> Attempt:
    letter, fault, failure, retrieved, gold_position, prompt, text = row
    body = json.loads(text)
    return Attempt(
        reply=body["reply"],
        choice=ChosenOption(letter, fault),
        failure=failure,
        second=body["second"],
        snippets=tuple(body["snippets"]),
        retrieved=retrieved,
        gold_position=gold_position,
        steps=tuple((query, answer) for query, answer in body["steps"]),
        prompt=prompt,
    )
