"""Live systems, their runs, and how asking each question went."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from ragjury.records.runs import Call, Run
from ragjury.store.database import Transaction
from ragjury.store.labels import CURRENT


class Version(NamedTuple):
    """As much of a run as outlasts its removal."""

    system: str
    family: str
    number: int
    started: str
    signature: str


_VERSION = ", ".join(Version._fields)


def definitions(transaction: Transaction) -> dict[str, dict[str, Any]]:
    rows = transaction.rows("SELECT name, definition FROM live_systems ORDER BY name")
    return {name: json.loads(definition) for name, definition in rows}


def define(transaction: Transaction, name: str, definition: Mapping[str, Any] | None) -> None:
    """None forgets it. Its runs stay."""
    if definition is None:
        transaction.rows("DELETE FROM live_systems WHERE name = $name", name=name)
    else:
        sql = "INSERT OR REPLACE INTO live_systems VALUES ($name, $definition)"
        transaction.rows(sql, name=name, definition=json.dumps(definition))


def listing(transaction: Transaction, family: str | None = None) -> list[Run]:
    """Oldest first."""
    rows = transaction.rows(
        """SELECT system, family, number, started, description, signature, note, size,
               count(query_id) - count(fault), count(fault)
           FROM runs LEFT JOIN calls USING (system) WHERE $family::VARCHAR IS NULL OR family = $family
           GROUP BY ALL ORDER BY started, number""",
        family=family,
    )
    return [Run(*row) for row in rows]


def versions(transaction: Transaction) -> list[Version]:
    """Every run that there has been, oldest first."""
    rows = transaction.rows(
        f"SELECT {_VERSION} FROM runs UNION ALL SELECT {_VERSION} FROM removed_runs ORDER BY started, number"
    )
    return [Version(*row) for row in rows]


def add(transaction: Transaction, run: Run, questions: Sequence[Mapping[str, Any]]) -> None:
    row = {key: value for key, value in asdict(run).items() if key not in ("answered", "failed")}
    transaction.insert(
        "runs", [row | {"size": run.questions, "paths": "{}", "questions": json.dumps(questions)}]
    )


def remove(transaction: Transaction, system: str) -> None:
    transaction.rows(f"INSERT INTO removed_runs SELECT {_VERSION} FROM runs WHERE system = $s", s=system)
    for table in ("runs", "calls"):
        transaction.rows(f"DELETE FROM {table} WHERE system = $system", system=system)


def questions(transaction: Transaction, system: str) -> list[dict[str, Any]]:
    return list(json.loads(transaction.rows("SELECT questions FROM runs WHERE system = $s", s=system)[0][0]))


def paths(transaction: Transaction, system: str) -> dict[str, str]:
    return dict(json.loads(transaction.rows("SELECT paths FROM runs WHERE system = $s", s=system)[0][0]))


def set_paths(transaction: Transaction, system: str, found: Mapping[str, str]) -> None:
    sql = "UPDATE runs SET paths = $paths WHERE system = $system AND paths <> $paths"
    transaction.rows(sql, system=system, paths=json.dumps(found))


def calls(transaction: Transaction, system: str) -> list[Call]:
    rows = transaction.rows(
        """SELECT query_id, seconds, tries, input_tokens, output_tokens, fault, error FROM calls
           WHERE system = $system ORDER BY rowid""",
        system=system,
    )
    return [Call(*row) for row in rows]


def save_calls(transaction: Transaction, system: str, new: Sequence[Call]) -> None:
    transaction.rows(
        "DELETE FROM calls WHERE system = $system AND query_id IN (SELECT unnest($ids::JSON::VARCHAR[]))",
        system=system,
        ids=[call.query_id for call in new],
    )
    transaction.insert("calls", ({"system": system} | asdict(call) for call in new))


def labelled(transaction: Transaction) -> dict[str, int]:
    """For each run, how many of its checks people have labelled, in whichever run they met them."""
    return dict(
        transaction.rows(
            f"""SELECT system, count(DISTINCT check_id) FROM terms JOIN answers ON answers.id = answer
                JOIN runs USING (system) WHERE check_id IN (SELECT check_id FROM {CURRENT}) GROUP BY system"""
        )
    )
