"""Which answers meet in which battle. The battle itself is a check."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ragjury.records import Battle
from ragjury.store import answer_pairs, answers, checks
from ragjury.store.database import Transaction


class Pairing(NamedTuple):
    """A battle without its texts. Systems that gave the same answers share a `check_id`."""

    check_id: str
    query_id: str
    first: str
    second: str
    identical: bool
    language: str


def add(
    transaction: Transaction, new: Sequence[tuple[Battle, int, int]], languages: Mapping[int, str]
) -> None:
    """Store battles, each with the ids of its first and second answer. `languages` is by answer."""
    checks.save(transaction, [battle.check for battle, _, _ in new])
    rows = (
        {
            "check_id": battle.id,
            "first": first,
            "second": second,
            "identical": battle.identical,
            "language": languages[first],
        }
        for battle, first, second in new
    )
    transaction.insert("battles", rows)


def met(transaction: Transaction) -> set[tuple[int, int]]:
    """The pairs of answers that have a battle, the lower id first."""
    return set(transaction.rows("SELECT least(first, second), greatest(first, second) FROM battles"))


def pairings(transaction: Transaction, between: Sequence[str] = ()) -> list[Pairing]:
    """All the battles, or those `between` some systems. Answers to different questions fight none."""
    paired = answer_pairs.load(transaction)
    rows = transaction.rows(
        """SELECT first, one.query_id, second, other.query_id,
               check_id, one.system, other.system, identical, language FROM battles
           JOIN answers AS one ON one.id = first JOIN answers AS other ON other.id = second
           WHERE $all OR list_has_all($systems::JSON::VARCHAR[], [one.system, other.system])
           ORDER BY one.query_id, first, second""",
        all=not between,
        systems=list(between),
    )
    return [
        Pairing(check_id, query, *rest)
        for first, own, second, theirs, check_id, *rest in rows
        if (query := paired.get(first, own)) == paired.get(second, theirs)
    ]


def load(transaction: Transaction, check_ids: Iterable[str]) -> dict[str, Battle]:
    """Each battle as the first pair of answers that fights it."""
    rows = transaction.rows(
        """SELECT DISTINCT ON (check_id) check_id, first, second FROM battles
           WHERE check_id IN (SELECT unnest($ids::JSON::VARCHAR[])) ORDER BY check_id, first, second""",
        ids=set(check_ids),
    )
    sides = answers.load(transaction, {id for row in rows for id in row[1:]})
    return {id: Battle(id, sides[first], sides[second]) for id, first, second in rows}


def texts(transaction: Transaction, systems: Sequence[str] = ()) -> dict[tuple[str, str], str]:
    """The texts of these systems' answers, or of all, by query id and system."""
    rows = transaction.rows(
        """SELECT id, query_id, system, body->>'text' FROM answers
           WHERE $all OR system IN (SELECT unnest($systems::JSON::VARCHAR[]))""",
        all=not systems,
        systems=list(systems),
    )
    paired = answer_pairs.load(transaction)
    return {(paired.get(id, query_id), system): text for id, query_id, system, text in rows}


def queries(transaction: Transaction) -> dict[str, tuple[str, str]]:
    """The text and the group of each query, by id."""
    rows = transaction.rows(
        """SELECT coalesce(pair[2], query_id) AS name, max(query), coalesce(min(cluster), '') FROM answers
           LEFT JOIN (SELECT unnest($pairs::JSON::VARCHAR[][]) AS pair) ON id = pair[1]::BIGINT
           GROUP BY name ORDER BY name""",
        pairs=[(str(id), name) for id, name in answer_pairs.load(transaction).items()],
    )
    return {query_id: (query, group) for query_id, query, group in rows}


def reasons(transaction: Transaction, rater: str, wanted: Iterable[Pairing]) -> dict[str, str]:
    """What a judge said of each of these battles."""
    rows = transaction.rows(
        f"""SELECT check_id, detail FROM {checks.LATEST_VERDICTS}
            WHERE check_id IN (SELECT unnest($ids::JSON::VARCHAR[]))""",
        rater=rater,
        ids={pairing.check_id for pairing in wanted},
    )
    return dict(rows)
