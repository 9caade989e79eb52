"""The part of the facade that reports from stored verdicts. It loads no model."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from ragjury.metrics import ALL_METRICS, select
from ragjury.records import InputError
from ragjury.reports import phrases
from ragjury.reports.claim_changes import ChangedClaim
from ragjury.reports.claim_texts import named_query, shortened, signed
from ragjury.reports.comparison import ChangedQuery, Comparison, compare
from ragjury.reports.comparison_rule import Contrast, against, lead_metric, shown_metric
from ragjury.reports.diagnosis import (
    DiagnosedClaim,
    DiagnosedClaims,
    Diagnosis,
    Share,
    diagnose,
    diagnosed_claims,
)
from ragjury.reports.export import Format, format_of, outputs, write
from ragjury.reports.gates import Gate
from ragjury.reports.leader import Standing, standing_on
from ragjury.reports.lost_answers import Loss, Marks
from ragjury.reports.metric_agreement import MetricAgreement, Tau, metric_agreement
from ragjury.reports.review import Request, Review, Slices
from ragjury.reports.slices import MOST_SLICES, Columns, described
from ragjury.reports.summary import FullReport, full_report, scores_of
from ragjury.reports.view import View
from ragjury.scoring.project_folder import PathLike, ProjectFolder
from ragjury.store import answer_pairs, answers

__all__ = [
    "ChangedClaim",
    "ChangedQuery",
    "Comparison",
    "DiagnosedClaim",
    "DiagnosedClaims",
    "Diagnosis",
    "Format",
    "FullReport",
    "Gate",
    "Loss",
    "MetricAgreement",
    "Reporting",
    "Request",
    "Review",
    "Share",
    "Slices",
    "Standing",
    "Tau",
    "against",
    "described",
    "named_query",
    "outputs",
    "phrases",
    "shortened",
    "shown_metric",
    "signed",
    "write",
]

Names = str | Iterable[str] | None
Where = Mapping[str, str] | None


class Reporting(ProjectFolder):
    """`where` keeps the answers with these values in these columns; see `slices`."""

    def report(self, metrics: Names = None, *, confidence: float = 0.95, where: Where = None) -> FullReport:
        """The scores by the project's last judge, corrected wherever people's labels allow."""
        chosen = select(metrics, ALL_METRICS)
        return full_report(View.read(self.database, where, confidence), chosen)

    def standing(
        self, metric: str, *, where: Where = None, confidence: float = 0.95, plain: bool = False
    ) -> Standing:
        """Who leads on a metric. An F1 gives way to its calibrated pooled form, unless `plain`."""
        view, chosen = View.read(self.database, where, confidence), select([metric], ALL_METRICS)
        report, name = scores_of(view, chosen), chosen[0].name
        return standing_on(view, report, name if plain else shown_metric(report, name))

    def slices(self) -> dict[str, list[str]]:
        """The values of `group` and of the files' extra columns, for those that have at most 100."""
        with self.database.read() as transaction:
            columns = Columns(answers.headings(transaction), answer_pairs.load(transaction))
        found = {name: columns.values(name) for name in columns.cells}
        return {name: values for name, values in found.items() if len(values) <= MOST_SLICES}

    def compare(
        self,
        baseline: str,
        system: str | None = None,
        metric: str | None = None,
        *,
        where: Where = None,
        limit: int = 20,
        confidence: float = 0.95,
        plain: bool = False,
    ) -> tuple[Comparison, ...]:
        """Set `system`, or else each other system, against the baseline.

        Each lists the `limit` queries that fell most on `metric`, and those that rose most. An F1 gives
        way to its calibrated pooled form, unless `plain`.
        """
        name = select([metric], ALL_METRICS)[0].name if metric else None
        if system == baseline:
            raise InputError(f'"{system}" is the baseline. Name another system to compare with it.')
        view = View.read(self.database, where, confidence, (baseline, system) if system else ())
        view.scope.require([baseline])
        report = scores_of(view, list(ALL_METRICS.values()))
        name = name if plain or not name else shown_metric(report, name)
        marks = Marks(view, ALL_METRICS[name or lead_metric(report) or next(iter(ALL_METRICS))])
        others = [system] if system else [other for other in view.scope.systems if other != baseline]
        return tuple(compare(Contrast(marks, report, other, baseline), max(limit, 0)) for other in others)

    def diagnosis(self, *, where: Where = None) -> Diagnosis:
        """Whether each system's missed and wrong claims are the retriever's fault or the generator's."""
        return diagnose(self.database, where)

    def diagnosed_claims(
        self, system: str, outcome: str, *, page: int = 1, where: Where = None
    ) -> DiagnosedClaims:
        """One page of the claims behind a number of the diagnosis."""
        return diagnosed_claims(self.database, system, outcome, page, where)

    def metric_agreement(
        self, metrics: Names = None, *, where: Where = None, confidence: float = 0.95
    ) -> MetricAgreement:
        """How well each metric orders the systems on each query as people's ratings do."""
        chosen = select(metrics, ALL_METRICS)
        return metric_agreement(View.read(self.database, where, confidence), chosen)

    def export(
        self,
        file: PathLike,
        metrics: Names = None,
        *,
        where: Where = None,
        by: str | None = None,
        baseline: str | None = None,
        confidence: float = 0.95,
        overwrite: bool = False,
        system: str | None = None,
        lead: str | None = None,
        plain: bool = False,
    ) -> None:
        """Write a report (.html) or a table of the answers (.csv, .parquet), by the file's ending.

        It keeps to `system` and the baseline if a system is named, and leads with the metric `lead`.
        """
        files = outputs({format_of(Path(file)): Path(file)}, overwrite)
        systems = [system] if system else []
        request = Request(metrics, confidence, where, by, baseline, systems, lead=lead, plain=plain)
        write(self.review(request), files)

    def review(self, request: Request) -> Review:
        """What `ragjury report` shows."""
        return Review(self.database, request)
