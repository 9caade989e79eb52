"""A scoring run, with what it needs of other workflows: upgrading an old project, and refitting its judge."""

from dataclasses import replace

from ragjury import jobs
from ragjury.annotation.calibration.judge_list import enlist
from ragjury.annotation.calibration.training_leaks import record_training
from ragjury.jobs.usage import RunEstimate, UsageRecord, tell_excerpts
from ragjury.judges.trained.adapted import load_adapted
from ragjury.media.segment_index import SpeechOptions
from ragjury.project import upgrade
from ragjury.records import Cancelled, InputError
from ragjury.scoring import run, split_job
from ragjury.scoring.estimate import estimate_run
from ragjury.scoring.few_shot import remember
from ragjury.scoring.judge_upgrade import ScoreMigration
from ragjury.scoring.project_folder import ProjectFolder
from ragjury.scoring.run_setup import RunSetup
from ragjury.store import Database
from ragjury.training.seen_examples import queries_seen

CANCELLED = (
    "The run was cancelled, so the scores are still the earlier judge's. The new judge's verdicts so far are "
    "kept: score with it again to go on."
)


def score(
    folder: ProjectFolder,
    setup: RunSetup,
    faithfulness: str | None,
    speech: SpeechOptions,
    watch: jobs.Monitor,
    receipt: UsageRecord | None,
) -> tuple[str, ...]:
    """Return the notes for the report. A cancelled run ends here, with what it has judged."""
    database, failure = folder.database, ""
    move = upgrade.needed(database, setup, faithfulness)
    at_stake = upgrade.consented(database, move, faithfulness)
    setup.require_named()
    if setup.examples is not None:
        remember(database, setup.judge, setup.examples)
    moved: tuple[str, ...] = (upgrade.UNFINISHED,) if move else ()
    try:
        watch.will_use(setup.models, lambda: estimate(database, setup, move))
        if seen := queries_seen(setup.judge):
            with database.write() as transaction:
                record_training(transaction, setup.judge.signature, seen)
        left = upgrade.carry_out(database, move, setup.judge_spec, setup.by_spec, watch) if move else 0
        if left is not None:
            moved = upgrade.notes_on(move, at_stake, left) if move else ()
            if setup.refit:
                setup, outcome = _refitted(folder, setup)
                moved += (outcome,)
            elif setup.by_spec:
                with database.write() as transaction:
                    enlist(transaction, setup.judge_spec, setup.judge)
            run.run(database, setup, speech, watch)
        failure = run.failure(database, setup.judge)
    except Cancelled:
        with database.read() as transaction:
            if not move and transaction.setting("judge") not in (None, setup.judge.signature):
                moved = (CANCELLED,)
    notes = (*moved, *setup.judge.notes, *setup.notes, *tell_excerpts(database, setup.judge, receipt))
    if setup.decomposer or setup.decomposer_named:
        splits = split_job.survey(database)
        notes += tuple(split_job.notes_on(splits, setup.decomposer, setup.decomposer_named))
    if receipt:
        receipt.failure, receipt.notes = failure, tuple(dict.fromkeys(receipt.notes + notes))
    return (failure, *notes) if failure else notes


def estimate(database: Database, setup: RunSetup, move: ScoreMigration | None) -> RunEstimate:
    expected = estimate_run(database, setup, move)
    with database.read() as transaction:
        told = upgrade.forewarning(transaction, move) if move else ()
    return replace(expected, notes=told + expected.notes)


def _refitted(folder: ProjectFolder, setup: RunSetup) -> tuple[RunSetup, str]:
    """Adapt the judge that the project has just moved to, and say how that went."""
    from ragjury.training.workflow import Training

    try:
        result = Training(folder).adapt()
    except InputError as error:
        return setup, f"{upgrade.UNADAPTED} {error}"
    if not result.switched:
        return setup, f"{upgrade.UNADAPTED} Adapting it to the same labels did not make it better."
    # The judge underneath has its models loaded already.
    judge = load_adapted(result.judge, lambda _: setup.judge) or setup.judge
    return replace(setup, judge=judge, judge_spec=result.judge), upgrade.REFITTED
