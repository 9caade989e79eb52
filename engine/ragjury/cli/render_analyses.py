"""What the flags of `ragjury report` add to the scores, as text for people."""

from collections.abc import Sequence
from pathlib import Path

from rich.text import Text

from ragjury.cli.console import console, plain, say
from ragjury.cli.layout import table
from ragjury.cli.render_report import score_cell, show_report, side_by_side
from ragjury.records.wording import count
from ragjury.reports import phrases
from ragjury.reports.claim_texts import named_query, shortened, signed
from ragjury.reports.comparison import ChangedQuery, Comparison
from ragjury.reports.metric_agreement import MetricAgreement, Tau
from ragjury.reports.requested_analyses import Review
from ragjury.scoring.results import Score

_MOST_COMPARED, _MOST_WORSE, _MOST_BETTER, _MOST_CLAIMS = 5, 5, 3, 4
_MOST_SLICED_METRICS, _MOST_ANNOTATORS = 3, 5


def show_review(review: Review, project: Path, full: bool) -> None:
    """What the flags asked for comes last, where the prompt is."""
    named, paired = review.request.metrics is not None, bool(review.comparisons)
    show_report(review.report, review.conclusion, project, full=full, named=named, differences=not paired)
    if review.slices.column:
        _show_slices(review)
    if review.request.agreement:
        _show_agreement(review.agreement, review.report.confidence)
    for comparison in review.comparisons[:_MOST_COMPARED]:
        _show_comparison(comparison, review, full or named)
    for comparison in review.comparisons[_MOST_COMPARED:]:
        say(f"{comparison.headline}. {comparison.losses}".strip())
    if review.gates:
        say("")


def show_gates(review: Review, stderr: bool) -> None:
    for gate in sorted(review.gates, key=lambda gate: not gate.passed):
        word, colour = ("passed", "green") if gate.passed else ("failed", "bold red")
        say(f"Gate {word}: {gate.message}", colour, stderr)


def _show_comparison(comparison: Comparison, review: Review, every_metric: bool) -> None:
    """A metric that really got worse is always shown."""
    confidence, shown = review.report.confidence, phrases.worth_showing(review.report)
    say(f"\n{comparison.system} minus the baseline, {comparison.baseline}, paired by query.", "bold")
    tested, main = [row for row in comparison.differences if row.metric in shown], review.conclusion.metrics
    if rows := [row for row in tested if every_metric or row.metric in main or (row.real and row.value < 0)]:
        grid = table("Metric", "Basis", "Change", f"{phrases.level(confidence)} interval", "Queries", "Real?")
        for row in rows:
            word = Text("better", "green") if row.value > 0 else Text("worse", "red")
            figures = signed(row.value), f"{signed(row.low)} to {signed(row.high)}", str(row.queries)
            grid.add_row(row.metric, row.basis, *figures, word if row.real else "")
        console().print(grid)
    if others := len(tested) - len(rows):
        say(f"--full adds {count(others, 'metric')} on which it is not clearly worse.", "dim")
    # The conclusion of a single comparison has opened the report.
    if len(review.comparisons) > 1:
        say(f"{comparison.headline}.", "bold")
        if comparison.losses:
            say(comparison.losses, "red")
        say(comparison.detail)
    for note in comparison.notes:
        say(note, "yellow")
    _show_queries("Got worse", comparison.worse_queries[:_MOST_WORSE], comparison.worse)
    _show_queries("Got better", comparison.better_queries[:_MOST_BETTER], comparison.better)


def _show_queries(title: str, rows: Sequence[ChangedQuery], total: int) -> None:
    if rows:
        say(f"\n{title}{f', the first {len(rows)} of {total:,}' if total > len(rows) else ''}:", "bold")
    for row in rows:
        say(f"  {row.before:.2f} -> {row.after:.2f}  {named_query(row.query_id, row.query)}")
        for claim in row.claims[:_MOST_CLAIMS]:
            sign, colour = ("-", "red") if claim.worse else ("+", "green")
            colour = "yellow" if claim.overruled else colour
            say(f"    {sign} {claim.title}: {shortened(claim.text, 140)}", colour)
        if len(row.claims) > _MOST_CLAIMS:
            say(f"    and {len(row.claims) - _MOST_CLAIMS} more", "dim")


def _show_slices(review: Review) -> None:
    column, cells = review.slices.column, dict[str, dict[str, dict[str, Score]]]()
    for value, part in review.slices.reports.items():
        for score in part.systems:
            cells.setdefault(score.metric, {}).setdefault(value, {})[score.system] = score
    scored = list(dict.fromkeys(score.metric for score in review.report.systems if score.metric in cells))
    metrics = scored if review.request.metrics else scored[:_MOST_SLICED_METRICS]
    say("")
    for metric in metrics:
        say(f"{metric} by {column}: the judge's scores, unless marked.", "bold")
        say(str(review.slices.headline(metric)))
        named = {system for own in cells[metric].values() for system in own}
        for systems in side_by_side([row.system for row in review.report.counts if row.system in named]):
            grid = table(column, *systems)
            for value, own in cells[metric].items():
                grid.add_row(
                    plain(shortened(value, 60) or "(empty)"), *(_marked(own.get(s)) for s in systems)
                )
            console().print(grid)
    if len(scored) > len(metrics):
        say("For other metrics, name them with --metrics.")


def _marked(score: Score | None) -> Text:
    return score_cell(score) + (f" {score.basis}" if score and score.basis != "judge" else "")


def _show_agreement(agreement: MetricAgreement, confidence: float) -> None:
    say("")
    if agreement.needs:
        say(f"Agreement with people would need {agreement.needs}.", "yellow")
    tables: dict[str, dict[tuple[str, str], dict[str | None, Tau]]] = {}
    for row in agreement.rows:
        tables.setdefault(row.against, {}).setdefault((row.metric, row.basis), {})[row.annotator] = row
    for against, rows in tables.items():
        say(
            f"Agreement with people's {against} ratings: Kendall's tau-b within each query, averaged.", "bold"
        )
        people = sorted({who for own in rows.values() for who in own if who is not None})
        shown = people[:_MOST_ANNOTATORS] if len(people) > 1 else []
        grid = table(
            "Metric", "Basis", "All raters", f"{phrases.level(confidence)} interval", "Queries", *shown
        )
        for (metric, basis), own in rows.items():
            if mean := own.get(None):
                figures = f"{mean.value:5.2f}", f"{mean.low:5.2f} to {mean.high:5.2f}", str(mean.queries)
                each = (f"{own[who].value:5.2f}" if who in own else "" for who in shown)
                grid.add_row(metric, basis, *figures, *each)
        console().print(grid)
        if len(people) > _MOST_ANNOTATORS:
            say(f"{len(people) - _MOST_ANNOTATORS} more annotators are in --json.")
