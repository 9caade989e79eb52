"""Votes on questions that somebody typed."""

import json
from typing import NamedTuple

from ragjury.store.database import Transaction


class Side(NamedTuple):
    """A live system, what it was at the time, and its answer."""

    family: str
    signature: str
    text: str


class TypedVote(NamedTuple):
    id: str
    created: str
    rater: str
    query: str
    share: float
    both_bad: bool
    sides: tuple[Side, ...]


def add(transaction: Transaction, vote: TypedVote) -> None:
    transaction.insert("typed_votes", [vote._asdict() | {"sides": json.dumps(vote.sides)}], unique="id")


def remove(transaction: Transaction, id: str) -> None:
    transaction.rows("DELETE FROM typed_votes WHERE id = $id", id=id)


def load(transaction: Transaction) -> list[TypedVote]:
    """Oldest first."""
    rows = transaction.rows(
        "SELECT id, created, rater, query, share, both_bad, sides FROM typed_votes ORDER BY created"
    )
    return [TypedVote._make([*row[:-1], tuple(map(Side._make, json.loads(row[-1])))]) for row in rows]
