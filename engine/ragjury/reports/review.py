"""Everything that one `ragjury report` asks for, computed once for the terminal, the JSON and the files."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

from ragjury.metrics import ALL_METRICS, select
from ragjury.records import InputError
from ragjury.reports.agreement import MetricAgreement, metric_agreement
from ragjury.reports.comparison import Comparison, against, compare
from ragjury.reports.gates import Condition, Gate, fail_if_worse, fail_under
from ragjury.reports.lineage import Lineage
from ragjury.reports.slices import MOST_SLICES, listing
from ragjury.reports.summary import FullReport, full_report
from ragjury.reports.view import Scope, View
from ragjury.store import Database

QUERIES_LISTED = 20


@dataclass(frozen=True)
class Request:
    """The flags of `ragjury report`. The gates are written as on the command line."""

    metrics: str | Iterable[str] | None = None
    confidence: float = 0.95
    where: Mapping[str, str] | None = None
    by: str | None = None
    baseline: str | None = None
    systems: Sequence[str] = ()
    fail_under: Sequence[str] = ()
    fail_if_worse: Sequence[str] = ()
    agreement: bool = False


@dataclass(frozen=True)
class Slices:
    """A report for each value of a column; "" stands for the answers with none."""

    column: str = ""
    reports: Mapping[str, FullReport] = field(default_factory=dict)


class Review:
    """Making one checks the request, and raises `InputError` for whatever is wrong with it."""

    def __init__(self, database: Database, request: Request) -> None:
        request, changes = _with_runs(database, request)
        self.request = request
        conditions = [
            *(Condition.parse("fail_under", written) for written in request.fail_under),
            *(Condition.parse("fail_if_worse", written) for written in request.fail_if_worse),
        ]
        self._conditions = list(dict.fromkeys(conditions))
        names = [metric.name for metric in select(request.metrics, ALL_METRICS)]
        self.metrics = select([*names, *(condition.metric for condition in conditions)], ALL_METRICS)
        self.baseline = request.baseline
        if self.baseline is None and request.fail_if_worse:
            self.baseline = next(iter(changes.values())) if changes else _first_of_two(database)
        named = [name for name in (self.baseline, *changes.values(), *request.systems) if name is not None]
        self.view = View.read(database, request.where, request.confidence, named if request.systems else ())
        self.view.scope.require(named)
        self._systems = list(dict.fromkeys(request.systems or self.view.scope.systems))
        if not request.systems and (conditions or self.baseline is not None):
            self._systems = self.view.scope.lineage.current(self._systems)
        # Each system that is compared, with its baseline.
        self._pairs = changes or {
            name: self.baseline
            for name in self._systems
            if self.baseline is not None and name != self.baseline
        }
        if self.baseline is not None and not self._pairs:
            raise InputError(
                f'"{self.baseline}" is the baseline, and there is no other system to compare with it. '
                "Import one, or name one with --system."
            )
        if conditions and not self._systems:
            raise InputError("The project has no answers to gate. Import and score some first.")
        self.slices = Slices() if request.by is None else self._sliced(request.by)

    @cached_property
    def report(self) -> FullReport:
        return self._turned(full_report(self.view, self.metrics))

    @cached_property
    def comparisons(self) -> tuple[Comparison, ...]:
        """On the first metric that must not get worse, or else on the report's first."""
        metric = next((row.metric for row in self._conditions if row.gate == "fail_if_worse"), None)
        return tuple(
            compare(self.view, self.report, baseline, system, metric, QUERIES_LISTED)
            for system, baseline in self._pairs.items()
        )

    @cached_property
    def gates(self) -> tuple[Gate, ...]:
        spared = None if self.request.systems else self.request.baseline
        found = []
        for condition in self._conditions:
            if condition.gate == "fail_under":
                gated = [system for system in self._systems if system != spared]
                found += [fail_under(self.view, self.report, condition, system) for system in gated]
            else:
                found += [
                    fail_if_worse(self.view, self.report, condition, *pair) for pair in self._pairs.items()
                ]
        return tuple(found)

    @cached_property
    def agreement(self) -> MetricAgreement:
        return metric_agreement(self.view, self.metrics)

    def to_dict(self) -> dict[str, Any]:
        """The report's keys, and one more for each thing that was asked for."""
        result = self.report.to_dict()
        if self.baseline is not None:
            result |= {"baseline": self.baseline, "comparisons": [asdict(row) for row in self.comparisons]}
        if self._conditions:
            result["gates"] = [asdict(gate) for gate in self.gates]
        if self.request.agreement:
            result["agreement"] = asdict(self.agreement)
        if self.slices.column:
            keys = ("systems", "differences", "counts", "diagnosis", "notes")
            parts = {
                value: replace(part, answers=()).to_dict() for value, part in self.slices.reports.items()
            }
            result["slices"] = [
                {"column": self.slices.column, "value": value} | {key: part[key] for key in keys}
                for value, part in parts.items()
            ]
        return result

    def _sliced(self, written: str) -> Slices:
        columns = self.view.scope.columns
        column = columns.name(written)
        values = {columns.cells[column].get(heading.id) for heading in self.view.sheet.headings} - {None}
        if len(values) > MOST_SLICES:
            raise InputError(
                f'The column "{column}" has {len(values):,} values, and --by takes up to {MOST_SLICES}. '
                "Pick one with --where, or export the answers with --csv."
            )
        views = self.view.split(column)
        return Slices(column, {v: self._turned(full_report(part, self.metrics)) for v, part in views.items()})

    def _turned(self, report: FullReport) -> FullReport:
        baselines = set(self._pairs.values())
        if len(baselines) > 1:
            turned = (row for baseline in sorted(baselines) for row in against(report.differences, baseline))
            return replace(
                report, differences=tuple(r for r in turned if self._pairs.get(r.system) == r.baseline)
            )
        return replace(report, differences=against(report.differences, *baselines)) if baselines else report


def _with_runs(database: Database, request: Request) -> tuple[Request, dict[str, str]]:
    """A live system's name means its newest run. A gate with no baseline sets each against its run before."""
    with database.read() as transaction:
        lineage = Lineage(transaction)
    baseline = request.baseline and lineage.resolved(request.baseline)
    systems = [lineage.resolved(name) for name in request.systems]
    changes = lineage.changes(systems) if baseline is None and request.fail_if_worse else {}
    if changes and (alone := [name for name in systems if name not in changes]):
        raise InputError(f'"{alone[0]}" has no earlier run to compare with. Name one with --baseline.')
    return replace(request, baseline=baseline, systems=systems), changes


def _first_of_two(database: Database) -> str:
    with database.read() as transaction:
        systems = Scope(transaction, None).systems
    if len(systems) < 2:
        raise InputError(
            "--fail-if-worse compares two systems. Import the baseline's answers too, or run it again."
        )
    if len(systems) > 2:
        raise InputError(
            f"--fail-if-worse needs --baseline to say which to compare with: {listing(systems)}."
        )
    return systems[0]
