"""Has the judge answer a plan's checks, once each, and ranks the mock systems on its verdicts."""

from collections.abc import Mapping, Sequence

import numpy as np

from ragjury import jobs
from ragjury.judges import Judge
from ragjury.records import Check, Verdict, Watcher
from ragjury.records.wording import count
from ragjury.scoring.judge_job import JudgeJob, ask_stored
from ragjury.store import Database, checks
from ragjury.training.mock_systems.plan import MockPlan
from ragjury.training.mock_systems.results import ORIGINS, MockTest, Supply
from ragjury.training.mock_systems.simulation import CONFIDENCE, JudgedRows, simulate

_STAGE = "Judging the mock systems' checks"


def unjudged(plan: MockPlan, judge: Judge, database: Database | None) -> list[Check]:
    """Checks of one evidence come together, for the judges that remember what they have read."""
    asked = {row.check.id: row.check for row in plan.pool}
    ids = sorted(asked, key=lambda id: [source.digest for source in asked[id].evidence])
    if database is not None:
        with database.read() as transaction:
            ids = checks.unanswered(transaction, judge.signature, ids)
    return [asked[id] for id in ids]


def run(plan: MockPlan, judge: Judge, name: str, database: Database | None, watch: Watcher) -> MockTest:
    """A project keeps the verdicts, so that another run asks only what is new or has failed."""
    found = _verdicts(plan, judge, database, watch)
    answered = {id: verdict for id, verdict in found.items() if verdict.status == "ok"}
    given = [answered.get(row.check.id) for row in plan.pool]
    pool = JudgedRows(
        truth=np.array([row.label for row in plan.pool], dtype=np.float64),
        verdicts=np.array([verdict.supported if verdict else np.nan for verdict in given], dtype=np.float64),
        probabilities=np.array([verdict.probability if verdict else 0.5 for verdict in given]),
    )
    rankings, systems = simulate(pool, plan.labels, plan.seeds, plan.size, watch)
    failures = [verdict for verdict in found.values() if verdict.status != "ok"]
    return MockTest(
        source=plan.source,
        criterion=plan.criterion,
        judge=name,
        signature=judge.signature,
        labels=plan.labels,
        seeds=plan.seeds,
        size=plan.size,
        confidence=CONFIDENCE,
        checks=len(pool),
        failed=len(pool) - len(answered),
        left_out=plan.left_out,
        supplies=_supplies(plan, pool),
        rankings=rankings,
        systems=systems,
        notes=(*_failure_notes(failures), *plan.notes),
    )


def _verdicts(
    plan: MockPlan, judge: Judge, database: Database | None, watch: Watcher
) -> Mapping[str, Verdict]:
    if database is None:
        verdicts = jobs.results(JudgeJob(judge, unjudged(plan, judge, None), _STAGE), watch)
    else:
        verdicts = ask_stored(database, judge, unjudged(plan, judge, None), _STAGE, watch)
    return {verdict.check_id: verdict for verdict in verdicts}


def _supplies(plan: MockPlan, pool: JudgedRows) -> tuple[Supply, ...]:
    supplies = []
    for origin, title in ORIGINS.items():
        own = pool.at(np.flatnonzero([row.origin == origin for row in plan.pool]))
        judged = int(np.isfinite(own.verdicts).sum())
        accuracy = float((own.verdicts == own.truth).sum() / judged) if judged else None
        if len(own):
            supplies.append(Supply(origin, title, len(own), len(own) - judged, accuracy))
    return tuple(supplies)


def _failure_notes(failures: Sequence[Verdict]) -> list[str]:
    if not failures:
        return []
    return [
        f"The judge gave no verdict on {count(len(failures), 'check')}. They stay in their systems and can "
        f"be drawn for labels, but are no part of the judge's own score. {failures[0].detail}".strip()
    ]
