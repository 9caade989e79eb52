"""The frame around every page: which project is open, and how its scoring is going."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from ragjury.metrics import ALL_METRICS
from ragjury.metrics.titles import metric_title
from ragjury_gui.access import User
from ragjury_gui.workspace import Workspace


def status(workspace: Workspace, user: User) -> dict[str, Any]:
    """Polled by every open page, so it does not open the project's file."""
    run = workspace.own_run() if user.owner else None
    return {
        "project": workspace.token,
        "name": "Demo" if workspace.is_demo else workspace.project.path.name,
        "demo": workspace.is_demo,
        "job": run
        and asdict(run.status)
        | {"errand": run.task.title, "judge": "again", "transcribe": run.task.transcribe},
        "user": asdict(user),
        "revision": workspace.project.revision(),
    }


def metrics(workspace: Workspace) -> dict[str, Any]:
    """`short` is the title for where the family's name stands beside it."""
    return {
        name: {
            "title": metric_title(name),
            "short": m.title,
            "question": m.question,
            "pooled": m.pooled,
            "family": m.family,
            "calibratable": m.calibratable,
        }
        for name, m in ALL_METRICS.items()
    }


def start_scoring(
    workspace: Workspace, judge: str = "", transcribe: bool | None = None, first: str = ""
) -> None:
    workspace.resume() if judge else workspace.start(workspace.scoring(transcribe=transcribe, first=first))


def cancel_scoring(workspace: Workspace) -> None:
    workspace.cancel()


def dismiss_job(workspace: Workspace) -> None:
    workspace.dismiss()


FOR_ANNOTATORS: tuple[Callable[..., object], ...] = (status, metrics)
FUNCTIONS = (*FOR_ANNOTATORS, start_scoring, cancel_scoring, dismiss_job)
