"""Making runs on multiple-choice questions, and bringing in the replies of others."""

from collections.abc import Callable, Sequence
from pathlib import Path
from threading import Event
from typing import Any

from pydantic import BaseModel

from ragjury import InputError
from ragjury.jobs.usage import RunEstimate, UsageRecord
from ragjury.qa.api import ChoiceReport, Grid
from ragjury.records.wording import count
from ragjury_gui.pages.arena_judge import known_llms
from ragjury_gui.pages.jobs import Report, Voice
from ragjury_gui.pages.judges import require_shown
from ragjury_gui.workspace import Workspace

ERRANDS = _RUNNING, _RETRIEVING, _IMPORTING = "Running the grid", "Measuring retrieval", "Importing replies"
_OUTCOME = "qa outcome"

_VOICE = Voice(
    {
        "Name a corpus with --corpus.": 'Add documents, or give a folder under "Corpus folders".',
        "Name a model with --model": 'Fill in "Models"',
        "Name a benchmark.": 'Choose a file for "Questions".',
        "with --tag NAME": 'with a "Tag"',
        "with a --tag": 'with a "Tag"',
        "begin it anew with --replace": 'tick "Begin these runs anew"',
        "put them in its place with --replace": 'tick "Replace runs of the same name"',
        "--corpus NAME=PATH": "NAME=PATH",
        "--k": '"Snippets, k"',
        "--limit": '"Questions per set"',
        "--context": '"Tokens in a prompt"',
        "--max-tokens": '"Tokens in a reply"',
        "--rounds and --queries": "the rounds and the queries",
    }
)


class Order(BaseModel):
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
    job = workspace.own_job()
    done = job and job.status.state == "done" and job.status.errand in ERRANDS
    return {
        "sets": report.sets,
        "llms": [spec for spec, _ in known_llms(workspace)],
        "outcome": workspace.kept.get(_OUTCOME) if done else None,
    }


def estimate_grid(workspace: Workspace, order: Order, replace: bool = False) -> RunEstimate:
    with _VOICE.plainly(workspace):
        return workspace.project.qa.estimate(_benchmark(workspace), _grid(workspace, order), replace=replace)


def run_grid(workspace: Workspace, order: Order, shown: list[str], replace: bool = False) -> None:
    require_shown(order.models, shown)
    with _VOICE.plainly(workspace):
        _grid(workspace, order)
    qa = workspace.project.qa

    def work(progress: Report, cancel: Event, receipt: UsageRecord) -> tuple[str, Sequence[str]]:
        nonlocal replace
        benchmark, grid = _benchmark(workspace), _grid(workspace, order)
        summary = qa.run(benchmark, grid, replace=replace, progress=progress, cancel=cancel, receipt=receipt)
        # A job that is taken up again must not replace what it has made.
        replace = summary.waiting
        if summary.failed:
            cause = next(iter(summary.failures))
            receipt.failure = _VOICE.plain(
                workspace, f"{count(summary.failed, 'prompt')} got no reply. {cause}"
            )
        return summary.message, summary.notes

    _start(workspace, _RUNNING, work)


def measure_retrieval(workspace: Workspace, order: Order) -> None:
    qa, order = workspace.project.qa, order.model_copy(update={"methods": ["rag"]})
    with _VOICE.plainly(workspace):
        _grid(workspace, order)

    def work(progress: Report, cancel: Event, _: UsageRecord) -> tuple[str, Sequence[str]]:
        found = qa.retrieve(_benchmark(workspace), _grid(workspace, order), progress=progress, cancel=cancel)
        return "Retrieval is measured.", found.notes

    _start(workspace, _RETRIEVING, work)


def preview_replies(workspace: Workspace, replace: bool = False) -> tuple[str, ...]:
    with _VOICE.plainly(workspace):
        files = _benchmark(workspace), _replies(workspace)
        return workspace.project.qa.preview_import(*files, replace=replace)


def import_replies(workspace: Workspace, replace: bool = False) -> None:
    qa = workspace.project.qa
    _replies(workspace)

    def work(progress: Report, cancel: Event, _: UsageRecord) -> tuple[str, Sequence[str]]:
        files = _benchmark(workspace), _replies(workspace)
        notes = qa.import_replies(*files, replace=replace, progress=progress, cancel=cancel)
        return "The replies are imported.", notes

    _start(workspace, _IMPORTING, work, loads_a_model=False)


def _start(
    workspace: Workspace,
    title: str,
    work: Callable[[Report, Event, UsageRecord], tuple[str, Sequence[str]]],
    loads_a_model: bool = True,
) -> None:
    """`work` reads the files that the form holds at that moment, and returns its outcome and its notes."""
    kept = workspace.kept

    def run(progress: Report, cancel: Event, receipt: UsageRecord) -> None:
        kept[_OUTCOME], notes = work(progress, cancel, receipt)
        receipt.notes = tuple(_VOICE.plain(workspace, note) for note in notes)

    _VOICE.start_errand(workspace, title, run, loads_a_model)


def _replies(workspace: Workspace) -> Path:
    if (replies := workspace.page_trays["replies"].content()) is None:
        raise InputError('Choose a file for "Replies".')
    return replies


def _benchmark(workspace: Workspace) -> Path | None:
    return workspace.page_trays["benchmark"].content()


def _grid(workspace: Workspace, order: Order) -> Grid:
    added = workspace.page_trays["corpus"].content()
    corpora = [*order.corpora, *([f"documents={added}"] if added else [])]
    return Grid(corpora=corpora, **order.model_dump(exclude_none=True, exclude={"corpora"}))


FUNCTIONS = (estimate_grid, run_grid, measure_retrieval, preview_replies, import_replies)
