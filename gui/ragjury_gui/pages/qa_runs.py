"""Making runs on multiple-choice questions, and bringing in the replies of others."""

from collections.abc import Callable, Sequence
from pathlib import Path
from threading import Event
from typing import Any

from pydantic import BaseModel

from ragjury import InputError
from ragjury.jobs.usage import RunEstimate, UsageRecord
from ragjury.qa.grid import Grid
from ragjury.qa.report import ChoiceReport
from ragjury.records import Watcher
from ragjury.records.wording import count
from ragjury_gui.background_task import Task, Work
from ragjury_gui.pages.arena_judge import known_llms
from ragjury_gui.workspace import Workspace

TASKS = _RUNNING, _RETRIEVING, _IMPORTING = "Running the grid", "Measuring retrieval", "Importing replies"
_OUTCOME = "qa outcome"


class GridForm(BaseModel):
    """What is None has the engine's default. Added documents are one more corpus."""

    models: list[str] = []
    corpora: list[str] = []
    retrievers: list[str] | None = None
    k: list[int] | None = None
    methods: list[str] = []
    move_gold: bool = False
    sets: list[str] = []
    limit: int | None = None
    context: int | None = None
    max_tokens: int | None = None
    rounds: int | None = None
    queries: int | None = None
    tag: str = ""


def describe(workspace: Workspace, report: ChoiceReport) -> dict[str, Any]:
    run = workspace.own_run()
    done = run and run.status.state == "done" and run.task.title in TASKS
    return {
        "sets": report.sets,
        "llms": [spec for spec, _ in known_llms(workspace)],
        "outcome": workspace.kept.get(_OUTCOME) if done else None,
    }


def run_grid(workspace: Workspace, order: GridForm, replace: bool = False) -> Task:
    qa = workspace.project.qa
    _grid(workspace, order)

    def estimate() -> RunEstimate:
        return qa.estimate(_benchmark(workspace), _grid(workspace, order), replace=replace)

    def work(progress: Watcher, cancel: Event, receipt: UsageRecord) -> tuple[str, Sequence[str]]:
        nonlocal replace
        benchmark, grid = _benchmark(workspace), _grid(workspace, order)
        summary = qa.run(benchmark, grid, replace=replace, progress=progress, cancel=cancel, receipt=receipt)
        # A task that is taken up again must not replace what it has made.
        replace = summary.waiting
        if summary.failed:
            cause = next(iter(summary.failures))
            receipt.failure = f"{count(summary.failed, 'prompt')} got no reply. {cause}"
        return summary.message, summary.notes

    return Task(_RUNNING, _keeping_outcome(workspace, work), estimate, order.models)


def measure_retrieval(workspace: Workspace, order: GridForm) -> Task:
    qa, order = workspace.project.qa, order.model_copy(update={"methods": ["rag"]})
    _grid(workspace, order)

    def work(progress: Watcher, cancel: Event, _: UsageRecord) -> tuple[str, Sequence[str]]:
        found = qa.retrieve(_benchmark(workspace), _grid(workspace, order), progress=progress, cancel=cancel)
        return "Retrieval is measured.", found.notes

    return Task(_RETRIEVING, _keeping_outcome(workspace, work))


def preview_replies(workspace: Workspace, replace: bool = False) -> tuple[str, ...]:
    files = _benchmark(workspace), _replies(workspace)
    return workspace.project.qa.preview_import(*files, replace=replace)


def import_replies(workspace: Workspace, replace: bool = False) -> Task:
    qa = workspace.project.qa
    _replies(workspace)

    def work(progress: Watcher, cancel: Event, _: UsageRecord) -> tuple[str, Sequence[str]]:
        files = _benchmark(workspace), _replies(workspace)
        notes = qa.import_replies(*files, replace=replace, progress=progress, cancel=cancel)
        return "The replies are imported.", notes

    return Task(_IMPORTING, _keeping_outcome(workspace, work), loads_a_model=False)


def _keeping_outcome(
    workspace: Workspace, work: Callable[[Watcher, Event, UsageRecord], tuple[str, Sequence[str]]]
) -> Work:
    """`work` reads the files that the form holds at that moment, and returns its outcome and its notes."""
    kept = workspace.kept

    def run(progress: Watcher, cancel: Event, receipt: UsageRecord) -> None:
        kept[_OUTCOME], notes = work(progress, cancel, receipt)
        receipt.notes = tuple(notes)

    return run


def _replies(workspace: Workspace) -> Path:
    if (replies := workspace.form_uploads["replies"].content()) is None:
        raise InputError('Choose a file for "Replies".')
    return replies


def _benchmark(workspace: Workspace) -> Path | None:
    return workspace.form_uploads["benchmark"].content()


def _grid(workspace: Workspace, order: GridForm) -> Grid:
    added = workspace.form_uploads["corpus"].content()
    corpora = [*order.corpora, *([f"documents={added}"] if added else [])]
    return Grid(corpora=corpora, **order.model_dump(exclude_none=True, exclude={"corpora"}))


FUNCTIONS = (run_grid, measure_retrieval, preview_replies, import_replies)
