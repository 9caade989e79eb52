"""The part of `Project.training` that fine-tunes a classifier for each criterion."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from threading import Event
from typing import Any

from ragjury import jobs
from ragjury.annotation.calibration.judge_list import enlist
from ragjury.formats.answers.ares import read_triples
from ragjury.judges import load_judge, pinned_models
from ragjury.models import Embedder
from ragjury.records import CRITERIA, Cancelled, InputError, Progress, Triple, Watcher
from ragjury.records.remedies import Remedy
from ragjury.scoring.project_folder import PathLike, ProjectFolder
from ragjury.training.api.synthesis import Synthesis
from ragjury.training.fine_tune.files import Shelf
from ragjury.training.fine_tune.model_card import CALIBRATION_WARNING
from ragjury.training.fine_tune.plan import Plan, load_plan, make_plan, save_plan, stored_id
from ragjury.training.fine_tune.results import (
    Figures,
    Loss,
    Settings,
    TrainedCriterion,
    TrainedJudges,
    UnfinishedRun,
)
from ragjury.training.fine_tune.run import carry_out
from ragjury.training.fine_tune.settings import Wishes, read_criteria
from ragjury.training.fine_tune.split import Row, rows_of

__all__ = ["Figures", "Loss", "Settings", "TrainedCriterion", "TrainedJudges", "Tuning", "UnfinishedRun"]

Triples = PathLike | Sequence[Mapping[str, Any]]

_SYNTHETIC = "Model-labelled: they follow from how a model made each example, and no person gave them."
_GIVEN = "As the table gives them. If it holds synthetic examples, they are model-labelled."


class Tuning:
    def __init__(self, folder: ProjectFolder) -> None:
        self._folder = folder

    def fit(
        self,
        triples: Triples | None = None,
        *,
        criteria: str | Iterable[str] | None = None,
        held_out: Triples | None = None,
        base: str | None = None,
        epochs: int | None = None,
        learning_rate: float | None = None,
        batch: int | None = None,
        seed: int = 0,
        overwrite: bool = False,
        announce: Callable[[str], None] | None = None,
        on_loss: Callable[[Loss], None] | None = None,
        progress: Callable[[Progress], None] | None = None,
        cancel: Event | None = None,
    ) -> TrainedJudges:
        """Train a judge for each criterion, on the synthetic examples or on a table of labelled `triples`.

        Training stops early by the loss on held-out documents, or on the table `held_out`, whose labels
        must then not also calibrate. Settings that are None suit the machine. `on_loss` gets every step.

        The previous judges stay until all the new ones are done, and then move to `training/previous`;
        `announce` is told so first. After `cancel` or a kill, the result of `trained` has an `unfinished`
        run: the same call goes on with it, and so does `resume_fit`. Another call needs `overwrite`.
        """
        notes: list[str] = []
        chosen, wishes = read_criteria(criteria), Wishes(base, epochs, learning_rate, batch, seed)
        rows, facts = self._rows(triples, notes)
        own = None if held_out is None else _read(held_out, notes)
        plan = make_plan(rows, facts, own, chosen, wishes, notes)
        self._folder.create()
        shelf = Shelf(self._folder.path)
        with shelf.locked():
            if shelf.publishing:
                shelf.publish()
            if (stored := stored_id(shelf)) != plan.id:
                if stored and shelf.has_progress() and not overwrite:
                    raise InputError(
                        "The project has an unfinished run with other examples or settings. "
                        f"{Remedy.RESUME_OR_OVERWRITE}"
                    )
                shelf.discard_run()
                save_plan(plan, shelf)
                notes += ["An unfinished run with other examples or settings was dropped."] if stored else []
            else:
                notes.append("This went on from an unfinished run with the same examples and settings.")
            if announce and (displaced := shelf.displaced(list(plan.tasks))):
                announce(displaced)
            with jobs.monitor(progress, cancel) as watch:
                self._carry_out(plan, shelf, watch, on_loss, notes)
        return self._with(notes)

    def resume_fit(
        self,
        *,
        on_loss: Callable[[Loss], None] | None = None,
        progress: Callable[[Progress], None] | None = None,
        cancel: Event | None = None,
    ) -> TrainedJudges:
        """Go on with the unfinished run, on the examples and with the settings that it began with."""
        notes: list[str] = []
        shelf = Shelf(self._folder.path)
        nothing = InputError(f"{self._folder.path} has no unfinished training to resume.")
        if not stored_id(shelf):
            raise nothing
        with shelf.locked():
            if not stored_id(shelf):
                raise nothing
            with jobs.monitor(progress, cancel) as watch:
                self._carry_out(load_plan(shelf), shelf, watch, on_loss, notes)
        return self._with(notes)

    def displaced_by_fit(self, criteria: str | Iterable[str] | None = None) -> str:
        """What becomes of the trained judges if these criteria, by default all, are trained. It may be ""."""
        return Shelf(self._folder.path).displaced(read_criteria(criteria) or CRITERIA)

    def trained(self) -> TrainedJudges:
        """The trained judges and any unfinished run, with their losses so far. It is cheap enough to poll."""
        return Shelf(self._folder.path).state()

    def _rows(self, triples: Triples | None, notes: list[str]) -> tuple[list[Row], dict[str, str]]:
        if triples is not None:
            name, read = _read(triples, notes)
            notes.append(CALIBRATION_WARNING)
            return rows_of(read), {"Examples": name, "Labels": _GIVEN}
        made = Synthesis(self._folder).examples()
        rows = [Row(example.triple, frozenset(example.documents)) for example in made.examples]
        return rows, {**made.facts, "Labels": _SYNTHETIC}

    def _carry_out(
        self,
        plan: Plan,
        shelf: Shelf,
        watch: Watcher,
        on_loss: Callable[[Loss], None] | None,
        notes: list[str],
    ) -> None:
        if any(task.held_out_by for task in plan.tasks.values()):
            notes.append(CALIBRATION_WARNING)
        with suppress(Cancelled):
            carry_out(plan, shelf, Embedder(pinned_models.EMBEDDER), watch, on_loss or (lambda _: None))
            judge = load_judge(str(shelf.judges))
            with self._folder.database.write() as transaction:
                enlist(transaction, str(shelf.judges), judge)
            notes += [
                f"No step lowered the held-out loss of {own.criterion}, so its starting weights are kept."
                for own in shelf.state().judges
                if own.criterion in plan.tasks and not own.best_step
            ]

    def _with(self, notes: list[str]) -> TrainedJudges:
        state = self.trained()
        return replace(state, notes=tuple(dict.fromkeys((*notes, *state.notes))))


def _read(table: Triples, notes: list[str]) -> tuple[str, list[Triple]]:
    """A table's name, with none of its path, and its triples."""
    if isinstance(table, str | os.PathLike):
        return Path(table).name, read_triples(Path(table).expanduser(), notes)
    return "(rows in memory)", read_triples(table, notes)
