"""The checks and tokens that a scoring run would take."""

from ragjury.jobs.usage import RunEstimate, caveats, destinations
from ragjury.judges import Usage
from ragjury.metrics import parts_of
from ragjury.metrics.ragas import FAITHFULNESS
from ragjury.scoring import resplit, split_job
from ragjury.scoring.estimate import Foresight
from ragjury.scoring.judge_upgrade import Move
from ragjury.scoring.run_setup import RunSetup, with_metrics
from ragjury.store import Database, plans


def estimate_run(database: Database, setup: RunSetup, move: Move | None) -> RunEstimate:
    rule = move.rule if move else None
    metrics = with_metrics(setup.metrics, {FAITHFULNESS.name} if rule else set())
    if setup.rederive:
        with database.read() as transaction:
            metrics = with_metrics(metrics, {name for _, name in plans.settled(transaction)})
    ahead = Foresight(database, setup.judge)
    with database.read() as transaction:
        plain, compound = move.owed(transaction) if move else ([], [])
    ahead.add_stored(plain + compound)
    ahead.add_run(parts_of(metrics), setup.rederive, rule)
    splits = split_job.survey(database, setup.rederive)
    texts = splits.texts() if setup.decomposer else []
    frozen, notes = splits.frozen(setup.decomposer), setup.notes + caveats([setup.judge])
    if setup.rederive:
        notes += (resplit.forewarning(database, setup.decomposer is None),)
    if texts:
        notes += ("The checks are counted on the rules' claims. The LLM may make more or fewer.",)
    if frozen and setup.decomposer:
        notes += (f"The LLM will not split the {frozen} answers and references that have claims.",)
    return RunEstimate(
        checks=ahead.checks,
        usage=ahead.usage + (setup.decomposer.estimate(texts) if setup.decomposer else Usage()),
        endpoints=destinations(setup.models),
        texts=len(texts),
        frozen=frozen,
        notes=notes,
    )
