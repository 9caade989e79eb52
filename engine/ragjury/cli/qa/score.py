"""`ragjury qa score`, `report`, `export` and `remove`."""

from dataclasses import replace as changed
from pathlib import Path
from typing import Annotated, Literal

import typer

import ragjury
from ragjury.cli.console import print_json, progress_display, reported_errors, say
from ragjury.cli.options import AsJson, Encoding, Overwrite, ProjectDir, output_file
from ragjury.cli.qa.render import show_report, show_scores
from ragjury.records.wording import count

app = typer.Typer()

BENCHMARK_HELP = "MIRAGE's benchmark.json, or a table of questions."
Baseline = Annotated[
    str | None,
    typer.Option(metavar="RUN", help="Compare with this run; by default, with a model's chain of thought."),
]
Answers = Annotated[
    bool,
    typer.Option(
        "--answers/--no-answers", help="Also store each run as a system, for Inspect and the arena."
    ),
]


@app.command()
def score(
    benchmark: Annotated[Path, typer.Argument(metavar="BENCHMARK", help=BENCHMARK_HELP)],
    predictions: Annotated[
        Path, typer.Argument(metavar="PREDICTIONS", help="MIRAGE's folders, their archive, or JSON Lines.")
    ],
    parser: Annotated[
        Literal["strict", "published"], typer.Option(help='"published" guesses as MIRAGE\'s scorer does.')
    ] = "strict",
    baseline: Baseline = None,
    project: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also store the runs here, for the QA page.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace the stored runs of these names.")
    ] = False,
    answers: Answers = True,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Score a model's replies to multiple-choice questions. No model is loaded."""
    with reported_errors(as_json):
        scores = ragjury.score_choices(benchmark, predictions, parser=parser, baseline=baseline)
        if project:
            with progress_display() as progress:
                qa = ragjury.Project(project).qa
                for note in qa.preview_import(benchmark, predictions, replace=replace):
                    say(note, "yellow", stderr=True)
                qa.import_replies(benchmark, predictions, replace=replace, answers=answers, progress=progress)
            if parser != "strict":
                scores = changed(
                    scores, notes=(*scores.notes, "The project reads replies with the strict parser.")
                )
    if as_json:
        print_json(scores.to_dict())
    else:
        show_scores(scores)


@app.command()
def report(project: ProjectDir, baseline: Baseline = None, as_json: AsJson = False) -> None:
    """Show the stored runs: accuracy, the effect of k and of the gold snippet's position, and recall."""
    with reported_errors(as_json):
        result = ragjury.Project(project).qa.report(baseline)
    if as_json:
        print_json(result.to_dict())
    else:
        show_report(result)


@app.command()
def export(
    file: Annotated[Path, typer.Argument(metavar="FILE", callback=output_file)],
    project: ProjectDir,
    overwrite: Overwrite = False,
) -> None:
    """Write every stored reply as JSON Lines, which qa score reads."""
    with reported_errors(False):
        written = ragjury.Project(project).qa.export(file, overwrite=overwrite)
    say(f"Wrote {count(written, 'reply', 'replies')} to {file}.")


@app.command()
def remove(run: Annotated[str, typer.Argument(metavar="RUN")], project: ProjectDir) -> None:
    """Drop a run's replies, and its system's answers."""
    with reported_errors(False):
        ragjury.Project(project).qa.remove(run)
    say(f"Removed {run}.")
