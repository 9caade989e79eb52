"""Conditions on scores that a CI job can fail by. A gate that cannot tell does not pass."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from ragjury.annotation.report import human_column
from ragjury.metrics import ALL_METRICS, METRICS, select
from ragjury.records import InputError
from ragjury.records.wording import count
from ragjury.reports.comparison import Pairing, against, column_of
from ragjury.reports.lineage import MOST_LACKING
from ragjury.reports.phrases import lacking, level
from ragjury.reports.texts import named_query, signed
from ragjury.reports.view import View
from ragjury.scoring.coverage import coverage
from ragjury.scoring.results import Difference, Report, Score
from ragjury.stats.paired import TIE, chance_of_fall

Kind = Literal["fail_under", "fail_if_worse"]
Outcome = Literal["passed", "under", "worse", "cannot_tell"]

_NAMED, _LISTED = 3, 20


@dataclass(frozen=True, slots=True)
class Condition:
    """`limit` is the least value allowed or, for `fail_if_worse`, the greatest fall if one is given."""

    gate: Kind
    metric: str
    limit: float | None

    @classmethod
    def parse(cls, gate: Kind, written: str) -> "Condition":
        flag = f"--{gate.replace('_', '-')}"
        name, sign, value = (part.strip() for part in written.partition("="))
        example = "info_f1=0.8" if gate == "fail_under" else "info_f1, or info_f1=0.02"
        if not name or (gate == "fail_under" and not sign):
            raise InputError(f'{flag} takes a metric and a value, such as {example}, not "{written}".')
        metric = select([name], ALL_METRICS)[0].name
        if not sign:
            return cls(gate, metric, None)
        try:
            limit = float(value)
        except ValueError:
            limit = -1.0
        if not 0 <= limit <= 1:
            meant = f" Did you mean {metric}={limit / 100:g}?" if 1 < limit <= 100 else ""
            raise InputError(f'{flag} takes a fraction from 0 to 1, such as {example}, not "{value}".{meant}')
        return cls(gate, metric, limit)


@dataclass(frozen=True, slots=True)
class Gate:
    """`value` is the system's score or, against a `baseline`, its paired difference.

    `queries` holds the ids of up to 20 that suffered most, if it did not pass.
    """

    gate: Kind
    metric: str
    system: str
    baseline: str | None
    limit: float | None
    value: float | None
    passed: bool
    outcome: Outcome
    message: str
    queries: tuple[str, ...] = ()


def fail_under(view: View, report: Report, condition: Condition, system: str) -> Gate:
    metric, least = condition.metric, condition.limit or 0.0
    score = _score(report, system, metric)
    value = score.value if score else None

    def gate(outcome: Outcome, message: str, queries: Iterable[str] = ()) -> Gate:
        passed = outcome == "passed"
        return Gate(
            "fail_under", metric, system, None, least, value, passed, outcome, message, tuple(queries)
        )

    if (doubt := _doubt(view, score, system, metric)) or score is None or value is None:
        return gate("cannot_tell", f"Cannot tell whether {system} reaches {least:g} on {metric}: {doubt}")
    # Three decimals could show a miss as the limit itself.
    shown = f"{value:.6f}" if value < least - TIE and round(value, 3) >= least else f"{value:.3f}"
    said = f"{system} scores {shown} on {metric} ({score.basis}, {count(score.answers, 'answer')})"
    if value >= least - TIE:
        return gate("passed", f"{said}, which reaches {least:g}.{_left_out([score])}")
    study = view.ledger.study(system, ALL_METRICS[metric])
    if study and score.basis == "human":
        column = human_column(view.sheet, system, ALL_METRICS[metric], study)
    else:
        column = column_of(view, system, ALL_METRICS[metric])
    values = {id: own for id, cell in column.cells.items() if (own := cell.outcome.value) is not None}
    low = sorted((id for id in values if values[id] < least - TIE), key=values.__getitem__)
    named = [f"{named_query(id, column.cells[id].heading.query)} at {values[id]:.2f}" for id in low[:_NAMED]]
    return gate("under", f"{said}, under {least:g}.{_naming('Lowest', named, len(low))}", low[:_LISTED])


def fail_if_worse(view: View, report: Report, condition: Condition, system: str, baseline: str) -> Gate:
    metric, allowed = condition.metric, condition.limit
    turned = against(report.differences, baseline)
    gap = next((row for row in turned if (row.system, row.metric) == (system, metric)), None)

    def gate(outcome: Outcome, message: str, queries: Iterable[str] = ()) -> Gate:
        value, passed = gap.value if gap else None, outcome == "passed"
        return Gate(
            "fail_if_worse",
            metric,
            system,
            baseline,
            allowed,
            value,
            passed,
            outcome,
            message,
            tuple(queries),
        )

    scores = {name: _score(report, name, metric) for name in (system, baseline)}
    doubt = next(filter(None, (_doubt(view, score, name, metric) for name, score in scores.items())), "")
    doubt = doubt or view.scope.lineage.mismatch(system, baseline)
    unsure = f"Cannot tell whether {system} is worse than {baseline} on {metric}"
    if doubt or gap is None:
        doubt = doubt or "they have no query with a value in common. Check that their query ids match."
        return gate("cannot_tell", f"{unsure}: {doubt}")
    pairing = Pairing(view, ALL_METRICS[metric], system, baseline)
    clusters = [view.sheet.clusters[row.query_id] for row in pairing.queries]
    changes = [row.after - row.before for row in pairing.queries]
    why = why_worse(gap, changes, clusters, view.confidence, allowed)
    figures = (
        f"{signed(gap.value)} ({gap.basis}, {level(view.confidence)} interval {signed(gap.low)} to "
        f"{signed(gap.high)}) over {count(gap.queries, 'shared query', 'shared queries')}"
    )
    if pairing.queries:
        figures += f", of which {len(pairing.worse):,} fell and {len(pairing.better):,} rose"
    if why is None and pairing.gone > len(pairing.queries) > 0:
        total = pairing.gone + len(pairing.queries)
        return gate(
            "cannot_tell",
            f"{unsure}: it has no value for {pairing.gone:,} of the baseline's {total:,} queries.",
        )
    if why is None and (doubt := view.scope.lineage.mismatch(system, baseline, pairing.emptied)):
        return gate("cannot_tell", f"{unsure}: {doubt}")
    if why is None:
        verdict = "is not clearly worse than" if gap.value < -TIE else "is no worse than"
        verdict = verdict if allowed is None or gap.value >= -TIE else f"is within {allowed:g} of"
        gone = f" It has no value for {pairing.gone:,} of the baseline's queries." if pairing.gone else ""
        left_out = _left_out(score for score in scores.values() if score)
        return gate("passed", f"{system} {verdict} {baseline} on {metric}: {figures}.{gone}{left_out}")
    worst = pairing.worse[:_LISTED]
    named = [
        f"{named_query(q.query_id, q.query)} from {q.before:.2f} to {q.after:.2f}" for q in worst[:_NAMED]
    ]
    message = f"{system} is worse than {baseline} on {metric}: {figures}. {why}"
    return gate(
        "worse", message + _naming("Fell most", named, len(pairing.worse)), (q.query_id for q in worst)
    )


def why_worse(
    gap: Difference,
    changes: Sequence[float],
    clusters: Sequence[str],
    confidence: float,
    allowed: float | None,
) -> str | None:
    """Why a difference counts as a fall, or None. `changes` holds each query's, and `clusters` its group.

    The interval allows for large swings on queries not yet seen, so on 20 queries it misses a fall of 0.1
    in every one. The test of signs sees that.
    """
    if allowed is not None:
        return f"That is a fall of more than {allowed:g}." if gap.value < -allowed - TIE else None
    if gap.value >= -TIE:
        return None
    if gap.high < 0:
        return "The whole interval lies below 0."
    tail = (1 - confidence) / 2
    if changes and (chance := chance_of_fall(changes, clusters)) <= tail:
        share = "under 0.1%" if chance < 0.001 else f"{chance:.1%}"
        return f"Chance alone gives so one-sided a fall {share} of the time."
    fell = sum(change < -TIE for change in changes)
    if 0.5 ** len(set(clusters)) > tail and 2 * fell > len(changes) and max(changes) <= TIE:
        return "There are too few independent queries for a test, but most fell and none rose."
    return None


def _score(report: Report, system: str, metric: str) -> Score | None:
    return next((row for row in report.systems if (row.system, row.metric) == (system, metric)), None)


def _doubt(view: View, score: Score | None, system: str, metric: str) -> str:
    """Why the score cannot be relied on, as the end of a sentence; empty if it can."""
    headings = view.sheet.systems.get(system)
    if not headings:
        return f"{system} has no answer in this slice."
    if doubt := view.scope.lineage.doubt(system):
        return doubt
    # Citing is a habit of the whole system, so what a slice allows can only be less than what was scored.
    (allowed,) = coverage(headings, [ALL_METRICS[metric]])
    scored = len(column_of(view, system, ALL_METRICS[metric]).cells)
    if metric not in METRICS and score is None:
        return f"people have not labelled enough of the answers of {system}."
    if not scored and not allowed.answers:
        return f"{system} has no value, which would need {allowed.needs}."
    if score is None or scored < allowed.answers:
        missing = count(allowed.answers - scored, "answer")
        return f"{missing} of {system} still to score on it. Run `ragjury score` first."
    checks = score.scored + score.failed
    if score.pending:
        return f"scoring of {system} is unfinished, with {count(score.pending, 'check')} to go. Score again."
    if score.failed > MOST_LACKING * checks:
        return f"of the {count(checks, 'check')} of {system}, too many have no verdict: {lacking(score)}."
    if score.value is None or 2 * score.answers < scored:
        return (
            f"only {score.answers:,} of the {count(scored, 'answer')} of {system} have a value. An answer "
            "that makes no claims has none."
        )
    return ""


def _left_out(scores: Iterable[Score]) -> str:
    checks = sum(score.failed for score in scores)
    return f" That leaves out {count(checks, 'check')} with no verdict." if checks else ""


def _naming(title: str, named: Sequence[str], total: int) -> str:
    more = f"; and {total - len(named):,} more" if total > len(named) else ""
    return f" {title}: {'; '.join(named)}{more}." if named else ""
