"""Accuracy, gains, curves and recall on the terminal, in percent."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ragjury.cli.console import console, plain, say, say_headline
from ragjury.cli.layout import table

if TYPE_CHECKING:
    from ragjury.qa.accuracy import Accuracy, ChoiceScores, Gain
    from ragjury.qa.curves import PositionCurve, ScalingCurve
    from ragjury.qa.report import ChoiceReport
    from ragjury.qa.retriever_recall import Recall

_MEAN = "mean"
_SHOWN_DEPTHS = (1, 4, 16, 32, 100)


def show_scores(scores: "ChoiceScores") -> None:
    _show_runs(scores.runs, scores.differences)
    if scores.parser == "published":
        lucky = sum(row.lucky for row in scores.runs if row.set == _MEAN)
        say(
            f'The published parser calls an unparsed reply "A", which made {lucky:,} of them right.', "yellow"
        )
    show_notes(scores.notes)


def show_report(report: "ChoiceReport") -> None:
    if not report.runs and not report.recall:
        return say("There are no runs yet. Make some with qa run, or store them with qa score --project.")
    say_headline(report.headline())
    _show_runs(report.runs, report.differences)
    for scaling in (scaling for scaling in report.scaling if scaling.set == _MEAN):
        _show_scaling(scaling)
    for positions in (one for one in report.positions if one.set == _MEAN and len(one.points) > 1):
        _show_positions(positions)
    show_recall(report.recall)
    for facts in report.setups:
        if facts.fitted < facts.retrieved - 0.05:
            fitted = f"{facts.fitted:.1f} of {facts.retrieved:.1f} snippets fitted on average"
            say(f"Note: in {facts.run}, {fitted}. --context sets the room.", "yellow")
        if facts.asked_again:
            say(f"Note: {facts.run} was asked again for its choice {facts.asked_again:,} times.", "yellow")
    show_notes(report.notes)


def show_recall(rows: Sequence["Recall"]) -> None:
    if not rows:
        return
    say("Questions with a gold document among the first hits", "bold")
    found = table("Set", "Corpus", "Retriever", "Questions", *(f"@{k}" for k in _SHOWN_DEPTHS), "MRR")
    sets = list(dict.fromkeys(row.set for row in rows if row.set != _MEAN))
    for row in (row for name in sets for row in rows if row.set == name):
        names = map(plain, (row.set, row.corpus, row.retriever))
        shares = (f"{100 * at.found:.1f}" for at in row.at if at.k in _SHOWN_DEPTHS)
        absent = f" ({row.absent:,} not in the corpus)" if row.absent else ""
        found.add_row(*names, f"{row.questions:,}{absent}", *shares, f"{row.reciprocal_rank:.3f}")
    console().print(found)


def show_notes(notes: Sequence[str]) -> None:
    for note in notes:
        say(f"Note: {note}", "yellow")


def _show_runs(rows: Sequence["Accuracy"], differences: Sequence["Gain"]) -> None:
    gains = {(gain.run, gain.set): gain for gain in differences}
    for run in dict.fromkeys(row.run for row in rows):
        baseline = next((gain.baseline for gain in differences if gain.run == run), None)
        say(f"{run}, against {baseline}" if baseline else run, "bold")
        headers = ("Set", "Accuracy", "95% interval", "Unparsed", "Refusals", "Errors", "Missing")
        scores = table(*headers, *(("Gain", "Fixed/broken") if baseline else ()))
        own = [row for row in rows if row.run == run]
        for row in own if len(own) > 2 else own[:1]:
            gain = gains.get((run, row.set))
            scores.add_row(
                plain(row.set if row.set != _MEAN or row.sets == len(own) - 1 else f"mean of {row.sets}"),
                "no replies" if row.accuracy is None else f"{100 * row.accuracy:.2f}",
                "" if row.low is None or row.high is None else f"{100 * row.low:.1f} to {100 * row.high:.1f}",
                *(f"{number:,}" for number in (row.unparsed, row.refusals, row.errors)),
                f"{row.missing - row.unasked:,}"
                + (f" (of {row.questions - row.unasked:,} asked)" if row.unasked else "")
                + (f" ({row.failed:,} failed)" if row.failed else ""),
                *((_change(gain.value, gain.low, gain.high), f"{gain.fixed}/{gain.broken}") if gain else ()),
                style="bold" if row.set == _MEAN else "",
            )
        console().print(scores)
    if rows:
        say(
            "Refusals and errors are among the unparsed replies. Missing ones are left out of the accuracy.",
            "dim",
        )


def _show_scaling(scaling: "ScalingCurve") -> None:
    setup, slope = scaling.setup, scaling.slope
    say(f"\nAccuracy by k: {setup.method}, {setup.model}, {setup.corpus}, {setup.retriever}", "bold")
    say("  ".join(f"k={point.first}: {100 * point.value:.1f}" for point in scaling.points))
    say(f"Each doubling of k: {_change(slope.value, slope.low, slope.high)}.")


def _show_positions(positions: "PositionCurve") -> None:
    setup, change = positions.setup, positions.change
    how = "moved" if positions.moved else "as retrieved"
    say(
        f"\nAccuracy by the gold snippet's position, {how}: k={setup.k}, {setup.model}, {setup.corpus}, "
        f"{setup.retriever}",
        "bold",
    )
    places = (f"{p.first}" if p.first == p.last else f"{p.first}-{p.last}" for p in positions.points)
    shown = zip(places, positions.points, strict=True)
    say("  ".join(f"{place}: {100 * point.value:.1f} (n={point.questions:,})" for place, point in shown))
    if change:
        say(f"Last against first: {_change(change.value, change.low, change.high)}.\n")


def _change(value: float, low: float, high: float) -> str:
    return f"{100 * value:+.1f} ({100 * low:+.1f} to {100 * high:+.1f})"
