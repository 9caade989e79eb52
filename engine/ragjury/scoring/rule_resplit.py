"""Splitting anew with the rules: what it would change, and the verdicts that it needs before it does."""

from collections import Counter
from collections.abc import Sequence

from ragjury.judges import Judge
from ragjury.metrics import Metric
from ragjury.records import Check, ModelError, Verdict, Watcher
from ragjury.records.batches import ANSWERS, pages
from ragjury.records.wording import count
from ragjury.scoring.claim_carry_over import forget_claims, upcoming
from ragjury.scoring.decompositions import drafts
from ragjury.scoring.judge_job import ask_stored
from ragjury.scoring.term_builder import TermBuilder
from ragjury.store import Database, answers, checks, derivations, labels

_STAGE = "Judging the new claims"
# When so many fail and none succeeds, the fault is the judge's, not the checks'.
_OUTAGE = 4


def split_anew(database: Database, judge: Judge, parts: Sequence[Metric], watch: Watcher) -> None:
    """Judge the checks that the new claims will ask, and only then drop the old ones. Raise if it fails."""
    statuses: Counter[str] = Counter()

    def ask(rater: Judge, asked: Sequence[Check]) -> list[Verdict]:
        with database.read() as transaction:
            new = set(checks.unanswered(transaction, rater.signature, [check.id for check in asked]))
        verdicts = ask_stored(database, rater, asked, _STAGE, watch)
        statuses.update(verdict.status for verdict in verdicts if verdict.check_id in new)
        return verdicts

    builder = TermBuilder(database, judge, ask, lambda _: None, preview=True, anew=True)
    # Nuggets are written only for claims that are stored.
    for asked in builder.checks([part for part in parts if part.over != "nuggets"]):
        ask(judge, asked)
    failed, signature = statuses["failed"], judge.signature
    with database.read() as transaction:
        proven = failed < _OUTAGE and checks.count_answered(transaction, signature)
        if failed and not (statuses["ok"] or proven):
            raise ModelError(
                "The judge failed on every check of the new claims, so the claims and scores stay as they "
                f"were. {checks.last_failure(transaction, signature)}".strip()
            )
    with database.write() as transaction:
        forget_claims(transaction)


def forewarning(database: Database, by_rules: bool) -> str:
    """What splitting anew takes away. What an LLM will make cannot be told beforehand."""
    with database.read() as transaction:
        labelled = [label.subject.claim for label in labels.current(transaction)]
        ids = [heading.id for heading in answers.headings(transaction)] if labelled else []
    gone: set[str] = set()
    for page in pages(ids, ANSWERS):
        with database.read() as transaction:
            texts = drafts(list(answers.load(transaction, page).values()))
            then = upcoming(transaction, texts, anew=True) if by_rules else {}
            for key, account in derivations.accounts(transaction, texts).items():
                staying = {claim.text for claim in then[key].claims} if by_rules else set()
                gone |= {claim.text for claim in account.claims} - staying
    said = "The stored claims give way to new ones, except in sentences that a person edited."
    if at_stake := sum(claim in gone for claim in labelled):
        will = "change" if by_rules else "may change"
        said += f" Claims with {count(at_stake, 'label')} {will}, and those labels then stop counting."
    return said
