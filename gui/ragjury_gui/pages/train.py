"""Train: can a judge do better on this project's labels and documents, and how well does it rank?"""

from collections.abc import Callable
from typing import Any

from ragjury_gui.pages import judges, page_files, train_examples, train_judges, train_labels, train_mocks
from ragjury_gui.pages.page import Page
from ragjury_gui.workspace import Workspace

# For each view: the title of its task, and what it shows.
_VIEWS: dict[str, tuple[str, Callable[[Workspace], dict[str, Any]]]] = {
    "labels": (train_labels.TASK, train_labels.describe),
    "examples": (train_examples.TASK, train_examples.describe),
    "judges": (train_judges.TASK, train_judges.describe),
    "test": (train_mocks.TASK, train_mocks.describe),
}


def training(workspace: Workspace, view: str = "") -> dict[str, Any]:
    """With no such view, it is the one whose work ran last."""
    last = next((name for name, (title, _) in _VIEWS.items() if title == workspace.last_task()), "")
    name = view if view in _VIEWS else last or "labels"
    run = judges.last_run(workspace) if name == last else {"spent": None, "notes": []}
    return {
        "name": name,
        "last_run": name == last,
        **run,
        "has_answers": workspace.has_answers(),
        "files": page_files.listing(workspace),
        "shown": _VIEWS[name][1](workspace),
    }


PAGE = Page(
    "train",
    "Train",
    (
        training,
        judges.use_judge,
        *page_files.FUNCTIONS,
        *train_labels.FUNCTIONS,
        *train_examples.FUNCTIONS,
        *train_judges.FUNCTIONS,
        *train_mocks.FUNCTIONS,
    ),
)
