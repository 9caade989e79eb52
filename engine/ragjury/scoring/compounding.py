"""Answers compound checks from stored verdicts on their parts, and asks the judge only the parts it lacks."""

from collections.abc import Iterator, Sequence
from functools import partial

from ragjury.judges import Judge
from ragjury.judges.adapted import AdaptedJudge
from ragjury.judges.compound import COMPOUND, resolve
from ragjury.records import Check, Progress, Verdict, Watcher
from ragjury.scoring.judging import judge_and_save, revise_and_save, side_by_side
from ragjury.scoring.paging import pages
from ragjury.store import Database, checks, labels

STAGE = "Judging citations and whole answers"
_PAGE = 256


def judge_compounds(
    database: Database, judge: Judge, ids: Sequence[str], watch: Watcher
) -> Iterator[list[Verdict]]:
    """Yield each page of verdicts once it is saved. The parts are saved as they are judged."""
    if isinstance(judge, AdaptedJudge):
        # A whole answer has a head of its own, over what the base judge makes of its claims.
        base, kinds = judge.base, _kinds(database, ids)
        whole, ids = (
            [id for id in ids if kinds[id] not in COMPOUND],
            [id for id in ids if kinds[id] in COMPOUND],
        )
        ask = partial(judge_compounds, database, base, watch=watch)
        yield from revise_and_save(database, judge, base, judge.revise, whole, STAGE, watch, ask)
    done = 0

    def answer(parts: list[Check]) -> list[Verdict]:
        asked = [part.id for part in side_by_side(parts)]
        with database.read() as transaction:
            todo = checks.unanswered(transaction, judge.signature, asked)
            found = checks.verdicts(transaction, judge.signature, asked)
        if todo:
            with database.write() as transaction:
                checks.save(transaction, parts)
            for batch in judge_and_save(database, judge, todo, STAGE, lambda _: report()):
                found.update((verdict.check_id, verdict) for verdict in batch)
        return list(found.values())

    def report() -> None:
        watch(Progress(STAGE, done, len(ids)))

    for page in pages(ids, _PAGE):
        report()
        with database.read() as transaction:
            loaded = checks.load(transaction, page)
        verdicts = resolve([loaded[id] for id in page], answer)
        with database.write() as transaction:
            checks.add_verdicts(transaction, judge.signature, verdicts)
        done += len(page)
        yield verdicts


def _kinds(database: Database, ids: Sequence[str]) -> dict[str, str]:
    with database.read() as transaction:
        return {id: subject.kind for id, subject in labels.subjects(transaction, ids).items()}
