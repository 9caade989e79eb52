"""Adapts the judge in use to people's labels, and switches the project to it or back."""

import shutil
import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

from ragjury import jobs
from ragjury.annotation.calibration.judge_comparison import compare
from ragjury.annotation.calibration.judge_list import enlist, known
from ragjury.judges import Judge, load_judge
from ragjury.judges.trained.adapted import MARK, AdaptedJudge, read_recipe
from ragjury.records import InputError, ModelError, Progress, StoreError, Watcher
from ragjury.records.remedies import Remedy
from ragjury.records.wording import count
from ragjury.scoring.few_shot import remembered, teach
from ragjury.scoring.project_folder import ProjectFolder
from ragjury.scoring.run import adopt
from ragjury.store import Transaction
from ragjury.training.adapt import files
from ragjury.training.adapt.cross_validation import CONFIDENCE, try_head
from ragjury.training.adapt.labelled_verdicts import KindExamples, gather, problem_with
from ragjury.training.adapt.results import Adaptation, AdaptingState, KindResult
from ragjury.training.adapt.revised_verdicts import resolve_stored, revise_stored

_UNSCORED = "There is no judge to adapt yet. Score the project first."
_OUTDATED = (
    "The judge that gave the project's scores cannot be loaded by its name: it has changed since, or it was "
    "given as an object. Score the project again, then adapt."
)


def adapt(folder: ProjectFolder, watch: Watcher) -> Adaptation:
    began = time.perf_counter()
    with folder.database.read() as transaction:
        spec, shown = _in_use(transaction)
        found = gather(transaction, shown.partition(MARK)[0])
    if problem := problem_with(found) if shown else _UNSCORED:
        raise InputError(problem)
    in_use = _load(folder, spec, shown)
    # With no heads, it stands for a judge that is not adapted.
    earlier = in_use if isinstance(in_use, AdaptedJudge) else AdaptedJudge(in_use, spec, {})
    ready = [labelled for labelled in found if not labelled.counts.problem]
    trials, heads = [], dict(earlier.heads)
    for number, labelled in enumerate(ready):
        watch(Progress("Learning from the labels", number, len(ready)))
        trial, own = try_head(labelled, earlier.heads.get(labelled.counts.kind))
        trials.append(trial)
        if trial.kept:
            heads[labelled.counts.kind] = own
    switched, turned, pending = any(trial.kept for trial in trials), 0, 0
    if switched:
        judge = AdaptedJudge(earlier.base, earlier.base_spec, heads)
        spec, turned, pending = _switch(folder, judge, shown, watch)
    result = Adaptation(
        base=earlier.base_spec,
        judge=spec,
        switched=switched,
        kinds=tuple(trials),
        turned=turned,
        pending=pending,
        confidence=CONFIDENCE,
        seconds=time.perf_counter() - began,
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        notes=(*_notes(found, trials, pending), *([_beside_other_judges(folder)] if heads else [])),
    )
    try:
        files.save_result(folder.path, result)
    except StoreError as error:
        return replace(result, notes=(*result.notes, f"These figures were not saved: {error}"))
    return result


def unadapt(folder: ProjectFolder) -> str:
    with folder.database.read() as transaction:
        spec, shown = _in_use(transaction)
    recipe = read_recipe(spec)
    if recipe is None:
        raise InputError(
            "The judge in use is not an adapted one, or its folder is gone. To change judges, "
            f"{Remedy.CHANGE_JUDGE}."
        )
    base = shown.partition(MARK)[0]
    resolve_stored(folder.database, base, shown, jobs.Monitor())
    with folder.database.write() as transaction:
        adopt(transaction, base, recipe.base)
    return recipe.base


def state(folder: ProjectFolder) -> AdaptingState:
    with folder.database.read() as transaction:
        spec, shown = _in_use(transaction)
        found = gather(transaction, shown.partition(MARK)[0])
    recipe, problem = None, problem_with(found) if shown else _UNSCORED
    try:
        recipe = read_recipe(spec)
    except ModelError as error:
        problem = str(error)
    return AdaptingState(
        judge=spec,
        base=recipe.base if recipe else spec,
        adapted=MARK in shown,
        kinds=tuple(labelled.counts for labelled in found),
        problem=problem,
        last=files.last_result(folder.path),
    )


def _load(folder: ProjectFolder, spec: str, shown: str) -> Judge:
    """A judge that was given as an object is known by its signature alone, which loads nothing."""
    if spec != shown:
        judge = load_judge(spec)
        teach(judge, remembered(folder.database))
        if judge.signature == shown:
            return judge
    raise InputError(_OUTDATED)


def _switch(folder: ProjectFolder, judge: AdaptedJudge, shown: str, watch: Watcher) -> tuple[str, int, int]:
    """No report reads the new judge's verdicts before the last transaction."""
    place = files.folder_for(folder.path, judge)
    new = not place.exists()
    try:
        files.save_judge(folder.path, judge)
        turned, pending = revise_stored(folder.database, judge, watch)
        with folder.database.write() as transaction:
            if transaction.setting("judge") != shown:
                raise InputError("The project changed its judge meanwhile. Adapt again.")
            enlist(transaction, str(place), judge)
            adopt(transaction, judge.signature, str(place))
    except Exception:
        if new:
            shutil.rmtree(place, ignore_errors=True)
        raise
    return str(place), turned, pending


def _in_use(transaction: Transaction) -> tuple[str, str]:
    """The spec and the signature of the judge that the reports show. With none, the signature is empty."""
    signatures, spec = known(transaction)
    return spec, signatures[spec] if transaction.setting("judge_spec") else ""


def _notes(found: Sequence[KindExamples], trials: Sequence[KindResult], pending: int) -> tuple[str, ...]:
    notes = [labelled.counts.problem for labelled in found if labelled.counts.problem]
    for trial in trials:
        own, about = trial.labels, f"On “{trial.labels.question}”"
        if own.drawn < own.labels:
            notes.append(
                f"{about}, {count(own.labels - own.drawn, 'label')} came from no random draw. If they were "
                "picked for what they say, the head has learnt that too."
            )
        if trial.kept and trial.balanced_accuracy.difference.high < 0:
            notes.append(f"{about}, the probabilities got better, but the balanced accuracy fell.")
    if pending:
        notes.append(f"More verdicts are needed for {count(pending, 'check')} of citations. Score again.")
    return tuple(notes)


def _beside_other_judges(folder: ProjectFolder) -> str:
    """Says why the comparison of judges gives the new one another accuracy than its trials did."""
    with folder.database.read() as transaction:
        comparison = compare(transaction, *known(transaction))
    own = next(row.balanced_accuracy for row in comparison.judges if row.in_use)
    found = (
        f", which gave {own.value:.3f} on {count(comparison.checks, 'check')} when this ran" if own else ""
    )
    return (
        "The balanced accuracy here is on one question's labels, each judged by a head that was fitted for "
        f"this test without it. Comparing judges measures another thing{found}: the heads now in use, on "
        "the labels of all questions together. Those heads have seen other labels of the same queries."
    )
