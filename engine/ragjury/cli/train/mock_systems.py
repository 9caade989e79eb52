"""`ragjury train mock-systems`: does a judge, with a few labels, rank known systems in their true order?"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ragjury.cli.console import console, print_json, progress_display, reported_errors, say, say_headline
from ragjury.cli.layout import span, table
from ragjury.cli.options import AsJson, Encoding, JudgeSpec, Ray
from ragjury.cli.token_usage import shown_receipt, spending
from ragjury.records import InputError
from ragjury.records.wording import count

if TYPE_CHECKING:
    from ragjury.training.mock_systems.results import MockTest

app = typer.Typer()


@app.command("mock-systems")
def mock_systems_(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="A labelled table; by default, the project's labels."),
    ] = None,
    project: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The project, which keeps the verdicts and the result.")
    ] = None,
    criterion: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="context_relevance, answer_faithfulness, answer_relevance, or support for claims; "
            "by default, the one with the most labels.",
        ),
    ] = None,
    judge: JudgeSpec = None,
    labels: Annotated[int, typer.Option(metavar="N", help="Labels for each system.")] = 300,
    seeds: Annotated[int, typer.Option(metavar="N", help="How often to build, label and rank anew.")] = 200,
    positives: Annotated[int, typer.Option(metavar="N", help="The most positives to judge.")] = 1000,
    size: Annotated[
        int | None,
        typer.Option(metavar="N", help="Give each system N rows of its own, not the same positives."),
    ] = None,
    ray: Ray = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Test a judge on nine mock systems with true rates from 70% to 90%."""
    from ragjury import Project, mock_systems, on_ray

    with reported_errors(as_json), on_ray(ray):
        if project is None and file is None:
            raise InputError("Give a labelled file, or --project DIR to use a project's labels.")
        run = mock_systems if project is None else Project(project).training.mock_systems
        with shown_receipt() as receipt, progress_display() as progress:
            test = run(
                file,
                criterion=criterion,
                judge=judge,
                labels=labels,
                seeds=seeds,
                positives=positives,
                size=size,
                progress=progress,
                receipt=receipt,
            )
    if as_json:
        print_json(test.to_dict() | spending(receipt))
    else:
        _show(test)
    if test.failed == test.checks:
        raise typer.Exit(1)


def _show(test: "MockTest") -> None:
    say_headline(test.headline)
    say(f"Nine mock systems for {test.criterion}, judged by {test.judge}.")
    rankings = table(f"Over {count(test.seeds, 'seed')}", "Labels in all", "Tau", "Coverage", "Width")
    for row in test.rankings:
        tau = _figure(row.tau, ".3f") + ("" if row.tau_error is None else f" ± {row.tau_error:.3f}")
        rankings.add_row(
            row.title, f"{row.labels:,}", tau, _figure(row.coverage, ".1%"), _figure(row.width, ".3f")
        )
    systems = table("True rate", "Rows", "Judge alone", "With labels", f"{test.confidence:.0%} interval")
    for system in test.systems:
        alone, score = system.scores.get("judge"), system.scores["calibrated"]
        figures = (system.true_rate, alone.value if alone else None, score.value)
        rate, *scores = (_figure(figure, ".3f") for figure in figures)
        systems.add_row(rate, f"{system.rows:,}", *scores, span(score.low, score.high))
    supplies = table("Made of", "Checks", "Failed", "Judge is right")
    for supply in test.supplies:
        supplies.add_row(
            supply.title, f"{supply.checks:,}", f"{supply.failed:,}", _figure(supply.accuracy, ".1%")
        )
    console().print(rankings)
    say("Tau: Kendall's, against the true order; the mean and its standard error.", "dim")
    say("Coverage: how often an interval held the true rate.", "dim")
    say("A shared set moves every score alike, so it ranks as the judge alone does.", "dim")
    say("\nThe first seed:")
    console().print(systems)
    console().print(supplies)
    for note in test.notes:
        say(f"Note: {note}", "yellow")


def _figure(value: float | None, form: str) -> str:
    return "-" if value is None else format(value, form)
