"""A scoring run: build the terms that are not built yet, then judge the checks not judged yet."""

from collections.abc import Sequence

from ragjury.jobs.adoption import adopt_judge
from ragjury.judges import Judge
from ragjury.judges.compound import compound_kinds
from ragjury.media.segment_index import SpeechOptions
from ragjury.metrics import ALL_METRICS, F1, METRICS, Metric, parts_of
from ragjury.metrics.bertscore import BERTSCORE
from ragjury.records import Verdict, Watcher
from ragjury.scoring import bertscore_job
from ragjury.scoring.claim_carry_over import forget_claims
from ragjury.scoring.judge_job import judge_stored
from ragjury.scoring.media_job import refresh
from ragjury.scoring.resplit import rehearse
from ragjury.scoring.term_builder import plan
from ragjury.store import Database, Transaction, checks, known_judges, labels, plans


def run(
    database: Database,
    judge: Judge,
    spec: str,
    metrics: Sequence[Metric | F1],
    rederive: bool,
    hearing: SpeechOptions,
    watch: Watcher,
) -> None:
    """Score every answer on the metrics that it allows. `spec` is the name that loads `judge` again."""
    parts = parts_of(metrics)
    with database.read() as transaction:
        labelled = labels.metrics(transaction)
        if rederive:  # That drops every term, so every metric scored before is scored again.
            scored = {name for _, name in plans.settled(transaction)} & METRICS.keys()
            parts = parts_of([*parts, *(METRICS[name] for name in sorted(scored))])
    encoder = bertscore_job.load_encoder(judge) if BERTSCORE in parts else None
    refresh(database, hearing, watch)
    if rederive:
        rehearse(database, judge, parts, watch)
        with database.write() as transaction:
            forget_claims(transaction)
    # Ratings and groundings need their terms too, to find their labels again.
    unjudged = [metric for name, metric in ALL_METRICS.items() if name in labelled and name not in METRICS]
    plan(database, parts_of([*parts, *unjudged]), judge, watch, encoder=encoder)
    _judge(database, judge, spec, parts, watch)


def _judge(database: Database, judge: Judge, spec: str, parts: Sequence[Metric], watch: Watcher) -> None:
    """Reports move to this judge only once it has shown that it works, or has had nothing to judge."""
    kinds = compound_kinds(judge)
    with database.read() as transaction:
        plain = checks.unjudged(transaction, judge.signature, (p.name for p in parts if p.kind not in kinds))
        compound = checks.unjudged(transaction, judge.signature, (p.name for p in parts if p.kind in kinds))
    adopted = failed = False

    def adopt_once_it_works(transaction: Transaction, verdicts: Sequence[Verdict]) -> None:
        nonlocal adopted, failed
        failed = failed or any(verdict.status == "failed" for verdict in verdicts)
        if not adopted and any(verdict.status == "ok" for verdict in verdicts):
            adopt(transaction, judge.signature, spec)
            adopted = True

    judge_stored(database, judge, plain, compound, "Judging claims", watch, adopt_once_it_works)
    if not adopted:
        with database.write() as transaction:
            if not failed or checks.count_answered(transaction, judge.signature):
                adopt(transaction, judge.signature, spec)
            else:  # Its spec is not kept, so the next run forgets it.
                adopt_judge(transaction, "judge", judge.signature, failed)


def adopt(transaction: Transaction, signature: str, spec: str) -> None:
    transaction.set_setting("judge", signature)
    transaction.set_setting("judge_spec", known_judges.portable(transaction.folder, spec))
