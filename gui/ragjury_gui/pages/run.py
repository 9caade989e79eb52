"""Run: what does a live system answer now, and how has it done over time?"""

from dataclasses import asdict, replace
from typing import Any

from ragjury.live.run_history import History
from ragjury_gui.pages import judges, page_files, run_systems
from ragjury_gui.pages.page import Page
from ragjury_gui.workspace import Workspace

_LISTED_QUERIES = 5


def runs(
    workspace: Workspace,
    view: str = "",
    system: str = "",
    metric: str = "",
    before: str = "",
    after: str = "",
) -> dict[str, Any]:
    systems = workspace.project.live.systems()
    with_runs = [one.name for one in systems if one.runs]
    name = view if view in ("collect", "history") else "history" if with_runs else "collect"
    own_run = workspace.last_task() in run_systems.TASKS
    if name == "collect":
        shown = run_systems.describe(workspace, systems)
    else:
        chosen = system if system in with_runs else next(iter(with_runs), None)
        shown = {"systems": with_runs} | (
            _history(workspace, chosen, metric, before, after) if chosen else {}
        )
    return {
        "name": name,
        "last_run": own_run,
        **(judges.last_run(workspace) if own_run else {"spent": None, "notes": []}),
        "files": page_files.listing(workspace),
        "shown": shown,
    }


def remove_run(workspace: Workspace, run: str) -> None:
    workspace.require_idle()
    workspace.project.remove_system(run)


def _history(workspace: Workspace, system: str, metric: str, before: str, after: str) -> dict[str, Any]:
    """Unless told otherwise, the newest run meets the baseline that a gate would give it."""
    history: History = workspace.once(("history", system), lambda project: project.live.history(system))
    metrics, latest = list(dict.fromkeys(score.metric for score in history.scores)), history.comparison
    metric = metric if metric in metrics else latest.metric if latest else next(iter(metrics), "")
    names = [run.system for run in history.runs] if metric else []
    after = after if after in names else next(reversed(names), "")
    others = [run.system for run in history.runs if run.system != after and run.answered and metric]
    earlier = [name for name in names[: names.index(after)] if name in others] if names else []
    usual = latest.baseline if latest and latest.system == after else next(reversed(earlier or others), "")
    before = before if before in others else usual
    comparison = latest
    if not latest or (latest.baseline, latest.system, latest.metric) != (before, after, metric):
        comparison = workspace.once(
            ("change", before, after, metric),
            lambda project: (
                project.compare(before, after, metric, limit=_LISTED_QUERIES)[0] if before else None
            ),
        )
    return {
        "system": system,
        "runs": [run_systems.worded(asdict(replace(run, calls=()))) for run in history.runs],
        "scores": history.scores,
        "metric": metric,
        "comparable": names,
        "comparison": comparison,
    }


PAGE = Page("run", "Run", (runs, remove_run, *run_systems.FUNCTIONS, *page_files.FUNCTIONS))
