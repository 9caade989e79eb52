"""Did my change help? One system against a baseline, query by query and claim by claim."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ragjury.annotation.report import human_column
from ragjury.metrics import ALL_METRICS, F1, METRICS, Metric
from ragjury.reports.texts import accounts_of
from ragjury.reports.view import View
from ragjury.scoring.column import Column
from ragjury.scoring.results import Difference, Report
from ragjury.stats.paired import TIE
from ragjury.store import outcomes

Change = Literal["lost", "unsupported", "dropped", "gained", "fixed", "added"]

CHANGES: dict[Change, str] = {
    "lost": "Lost",
    "unsupported": "Newly unsupported",
    "dropped": "Supported, no longer said",
    "gained": "Gained",
    "fixed": "Unsupported before, now gone or supported",
    "added": "Supported, newly said",
}
_FOR_THE_WORSE = ("lost", "unsupported", "dropped")
# The texts of one answer's terms for one metric, with whether each holds; None without a verdict.
_Said = dict[str, bool | None]


@dataclass(frozen=True, slots=True)
class ChangedClaim:
    """What the answer should cover is `lost` or `gained`; the other changes are to what it says itself."""

    text: str
    change: Change
    title: str
    worse: bool
    metric: str


@dataclass(frozen=True, slots=True)
class ChangedQuery:
    """`before` is the baseline's value. The `claims` that went the same way as the value come first."""

    query_id: str
    query: str
    before: float
    after: float
    claims: tuple[ChangedClaim, ...] = ()


@dataclass(frozen=True)
class Comparison:
    """`differences` are `system` minus `baseline` on every metric, and `difference` the one on `metric`.

    On that metric, by `basis`, `worse` queries fell, `better` rose and `same` stayed; `unpaired` have a
    value on one side only. `worse_queries` and `better_queries` list those that moved most.
    """

    system: str
    baseline: str
    metric: str
    basis: Literal["judge", "human"]
    difference: Difference | None
    differences: tuple[Difference, ...]
    worse: int
    better: int
    same: int
    unpaired: int
    worse_queries: tuple[ChangedQuery, ...]
    better_queries: tuple[ChangedQuery, ...]


class Pairing:
    """Two systems' values on the queries that both have one for, from the worst change to the best.

    They are people's only if people labelled all of both systems' checks, so like is set against like.
    """

    def __init__(self, view: View, metric: Metric | F1, system: str, baseline: str) -> None:
        sheet, names = view.sheet, (baseline, system)
        studies = [view.ledger.study(name, metric) for name in names]
        full = [study for study in studies if study and study.basis == "human"]
        self.basis: Literal["judge", "human"] = "human" if len(full) == 2 else "judge"
        self.labels: dict[str | None, float | None] = {}
        if self.basis == "human":
            self.labels = {id: v for study in full for s in study.surveys for id, v in s.values.items()}
            columns = [human_column(sheet, n, metric, study) for n, study in zip(names, full, strict=True)]
        else:
            columns = [column_of(view, name, metric) for name in names]
        before, after = (
            {query: cell for query, cell in column.cells.items() if cell.outcome.value is not None}
            for column in columns
        )
        pairs = {query: (before[query], cell) for query, cell in after.items() if query in before}
        self.answers = {query: (old.heading.id, new.heading.id) for query, (old, new) in pairs.items()}
        self.unpaired = len(before.keys() ^ after.keys())
        self.emptied = before.keys() - after.keys()
        self.gone = len(self.emptied)
        rows = (
            ChangedQuery(
                query,
                new.heading.query or old.heading.query,
                old.outcome.value or 0.0,
                new.outcome.value or 0.0,
            )
            for query, (old, new) in pairs.items()
        )
        self.queries = sorted(rows, key=lambda row: row.after - row.before)
        self.worse = [row for row in self.queries if row.after < row.before - TIE]
        risen = (row for row in self.queries if row.after > row.before + TIE)
        self.better = sorted(risen, key=lambda row: row.before - row.after)


def column_of(view: View, system: str, metric: Metric | F1) -> Column:
    """The judge's column; an empty one if the slice holds no answer of the system."""
    if system not in view.sheet.systems:
        return Column(system, metric.name, {}, view.sheet.clusters, metric.pooled)
    return view.sheet.column(system, metric)


def explaining(metric: Metric | F1) -> tuple[Metric, ...]:
    """The metrics whose checks show why an answer scored as it did. ROUGE and ratings have none to show."""
    return (metric if metric.calibratable and metric.name in METRICS else METRICS["info_f1"]).parts


def held(label: float | None) -> bool | None:
    """People's mean label as a verdict; None where they are evenly divided."""
    return None if label is None or label == 0.5 else label > 0.5


