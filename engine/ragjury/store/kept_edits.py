"""What outlasts the answer or the claims that it came with. The schema says what that is."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from ragjury.store.database import Transaction


def save(transaction: Transaction, bodies: Mapping[str, Any]) -> None:
    drop(transaction, bodies)
    transaction.insert("set_aside", ({"key": key, "body": json.dumps(body)} for key, body in bodies.items()))


def holds_any(transaction: Transaction) -> bool:
    return bool(transaction.rows("SELECT 1 FROM set_aside LIMIT 1"))


def load(transaction: Transaction, keys: Iterable[str]) -> dict[str, Any]:
    """`keys` is not even read if nothing is set aside, as in most projects."""
    if not holds_any(transaction):
        return {}
    rows = transaction.rows(
        "SELECT key, body FROM set_aside WHERE key IN (SELECT unnest($keys::JSON::VARCHAR[]))", keys=set(keys)
    )
    return {key: json.loads(body) for key, body in rows}


def drop(transaction: Transaction, keys: Iterable[str]) -> None:
    if listed := set(keys):
        transaction.rows(
            "DELETE FROM set_aside WHERE key IN (SELECT unnest($keys::JSON::VARCHAR[]))", keys=listed
        )


def drop_all(transaction: Transaction, prefix: str) -> None:
    transaction.rows("DELETE FROM set_aside WHERE starts_with(key, $prefix)", prefix=prefix)
