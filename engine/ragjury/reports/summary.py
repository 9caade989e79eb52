"""The report on a view, with its diagnosis."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields

from ragjury.annotation.report import calibrated_report
from ragjury.metrics import F1, Metric, parts_of
from ragjury.reports.diagnosis import SIDES, Share, shares
from ragjury.reports.view import View
from ragjury.scoring.results import Report


@dataclass(frozen=True)
class FullReport(Report):
    """`where` holds the conditions of the slice that it is about, if it is about one."""

    diagnosis: tuple[Share, ...] = ()
    where: dict[str, str] = field(default_factory=dict)


def full_report(view: View, metrics: Sequence[Metric | F1], diagnosed: bool = True) -> FullReport:
    report = calibrated_report(view.sheet, view.ledger, metrics, view.confidence)
    members = {member.name: getattr(report, member.name) for member in fields(report)}
    members["notes"] += (*view.notes, *view.scope.lineage.notes(view.sheet.systems))
    asked, scored = {part.name for part in parts_of(metrics)}, {name for _, name in view.sheet.tallies}
    if diagnosed and any(asked.intersection(pair) and scored.issuperset(pair) for pair in SIDES.values()):
        with view.database.read() as transaction:
            members["diagnosis"] = shares(transaction, view.scope, view.ids)
    return FullReport(**members, where=view.scope.where)
