"""The test of a judge on nine mock systems."""

from threading import Event
from typing import Any

from pydantic import BaseModel

from ragjury import ModelError
from ragjury.jobs.usage import RunEstimate, UsageRecord
from ragjury_gui.pages.jobs import Report
from ragjury_gui.pages.judges import distinct_titles, require_shown, title_of
from ragjury_gui.pages.train_words import plain, plainly, start_errand
from ragjury_gui.workspace import Workspace

ERRAND = "Testing on mock systems"


class Trial(BaseModel):
    """What is left open has the engine's default. With no labelled file, the labels are the project's."""

    judge: str
    criterion: str | None = None
    labels: int | None = None
    seeds: int | None = None
    positives: int | None = None
    size: int | None = None


def describe(workspace: Workspace) -> dict[str, Any]:
    state, listed = workspace.project.training.mock_state(), workspace.comparison().judges
    specs = list(dict.fromkeys([workspace.overview().judge, *(row.judge for row in listed)]))
    last = state.last
    return {
        "labelled": state.labelled,
        "problem": plain(workspace, state.problem),
        "judges": list(distinct_titles(specs).items()),
        "last": last
        and last.to_dict()
        | {"judge": title_of(last.judge), "notes": [plain(workspace, note) for note in last.notes]},
    }


def estimate_test(workspace: Workspace, trial: Trial) -> RunEstimate:
    table = workspace.page_trays["labelled"].content()
    with plainly(workspace):
        return workspace.project.training.mock_estimate(table, **trial.model_dump(exclude_none=True))


def run_test(workspace: Workspace, trial: Trial, shown: list[str]) -> None:
    require_shown([trial.judge], shown)
    training, table = workspace.project.training, workspace.page_trays["labelled"].content()
    options = trial.model_dump(exclude_none=True)

    def work(progress: Report, cancel: Event, receipt: UsageRecord) -> None:
        test = training.mock_systems(table, **options, progress=progress, cancel=cancel, receipt=receipt)
        if test.failed == test.checks:
            raise ModelError(test.notes[0])

    start_errand(workspace, ERRAND, work)


FUNCTIONS = (estimate_test, run_test)
