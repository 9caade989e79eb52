"""Begins or resumes a project's fine-tuning, and lists the judges that come of it."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ragjury.annotation.calibration.judge_list import enlist
from ragjury.formats.answers.ares import read_triples
from ragjury.judges import load_judge, pinned_models
from ragjury.models import Embedder
from ragjury.records import Cancelled, Criterion, InputError, Triple, Watcher
from ragjury.records.remedies import Remedy
from ragjury.scoring.project_folder import PathLike, ProjectFolder
from ragjury.training.fine_tune.files import TrainingLayout
from ragjury.training.fine_tune.model_card import CALIBRATION_WARNING
from ragjury.training.fine_tune.plan import TrainingPlan, load_plan, make_plan, save_plan, stored_id
from ragjury.training.fine_tune.results import LossPoint, TrainedJudges
from ragjury.training.fine_tune.run import carry_out
from ragjury.training.fine_tune.settings import TrainOptions
from ragjury.training.fine_tune.split import TrainingRow, rows_of
from ragjury.training.synthesis import review
from ragjury.training.synthesis.files import SyntheticFiles

Triples = PathLike | Sequence[Mapping[str, Any]]

_SYNTHETIC = "Model-labelled: they follow from how a model made each example, and no person gave them."
_GIVEN = "As the table gives them. If it holds synthetic examples, they are model-labelled."


def plan_for(
    folder: ProjectFolder,
    triples: Triples | None,
    held_out: Triples | None,
    criteria: Sequence[Criterion],
    options: TrainOptions,
    notes: list[str],
) -> TrainingPlan:
    """With no `triples`, the examples are the project's synthetic ones."""
    if triples is None:
        made = review.reviewed(SyntheticFiles(folder.path))
        rows = [TrainingRow(example.triple, frozenset(example.documents)) for example in made.examples]
        facts = {**made.facts, "Labels": _SYNTHETIC}
    else:
        name, read = _read(triples, notes)
        notes.append(CALIBRATION_WARNING)
        rows, facts = rows_of(read), {"Examples": name, "Labels": _GIVEN}
    own = None if held_out is None else _read(held_out, notes)
    return make_plan(rows, facts, own, criteria, options, notes)


def begin(
    folder: ProjectFolder,
    plan: TrainingPlan,
    overwrite: bool,
    announce: Callable[[str], None] | None,
    on_loss: Callable[[LossPoint], None] | None,
    watch: Watcher,
    notes: list[str],
) -> TrainedJudges:
    folder.create()
    layout = TrainingLayout(folder.path)
    with layout.locked():
        if layout.publishing:
            layout.publish()
        if (stored := stored_id(layout)) != plan.id:
            if stored and layout.has_progress() and not overwrite:
                raise InputError(
                    "The project has an unfinished run with other examples or settings. "
                    f"{Remedy.RESUME_OR_OVERWRITE}"
                )
            layout.discard_run()
            save_plan(plan, layout)
            notes += ["An unfinished run with other examples or settings was dropped."] if stored else []
        else:
            notes.append("This went on from an unfinished run with the same examples and settings.")
        if announce and (displaced := layout.displaced(list(plan.tasks))):
            announce(displaced)
        _carry_out(folder, plan, layout, watch, on_loss, notes)
    return _result(layout, notes)


def resume(
    folder: ProjectFolder, on_loss: Callable[[LossPoint], None] | None, watch: Watcher
) -> TrainedJudges:
    notes: list[str] = []
    layout = TrainingLayout(folder.path)
    nothing = InputError(f"{folder.path} has no unfinished training to resume.")
    if not stored_id(layout):
        raise nothing
    with layout.locked():
        if not stored_id(layout):
            raise nothing
        _carry_out(folder, load_plan(layout), layout, watch, on_loss, notes)
    return _result(layout, notes)


def _carry_out(
    folder: ProjectFolder,
    plan: TrainingPlan,
    layout: TrainingLayout,
    watch: Watcher,
    on_loss: Callable[[LossPoint], None] | None,
    notes: list[str],
) -> None:
    if any(task.held_out_by for task in plan.tasks.values()):
        notes.append(CALIBRATION_WARNING)
    with suppress(Cancelled):
        carry_out(plan, layout, Embedder(pinned_models.EMBEDDER), watch, on_loss or (lambda _: None))
        judge = load_judge(str(layout.judges))
        with folder.database.write() as transaction:
            enlist(transaction, str(layout.judges), judge)
        notes += [
            f"No step lowered the held-out loss of {own.criterion}, so its starting weights are kept."
            for own in layout.state().judges
            if own.criterion in plan.tasks and not own.best_step
        ]


def _result(layout: TrainingLayout, notes: list[str]) -> TrainedJudges:
    state = layout.state()
    return replace(state, notes=tuple(dict.fromkeys((*notes, *state.notes))))


def _read(table: Triples, notes: list[str]) -> tuple[str, list[Triple]]:
    """A table's name, with none of its path, and its triples."""
    if isinstance(table, str | os.PathLike):
        return Path(table).name, read_triples(Path(table).expanduser(), notes)
    return "(rows in memory)", read_triples(table, notes)
