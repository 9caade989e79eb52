"""Scoring the open project, as a task."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from threading import Event
from typing import Any

from ragjury.jobs import monitor
from ragjury.jobs.usage import UsageRecord
from ragjury.judges import Judge
from ragjury.project import Project
from ragjury.records import Progress, Watcher
from ragjury.scoring.media_job import MediaProgress
from ragjury_gui.background_task import Task, loads_a_model

_MEDIA_PART = "the answers with audio and video"


def scoring(
    project: Project,
    judge: str | Judge | None = None,
    decomposer: str | None = None,
    rederive: bool = False,
    faithfulness: str | None = None,
    transcribe: bool | None = None,
    first: str = "",
) -> Task:
    """The arguments are those of `Project.score`."""
    choices: dict[str, Any] = {"judge": judge, "decomposer": decomposer, "faithfulness": faithfulness}
    score = partial(project.score, **choices, transcribe=transcribe)
    resumed = False

    def work(progress: Watcher, cancel: Event, receipt: UsageRecord) -> None:
        nonlocal resumed
        # A task that is taken up again must not pay once more for the claims that it has made.
        again = rederive and not (resumed and not project.estimate(**choices).frozen)
        resumed = True
        score(rederive=again, first=first, progress=progress, cancel=cancel, receipt=receipt)

    return Task(
        "",
        work,
        partial(project.estimate, **choices, rederive=rederive),
        specs=[spec for spec in (judge, decomposer) if isinstance(spec, str)],
        loads_a_model=loads_a_model(judge or project.overview().judge),
        transcribe=transcribe,
    )


def then_with_media(task: Task, import_media: Callable[[Watcher], object]) -> Task:
    """Import and score the demo's recordings last, so that the rest need not wait for their models."""

    def work(progress: Watcher, cancel: Event, receipt: UsageRecord) -> None:
        def reading(step: Progress) -> None:
            progress(MediaProgress(step.stage, step.done, step.total, _MEDIA_PART))

        task.work(progress, cancel, receipt)
        if not (cancel.is_set() or receipt.failure):
            with monitor(reading, cancel) as watch:
                watch(Progress("Reading the media", 0, 0))
                import_media(watch)
            task.work(lambda step: progress(replace(step, part=_MEDIA_PART)), cancel, receipt)

    return replace(task, work=work)
