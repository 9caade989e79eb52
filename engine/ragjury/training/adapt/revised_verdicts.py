"""Gives a judge the verdicts that follow from stored ones, with no model."""

from collections.abc import Mapping
from contextlib import suppress

from ragjury.judges.compound import COMPOUND, resolve
from ragjury.judges.trained.adapted import AdaptedJudge
from ragjury.records import Check, Progress, Verdict, Watcher
from ragjury.records.batches import batches
from ragjury.store import Database, checks

_PAGE = 2048


def revise_stored(database: Database, judge: AdaptedJudge, watch: Watcher) -> tuple[int, int]:
    """Revise all that the base judge has stored. Return how many verdicts turned, and how many wait."""
    base = judge.base.signature
    with database.read() as transaction:
        kinds = checks.kinds_judged(transaction, base)
        # A verdict from before its media were read again must be asked again, whoever holds it.
        due = set(checks.unanswered(transaction, base, list(kinds)))
        todo = set(checks.unanswered(transaction, judge.signature, list(kinds)))
    plain = [id for id, kind in kinds.items() if kind not in COMPOUND]
    turned = 0
    for number, page in enumerate(batches(plain, _PAGE)):
        watch(Progress("Updating the scores", number * _PAGE, len(plain)))
        with database.read() as transaction:
            asked, given = checks.load(transaction, page), checks.verdicts(transaction, base, page)
        current = [v for id, v in given.items() if id not in due or v.status == "failed"]
        revised = judge.revise(list(asked.values()), current)
        turned += sum(old.supported != new.supported for old, new in zip(current, revised, strict=True))
        with database.write() as transaction:
            checks.add_verdicts(transaction, judge.signature, (v for v in revised if v.check_id in todo))
    return turned, resolve_stored(database, judge.signature, base, watch)


def resolve_stored(database: Database, signature: str, other: str, watch: Watcher) -> int:
    """Answer the compound checks that the `other` judge has answered. Return how many lack a part."""
    with database.read() as transaction:
        compound = [id for id, kind in checks.kinds_judged(transaction, other).items() if kind in COMPOUND]
        todo = checks.unanswered(transaction, signature, compound)
        judged = checks.kinds_judged(transaction, signature) if todo else {}
        parts = checks.verdicts(transaction, signature, [id for id in judged if judged[id] == "support"])
    lacking = 0
    for number, page in enumerate(batches(todo, _PAGE)):
        watch(Progress("Updating the scores of citations", number * _PAGE, len(todo)))
        with database.write() as transaction:
            found = [v for c in checks.load(transaction, page).values() if (v := _from_parts(c, parts))]
            checks.add_verdicts(transaction, signature, found)
        lacking += len(page) - len(found)
    return lacking


def _from_parts(check: Check, known: Mapping[str, Verdict]) -> Verdict | None:
    with suppress(KeyError):
        return resolve([check], lambda parts: [known[part.id] for part in parts])[0]
    return None
