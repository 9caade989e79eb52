"""All that a run needs, checked before it begins and stored so that it can be resumed with nothing else."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from ragjury.models import Checkpoint, find_checkpoint
from ragjury.records import CRITERIA, Criterion, InputError, Triple, digest
from ragjury.training import json_files
from ragjury.training.fine_tune.files import TrainingLayout, reading, write_json
from ragjury.training.fine_tune.results import Settings
from ragjury.training.fine_tune.settings import TrainOptions, settle
from ragjury.training.fine_tune.split import (
    FEWEST_HELD_OUT,
    HeldOutSplit,
    TrainingRow,
    against,
    by_document,
    tally,
)


@dataclass(frozen=True)
class CriterionTask:
    """`held_out_by` names the user's held-out file, if it serves this criterion."""

    base: Checkpoint
    settings: Settings
    split: HeldOutSplit
    held_out_by: str


@dataclass(frozen=True)
class TrainingPlan:
    """`facts` says where the examples come from, for the cards."""

    tasks: Mapping[Criterion, CriterionTask]
    facts: Mapping[str, str]

    @property
    def id(self) -> str:
        tasks = {c: (asdict(t.settings), asdict(t.split), t.held_out_by) for c, t in self.tasks.items()}
        return digest(tasks, dict(self.facts))


def make_plan(
    rows: Sequence[TrainingRow],
    facts: Mapping[str, str],
    held_out: tuple[str, Sequence[Triple]] | None,
    criteria: Sequence[Criterion],
    options: TrainOptions,
    notes: list[str],
) -> TrainingPlan:
    """With no `criteria`, train those that have labels. `held_out` is a file's name and its triples."""
    labelled = [c for c in CRITERIA if any(c in row.triple.labels for row in rows)]
    if not labelled:
        raise InputError(
            "No example has a label. A table needs a column such as Context_Relevance_Label, with 1 or 0."
        )
    if not criteria:
        notes += [
            f"No example has a label for {c}, so it is not trained." for c in CRITERIA if c not in labelled
        ]
    name, own = held_out or ("", ())
    usable = [c for c in criteria or labelled if min(tally(own, c)) >= FEWEST_HELD_OUT]
    lacking = f"{name} has fewer than {FEWEST_HELD_OUT} labels each of yes and no"
    if held_out and not usable:
        raise InputError(f"{lacking}, for every criterion to train. Label more rows, or leave the file out.")
    splits = {
        c: against(rows, own, c) if c in usable else by_document(rows, c, options.seed)
        for c in criteria or labelled
    }
    if held_out:
        notes += [f"{lacking} for {c}, so documents are held out instead." for c in splits if c not in usable]
    tasks = {
        c: CriterionTask(*settle(c, options), split, name if c in usable else "")
        for c, split in splits.items()
    }
    return TrainingPlan(tasks, facts)


def save_plan(plan: TrainingPlan, layout: TrainingLayout) -> None:
    tasks = plan.tasks.items()
    write_json(layout.examples, {criterion: asdict(task.split) for criterion, task in tasks})
    write_json(
        layout.plan,
        {
            "id": plan.id,
            "facts": dict(plan.facts),
            "settings": {criterion: asdict(task.settings) for criterion, task in tasks},
            "held_out_by": {criterion: task.held_out_by for criterion, task in tasks},
            "folders": {c: _relative(task.base.path, layout.run) for c, task in tasks if task.base.path},
        },
    )


def stored_id(layout: TrainingLayout) -> str:
    with reading(layout.run):
        return (
            json_files.load(layout.plan)["id"] if layout.plan.is_file() and layout.examples.is_file() else ""
        )


def load_plan(layout: TrainingLayout) -> TrainingPlan:
    tasks = {}
    with reading(layout.run):
        head, examples = json_files.load(layout.plan), json_files.load(layout.examples)
        for criterion, own in head["settings"].items():
            settings, split = Settings(**own), examples[criterion]
            base = Checkpoint(settings.base, settings.revision)
            if (folder := head["folders"].get(criterion)) and not layout.is_done(criterion):
                base = _same_base((layout.run / folder).resolve(), settings)
            training, held_out = (tuple(map(_triple, split[side])) for side in ("training", "held_out"))
            by = head["held_out_by"][criterion]
            tasks[criterion] = CriterionTask(
                base, settings, HeldOutSplit(training, held_out, split["left_out"]), by
            )
        return TrainingPlan(tasks, head["facts"])


def _same_base(folder: Path, settings: Settings) -> Checkpoint:
    if folder.is_dir() and (base := find_checkpoint(str(folder))).revision == settings.revision:
        return base
    raise InputError(
        f"The run began from the model in {folder}, which has moved or changed. "
        "Train again with the same settings, and name the base where it is now."
    )


def _relative(folder: Path, start: Path) -> str:
    try:
        return os.path.relpath(folder, start.resolve())
    except ValueError:  # They are on different drives.
        return str(folder)


def _triple(row: dict[str, Any]) -> Triple:
    return replace(Triple(**row), turns=tuple(row["turns"]))
