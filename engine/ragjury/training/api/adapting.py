"""The part of `Project.training` that adapts the judge in use to people's labels."""

import shutil
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from threading import Event

from ragjury import jobs
from ragjury.annotation.calibration.judge_list import enlist, known
from ragjury.judges import Judge, load_judge
from ragjury.judges.trained.adapted import MARK, AdaptedJudge, base_of, read_recipe
from ragjury.records import InputError, ModelError, Progress, StoreError, Watcher
from ragjury.records.remedies import Remedy
from ragjury.records.wording import count
from ragjury.scoring.few_shot import remembered, teach
from ragjury.scoring.project_folder import ProjectFolder
from ragjury.scoring.run import adopt
from ragjury.store import Transaction
from ragjury.training.adapt import files
from ragjury.training.adapt.cross_validation import CONFIDENCE, try_head
from ragjury.training.adapt.labelled_verdicts import Material, gather, problem_with
from ragjury.training.adapt.results import Adaptation, AdaptingState, Change, KindLabels, KindResult
from ragjury.training.adapt.revised_verdicts import resolve_stored, revise_stored

__all__ = ["Adaptation", "Adapting", "AdaptingState", "Change", "KindLabels", "KindResult"]

_UNSCORED = "There is no judge to adapt yet. Score the project first."
_OUTDATED = (
    "The judge that gave the project's scores cannot be loaded by its name: it has changed since, or it was "
    "given as an object. Score the project again, then adapt."
)


class Adapting:
    def __init__(self, folder: ProjectFolder) -> None:
        self._folder = folder

    def adapt(
        self, *, progress: Callable[[Progress], None] | None = None, cancel: Event | None = None
    ) -> Adaptation:
        """Fit a light head to people's labels, and switch to it if it beats the judge on labels left out.

        It works on stored verdicts: no model runs, and nothing is sent. An adapted judge is adapted anew
        from its base. Setting `cancel` raises `Cancelled`; like any error, that leaves the judge as it was.
        """
        began = time.perf_counter()
        with self._folder.database.read() as transaction:
            spec, shown = _in_use(transaction)
            found = gather(transaction, shown.partition(MARK)[0])
        if problem := problem_with(found) if shown else _UNSCORED:
            raise InputError(problem)
        in_use = self._load(spec, shown)
        base_spec, earlier = (
            (in_use.base_spec, in_use.heads) if isinstance(in_use, AdaptedJudge) else (spec, {})
        )
        ready = [material for material in found if not material.counts.problem]
        trials, heads = [], dict(earlier)
        with jobs.monitor(progress, cancel) as watch:
            for number, material in enumerate(ready):
                watch(Progress("Learning from the labels", number, len(ready)))
                trial, own = try_head(material, earlier.get(material.counts.kind))
                trials.append(trial)
                if trial.kept:
                    heads[material.counts.kind] = own
            switched, turned, pending = any(trial.kept for trial in trials), 0, 0
            if switched:
                judge = AdaptedJudge(base_of(in_use), base_spec, heads)
                spec, turned, pending = self._switch(judge, shown, watch)
        result = Adaptation(
            base=base_spec,
            judge=spec,
            switched=switched,
            kinds=tuple(trials),
            turned=turned,
            pending=pending,
            confidence=CONFIDENCE,
            seconds=time.perf_counter() - began,
            created=datetime.now(UTC).isoformat(timespec="seconds"),
            notes=_notes(found, trials, pending),
        )
        try:
            files.save_result(self._folder.path, result)
        except StoreError as error:
            return replace(result, notes=(*result.notes, f"These figures were not saved: {error}"))
        return result

    def unadapt(self) -> str:
        """Go back to the judge that the one in use was adapted from, and return its spec. No model runs."""
        with self._folder.database.read() as transaction:
            spec, shown = _in_use(transaction)
        recipe = read_recipe(spec)
        if recipe is None:
            raise InputError(
                "The judge in use is not an adapted one, or its folder is gone. To change judges, "
                f"{Remedy.CHANGE_JUDGE}."
            )
        base = shown.partition(MARK)[0]
        resolve_stored(self._folder.database, base, shown, jobs.Monitor())
        with self._folder.database.write() as transaction:
            adopt(transaction, base, recipe.base)
        return recipe.base

    def adapting_state(self) -> AdaptingState:
        """The labels at hand, whether `adapt` can run, and how it last went. No model is looked for."""
        with self._folder.database.read() as transaction:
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
            kinds=tuple(material.counts for material in found),
            problem=problem,
            last=files.last_result(self._folder.path),
        )

    def _load(self, spec: str, shown: str) -> Judge:
        """A judge that was given as an object is known by its signature alone, which loads nothing."""
        if spec != shown:
            judge = load_judge(spec)
            teach(judge, remembered(self._folder.database))
            if judge.signature == shown:
                return judge
        raise InputError(_OUTDATED)

    def _switch(self, judge: AdaptedJudge, shown: str, watch: Watcher) -> tuple[str, int, int]:
        """No report reads the new judge's verdicts before the last transaction."""
        folder = files.folder_for(self._folder.path, judge)
        new = not folder.exists()
        try:
            files.save_judge(self._folder.path, judge)
            turned, pending = revise_stored(self._folder.database, judge, watch)
            with self._folder.database.write() as transaction:
                if transaction.setting("judge") != shown:
                    raise InputError("The project changed its judge meanwhile. Adapt again.")
                enlist(transaction, str(folder), judge)
                adopt(transaction, judge.signature, str(folder))
        except Exception:
            if new:
                shutil.rmtree(folder, ignore_errors=True)
            raise
        return str(folder), turned, pending


def _in_use(transaction: Transaction) -> tuple[str, str]:
    """The spec and the signature of the judge that the reports show. With none, the signature is empty."""
    signatures, spec = known(transaction)
    return spec, signatures[spec] if transaction.setting("judge_spec") else ""


def _notes(found: Sequence[Material], trials: Sequence[KindResult], pending: int) -> tuple[str, ...]:
    notes = [material.counts.problem for material in found if material.counts.problem]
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
