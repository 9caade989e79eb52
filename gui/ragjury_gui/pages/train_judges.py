"""Fine-tuning a judge for each criterion, with its losses as they come."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from statistics import fmean
from threading import Event
from typing import Any

from pydantic import BaseModel

from ragjury import InputError
from ragjury.jobs.usage import UsageRecord
from ragjury.records import Criterion, Watcher
from ragjury.training.fine_tune.results import LossPoint, TrainedCriterion, TrainedJudges, UnfinishedRun
from ragjury_gui.background_task import Task
from ragjury_gui.pages.train_examples import stored_set
from ragjury_gui.wording import for_page
from ragjury_gui.workspace import Workspace

TASK = "Fine-tuning"

_MOST_POINTS = 120


class FineTuneForm(BaseModel):
    """No `criteria` are all that have labels. Any setting that is left open suits the machine."""

    criteria: list[Criterion] = []
    base: str = ""
    epochs: int | None = None
    learning_rate: float | None = None
    batch: int | None = None
    seed: int = 0
    overwrite: bool = False


def describe(workspace: Workspace) -> dict[str, Any]:
    trained, made = workspace.project.training.trained(), stored_set(workspace)["made"]
    # After training again, the project still names this folder, but its scores are the old weights'.
    in_use = any(row.in_use and row.judge == str(trained.folder) for row in workspace.comparison().judges)
    return {
        "examples": made["examples"] - made["review"]["drop"] if made else 0,
        "folder": str(trained.folder),
        "in_use": in_use,
        "headline": trained.headline,
        "decomposer": workspace.overview().decomposer,
        "judges": [_judge(judge) for judge in trained.judges],
        "unfinished": trained.unfinished and _unfinished(trained.unfinished),
        "faults": list(map(for_page, trained.notes)),
    }


def train_judges(workspace: Workspace, wishes: FineTuneForm) -> Task:
    triples, held_out = (workspace.form_uploads[purpose].content() for purpose in ("triples", "held_out"))
    return _fitting(
        partial(workspace.project.training.fit, triples, held_out=held_out, **wishes.model_dump())
    )


def displaced_judges(workspace: Workspace, criteria: list[Criterion]) -> str:
    return workspace.project.training.displaced_by_fit(criteria)


def resume_training(workspace: Workspace) -> Task:
    return _fitting(workspace.project.training.resume_fit)


def model_card(workspace: Workspace, criterion: Criterion) -> str:
    path = workspace.project.training.trained().folder / criterion / "README.md"
    try:
        return path.read_text(encoding="utf-8", errors="replace")
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None


def _fitting(fit: Callable[..., TrainedJudges]) -> Task:
    def work(progress: Watcher, cancel: Event, receipt: UsageRecord) -> None:
        notes = fit(progress=progress, cancel=cancel).notes
        # A judge that kept its starting weights says so under its own plot.
        receipt.notes = tuple(note for note in notes if "starting weights" not in note)

    return Task(TASK, work)


def _judge(judge: TrainedCriterion) -> dict[str, Any]:
    told = {name: value for name, value in vars(judge).items() if name != "losses"}
    return told | {"folder": str(judge.folder), "curve": _curve(judge.losses)}


def _unfinished(run: UnfinishedRun) -> dict[str, Any]:
    return {
        "running": run.running,
        "criteria": [
            {
                "criterion": criterion,
                "settings": settings,
                "done": criterion in run.done,
                "curve": _curve([loss for loss in run.losses if loss.criterion == criterion]),
            }
            for criterion, settings in run.settings.items()
        ],
    }


def _curve(losses: Sequence[LossPoint]) -> dict[str, Any] | None:
    """Points as (step, loss). In a long run, a point of the training loss is the mean of several steps."""
    if not losses:
        return None
    steps = [(one.step, one.loss) for one in losses if one.loss is not None]
    size = math.ceil(max(losses[-1].steps, 1) / _MOST_POINTS)
    stretches = (steps[start : start + size] for start in range(0, len(steps), size))
    return {
        "step": losses[-1].step,
        "steps": losses[-1].steps,
        "training": [(own[-1][0], fmean(loss for _, loss in own)) for own in stretches],
        "held_out": [(one.step, one.held_out.loss) for one in losses if one.held_out],
    }


FUNCTIONS = (train_judges, displaced_judges, resume_training, model_card)