def against(differences: Iterable[Difference], baseline: str) -> tuple[Difference, ...]:
    """Those that involve the baseline, each turned so that it is the one subtracted."""
    return tuple(
        row
        if row.baseline == baseline
        # Subtracting from 0 keeps a zero from turning negative.
        else replace(
            row,
            system=row.baseline,
            baseline=baseline,
            value=0 - row.value,
            low=0 - row.high,
            high=0 - row.low,
        )
        for row in differences
        if baseline in (row.system, row.baseline)
    )


def lead_metric(report: Report) -> str | None:
    """The first metric that most systems have a value for; its pooled form if labels have corrected that."""
    bases: dict[str, list[str]] = {}
    for score in report.systems:
        if score.value is not None:
            bases.setdefault(score.metric, []).append(score.basis)
    first = max(bases, key=lambda name: len(bases[name]), default=None)
    return f"{first}_pooled" if "calibrated" in bases.get(f"{first}_pooled", ()) else first


def compare(
    view: View, report: Report, baseline: str, system: str, metric: str | None, limit: int
) -> Comparison:
    differences = tuple(row for row in against(report.differences, baseline) if row.system == system)
    pair = replace(report, systems=tuple(s for s in report.systems if s.system in (system, baseline)))
    goal = ALL_METRICS[metric or lead_metric(pair) or next(iter(ALL_METRICS))]
    pairing = Pairing(view, goal, system, baseline)
    worse, better = pairing.worse[:limit], pairing.better[:limit]
    said = _statements(view, goal, pairing, [row.query_id for row in (*worse, *better)])

    def explained(row: ChangedQuery) -> ChangedQuery:
        old, new = pairing.answers[row.query_id]
        sides = [
            (part, said.get((old, part.name), {}), said.get((new, part.name), {}))
            for part in explaining(goal)
        ]
        return replace(row, claims=changed_claims(sides, fell=row.after < row.before))

    return Comparison(
        system=system,
        baseline=baseline,
        metric=goal.name,
        basis=pairing.basis,
        difference=next((row for row in differences if row.metric == goal.name), None),
        differences=differences,
        worse=len(pairing.worse),
        better=len(pairing.better),
        same=len(pairing.queries) - len(pairing.worse) - len(pairing.better),
        unpaired=pairing.unpaired,
        worse_queries=tuple(map(explained, worse)),
        better_queries=tuple(map(explained, better)),
    )


def changed_claims(sides: Sequence[tuple[Metric, _Said, _Said]], fell: bool) -> tuple[ChangedClaim, ...]:
    """`sides` holds each part of the metric, with what the baseline's answer and the new one said."""
    found = [
        ChangedClaim(text, change, CHANGES[change], change in _FOR_THE_WORSE, part.name)
        for part, before, after in sides
        for text, change in _changes(part, before, after)
    ]
    # Any rewording drops and adds supported claims, so they are told only when nothing else explains it.
    telling = [claim for claim in found if claim.change not in ("dropped", "added")]
    if not any(claim.worse == fell for claim in telling):
        telling += [claim for claim in found if claim.change == ("dropped" if fell else "added")]
    order = list(CHANGES)
    return tuple(sorted(telling, key=lambda claim: (claim.worse != fell, order.index(claim.change))))


def _changes(part: Metric, before: _Said, after: _Said) -> Iterator[tuple[str, Change]]:
    """A term with no verdict on either side is never called a change."""
    for text in before | after:
        if (text in before and before[text] is None) or (text in after and after[text] is None):
            continue
        old, new = before.get(text), after.get(text)
        if old == new:
            continue
        if part.over in ("reference", "nuggets"):
            if old is not None and new is not None:
                yield text, "gained" if new else "lost"
        elif new is False:
            yield text, "unsupported"
        elif old is False:
            yield text, "fixed"
        else:
            yield text, "added" if new else "dropped"


def _statements(
    view: View, metric: Metric | F1, pairing: Pairing, queries: Sequence[str]
) -> Mapping[tuple[int, str], _Said]:
    ids = [id for query in queries for id in pairing.answers[query]]
    parts = {part.name: part for part in explaining(metric)}
    if not ids:
        return {}
    with view.database.read() as transaction:
        terms = outcomes.of_answers(transaction, view.scope.judge, ids, parts)
        accounts = accounts_of(transaction, ids)
    said: dict[tuple[int, str], _Said] = {}
    for term in terms:
        account, holds = accounts.get((term.answer, parts[term.metric].over)), term.holds
        if term.check_id in pairing.labels:
            holds = held(pairing.labels[term.check_id])
        if text := account.claims[term.claim].text if account else term.about:
            said.setdefault((term.answer, term.metric), {})[text] = holds
    return said
