"""How single terms came out, for the analyses that look below an answer's value."""

from collections.abc import Iterable
from typing import NamedTuple

from ragjury.store import checks
from ragjury.store.database import Transaction

# `holds` is NULL for a term with no verdict.
_TERMS = f"""(
    SELECT answer, metric, claim, check_id, about, CASE
        WHEN reason IN ('missing_source', 'failed') THEN NULL
        WHEN reason IS NOT NULL THEN false
        ELSE supported END AS holds
    FROM terms LEFT JOIN {checks.LATEST_VERDICTS} USING (check_id)
)"""
_CROSSED = f"""(
    SELECT system, answer, claim, one.holds AS first, other.holds AS second
    FROM (FROM {_TERMS} WHERE metric = $first) AS one
    JOIN (FROM {_TERMS} WHERE metric = $second) AS other USING (answer, claim)
    JOIN answers ON answers.id = answer
)"""

Pair = tuple[bool | None, bool | None]


class TermOutcome(NamedTuple):
    """`about` holds its words, unless it is a claim's."""

    answer: int
    metric: str
    claim: int
    check_id: str | None
    holds: bool | None
    about: str


def of_answers(
    transaction: Transaction, rater: str, answers: Iterable[int], metrics: Iterable[str]
) -> list[TermOutcome]:
    rows = transaction.rows(
        f"""SELECT answer, metric, claim, check_id, holds, about FROM {_TERMS}
            WHERE answer IN (SELECT unnest($answers::JSON::BIGINT[]))
                AND metric IN (SELECT unnest($metrics::JSON::VARCHAR[]))
            ORDER BY answer, metric, claim""",
        rater=rater,
        answers=set(answers),
        metrics=set(metrics),
    )
    return [TermOutcome(*row) for row in rows]


def crossed(transaction: Transaction, rater: str, first: str, second: str) -> dict[str, dict[Pair, int]]:
    """For two metrics over the same claims: how many of each system's claims had each pair of outcomes."""
    rows = transaction.rows(
        f"SELECT system, first, second, count(*) FROM {_CROSSED} GROUP BY ALL",
        rater=rater,
        first=first,
        second=second,
    )
    found: dict[str, dict[Pair, int]] = {}
    for system, one, other, count in rows:
        found.setdefault(system, {})[one, other] = count
    return found


def crossed_claims(
    transaction: Transaction, rater: str, first: str, second: str, system: str
) -> list[tuple[int, int, bool | None, bool | None]]:
    """Return (answer, claim, its outcome on `first`, on `second`) for each of a system's claims."""
    return transaction.rows(
        f"SELECT answer, claim, first, second FROM {_CROSSED} WHERE system = $system ORDER BY answer, claim",
        rater=rater,
        first=first,
        second=second,
        system=system,
    )
