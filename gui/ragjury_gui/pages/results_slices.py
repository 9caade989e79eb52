"""Results for the answers that have one value in a column, and one metric across a column's values."""

from functools import lru_cache
from typing import Any

from ragjury.project import Project
from ragjury.reports.review import Request
from ragjury.reports.summary import FullReport
from ragjury.scoring.results import Score
from ragjury_gui.pages.metric_families import family
from ragjury_gui.workspace import Workspace

Where = dict[str, str] | None


def report_on(workspace: Workspace, where: Where) -> FullReport:
    if not where:
        return workspace.report()
    return _sliced(workspace.project, workspace.project.revision(), tuple(where.items()))


def columns_of(workspace: Workspace) -> list[dict[str, Any]]:
    """The columns that tell answers apart."""
    if not workspace.has_answers():
        return []
    found = _columns(workspace.project, workspace.project.revision())
    return [{"name": name, "values": values} for name, values in found.items() if len(values) > 1]


def breakdown(workspace: Workspace, metric: str, by: str, where: Where = None) -> dict[str, Any]:
    """The scores for each value of the column `by`, and the two values on which a system differs most."""
    family(metric)
    slices = workspace.project.review(Request([metric], where=where, by=by)).slices
    rows = [
        {"value": value, "scores": {score.system: score for score in report.systems}}
        for value, report in slices.reports.items()
    ]
    by_system: dict[str, dict[str, Score]] = {}
    for value, report in slices.reports.items():
        for score in report.systems:
            if score.value is not None:
                by_system.setdefault(score.system, {})[value] = score
    notes = [note for report in slices.reports.values() for note in report.notes if "slice" in note]
    return {
        "column": slices.column,
        "rows": rows,
        "spread": _widest(by_system),
        "notes": list(dict.fromkeys(notes)),
    }


def _widest(by_system: dict[str, dict[str, Score]]) -> dict[str, str] | None:
    """Goes by the gap between the intervals, so that a slice of one answer does not make the headline."""
    gaps = []
    for system, scores in by_system.items():
        pairs = [
            ((strong.low or 0) - (weak.high or 0), best, worst)
            for best, strong in scores.items()
            for worst, weak in scores.items()
            if (strong.value or 0) > (weak.value or 0) and strong.basis == weak.basis
        ]
        gaps += [(*max(pairs), system)] if pairs else []
    if not gaps:
        return None
    _, best, worst, system = max(gaps)
    return {"system": system, "best": best, "worst": worst}


# `revision` is only there to key the caches: sorting and paging then compute nothing again.
@lru_cache(maxsize=2)
def _sliced(project: Project, revision: str, where: tuple[tuple[str, str], ...]) -> FullReport:
    return project.report(where=dict(where))


@lru_cache(maxsize=1)
def _columns(project: Project, revision: str) -> dict[str, list[str]]:
    return project.slices()
