"""Making runs on multiple-choice questions, and bringing in the replies of others."""

from pathlib import Path
from threading import Event
from typing import Any

from pydantic import BaseModel

from ragjury import InputError
from ragjury.project.qa import ChoiceReport, Grid
from ragjury.project.receipts import Forecast, Receipt
from ragjury.records.wording import count
from ragjury_gui.pages.arena_judge import known_llms
from ragjury_gui.pages.errands import Report, Voice
from ragjury_gui.pages.judges import require_shown
from ragjury_gui.workspace import Workspace

ERRANDS = _RUNNING, _RETRIEVING, _IMPORTING = "Running the grid", "Measuring retrieval", "Importing replies"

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
    return {"sets": report.sets, "llms": [spec for spec, _ in known_llms(workspace)]}


def estimate_grid(workspace: Workspace, order: Order, replace: bool = False) -> Forecast:
    with _VOICE.plainly(workspace):
        return workspace.project.qa.estimate(_benchmark(workspace), _grid(workspace, order), replace=replace)


def run_grid(workspace: Workspace, order: Order, shown: list[str], replace: bool = False) -> None:
    require_shown(order.models, shown)
    with _VOICE.plainly(workspace):
        qa, benchmark, grid = workspace.project.qa, _benchmark(workspace), _grid(workspace, order)
    again = False

    def work(progress: Report, cancel: Event, receipt: Receipt) -> None:
        nonlocal again
        # A job that is taken up again must not drop what it has made.
        anew, again = replace and not again, True
        summary = qa.run(benchmark, grid, replace=anew, progress=progress, cancel=cancel, receipt=receipt)
        receipt.notes = tuple(_VOICE.plain(workspace, note) for note in summary.notes)
        if summary.failed:
            cause = next(iter(summary.failures))
            receipt.failure = _VOICE.plain(
                workspace, f"{count(summary.failed, 'prompt')} got no reply. {cause}"
            )

    _VOICE.start_errand(workspace, _RUNNING, work)


def measure_retrieval(workspace: Workspace, order: Order) -> None:
    with _VOICE.plainly(workspace):
        qa, benchmark = workspace.project.qa, _benchmark(workspace)
        grid = _grid(workspace, order.model_copy(update={"methods": ["rag"]}))

    def work(progress: Report, cancel: Event, receipt: Receipt) -> None:
        notes = qa.retrieve(benchmark, grid, progress=progress, cancel=cancel).notes
        receipt.notes = tuple(_VOICE.plain(workspace, note) for note in notes)

    _VOICE.start_errand(workspace, _RETRIEVING, work)


def import_replies(workspace: Workspace, replace: bool = False) -> None:
    qa, benchmark, replies = (
        workspace.project.qa,
        _benchmark(workspace),
        workspace.page_trays["replies"].content(),
    )
    if replies is None:
        raise InputError('Choose a file for "Replies".')

    def work(progress: Report, cancel: Event, receipt: Receipt) -> None:
        notes = qa.import_replies(benchmark, replies, replace=replace, progress=progress, cancel=cancel)
        receipt.notes = tuple(_VOICE.plain(workspace, note) for note in notes)

    _VOICE.start_errand(workspace, _IMPORTING, work, loads_a_model=False)


def _benchmark(workspace: Workspace) -> Path | None:
    return workspace.page_trays["benchmark"].content()


def _grid(workspace: Workspace, order: Order) -> Grid:
    added = workspace.page_trays["corpus"].content()
    corpora = [*order.corpora, *([f"documents={added}"] if added else [])]
    return Grid(corpora=corpora, **order.model_dump(exclude_none=True, exclude={"corpora"}))


FUNCTIONS = (estimate_grid, run_grid, measure_retrieval, import_replies)
