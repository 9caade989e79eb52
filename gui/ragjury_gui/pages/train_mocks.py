"""The test of a judge on nine mock systems."""

from functools import partial
from threading import Event
from typing import Any

from pydantic import BaseModel

from ragjury import ModelError
from ragjury.jobs.usage import UsageRecord
from ragjury.records import Watcher
from ragjury_gui.background_task import Task
from ragjury_gui.pages.judges import distinct_titles, title_of
from ragjury_gui.wording import for_page
from ragjury_gui.workspace import Workspace

TASK = "Testing on mock systems"


class MockTestForm(BaseModel):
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
        "headline": last and last.headline,
        "problem": state.problem,
        "judges": list(distinct_titles(specs).items()),
        "last": last
        and last.to_dict() | {"judge": title_of(last.judge), "notes": list(map(for_page, last.notes))},
    }


def run_test(workspace: Workspace, trial: MockTestForm) -> Task:
    training, table = workspace.project.training, workspace.form_uploads["labelled"].content()
    options = trial.model_dump(exclude_none=True)

    def work(progress: Watcher, cancel: Event, receipt: UsageRecord) -> None:
        test = training.mock_systems(table, **options, progress=progress, cancel=cancel, receipt=receipt)
        if test.failed == test.checks:
            raise ModelError(test.notes[0])

    return Task(TASK, work, partial(training.mock_estimate, table, **options), [trial.judge])


FUNCTIONS = (run_test,)
