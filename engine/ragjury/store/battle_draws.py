"""The battles that arena sessions may draw, and the chances of those that they drew."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ragjury.records import Session
from ragjury.store.database import Transaction
from ragjury.store.labels import CURRENT

# The battles of the session's systems that need a person, have no vote, and wait in no queue.
_POOL = f"""(
    SELECT check_id, one.system AS first, other.system AS second FROM battles
    JOIN answers AS one ON one.id = battles.first JOIN answers AS other ON other.id = battles.second
    WHERE NOT identical
        AND ($everyone OR list_has_all($systems::JSON::VARCHAR[], [one.system, other.system]))
        AND check_id NOT IN (SELECT check_id FROM {CURRENT} WHERE origin NOT IN ('inspect', 'ruling'))
        AND check_id NOT IN (
            SELECT check_id FROM tasks JOIN sessions ON sessions.id = session WHERE open OR session = $id)
)"""


class Pick(NamedTuple):
    """A battle's `chance` of being drawn next, when it was one in a `pool` of so many."""

    chance: float
    pool: int


def pool(transaction: Transaction, session: Session) -> dict[tuple[str, str], list[str]]:
    """By pair of systems. Systems that gave the same answers share a battle, which is then listed twice."""
    rows = transaction.rows(
        f"""SELECT least(first, second), greatest(first, second), list(check_id ORDER BY check_id)
            FROM {_POOL} GROUP BY ALL ORDER BY 1, 2""",
        **_parameters(session),
    )
    return {(one, other): ids for one, other, ids in rows}


def pool_size(transaction: Transaction, session: Session) -> int:
    ((size,),) = transaction.rows(f"SELECT count(DISTINCT check_id) FROM {_POOL}", **_parameters(session))
    return int(size)


def save(transaction: Transaction, picks: Mapping[str, Pick]) -> None:
    """A battle that a closed session left without a vote can be drawn again, and gets its new chance."""
    transaction.rows(
        "DELETE FROM picks WHERE check_id IN (SELECT unnest($ids::JSON::VARCHAR[]))", ids=list(picks)
    )
    transaction.insert("picks", ({"check_id": id, **pick._asdict()} for id, pick in picks.items()))


def load(transaction: Transaction) -> dict[str, Pick]:
    return {id: Pick(*rest) for id, *rest in transaction.rows("SELECT check_id, chance, pool FROM picks")}


def fighters(transaction: Transaction, check_ids: Iterable[str]) -> dict[str, dict[str, list[str]]]:
    """For each battle, the systems that gave its `first` answer and those that gave its `second`."""
    rows = transaction.rows(
        """SELECT check_id, list_sort(list(DISTINCT one.system)), list_sort(list(DISTINCT other.system))
           FROM battles JOIN answers AS one ON one.id = first JOIN answers AS other ON other.id = second
           WHERE check_id IN (SELECT unnest($ids::JSON::VARCHAR[])) GROUP BY check_id""",
        ids=set(check_ids),
    )
    return {id: {"first": first, "second": second} for id, first, second in rows}


def answers_stamp(transaction: Transaction) -> str:
    """It changes whenever an answer comes, goes or moves to another query."""
    ((count, hashed),) = transaction.rows("SELECT count(*), bit_xor(hash(id, query_id)) FROM answers")
    return f"{count} {hashed}"


def _parameters(session: Session) -> dict[str, object]:
    return {"id": session.id, "everyone": not session.systems, "systems": session.systems}
