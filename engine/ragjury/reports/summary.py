"""The report on a view, with its diagnosis."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields

from ragjury.annotation.calibration.calibrated_scores import calibrated_report
from ragjury.metrics import ALL_METRICS, F1, Metric, parts_of
from ragjury.reports.comparison_rule import lead_metric, shown_metric
from ragjury.reports.diagnosis import SIDES, Share, shares
from ragjury.reports.leader import Standing, standing_on
from ragjury.reports.view import View
from ragjury.scoring.results import Report


@dataclass(frozen=True)
class FullReport(Report):
    """`where` holds the conditions of the slice that it is about, if it is about one.

    `standing` says who leads on its first metric.
    """

    diagnosis: tuple[Share, ...] = ()
    where: dict[str, str] = field(default_factory=dict)
    standing: Standing | None = None


def scores_of(view: View, metrics: Sequence[Metric | F1]) -> Report:
    """An F1 brings its pooled form along where a sample of labels corrects that."""
    chosen = {metric.name: metric for metric in metrics}
    for pooled in [ALL_METRICS[name] for m in metrics if (name := f"{m.name}_pooled") in ALL_METRICS]:
        studies = (view.ledger.study(system, pooled) for system in view.sheet.systems)
        if any(study and study.basis == "calibrated" for study in studies):
            chosen[pooled.name] = pooled
    return calibrated_report(view.sheet, view.ledger, list(chosen.values()), view.confidence)


def full_report(
    view: View,
    metrics: Sequence[Metric | F1],
    diagnosed: bool = True,
    lead: str | None = None,
    plain: bool = False,
) -> FullReport:
    """Its standing is on the metric `lead`, by default the first. A `plain` F1 does not give way."""
    report = scores_of(view, metrics)
    members = {member.name: getattr(report, member.name) for member in fields(report)}
    members["notes"] += (*view.notes, *view.scope.lineage.notes(view.sheet.systems))
    asked, scored = {part.name for part in parts_of(metrics)}, view.sheet.planned
    if diagnosed and any(asked.intersection(pair) and scored.issuperset(pair) for pair in SIDES.values()):
        with view.database.read() as transaction:
            members["diagnosis"] = shares(transaction, view.scope, view.ids)
    lead = (lead if plain else shown_metric(report, lead)) if lead else lead_metric(report)
    return FullReport(**members, where=view.scope.where, standing=standing_on(view, report, lead))
