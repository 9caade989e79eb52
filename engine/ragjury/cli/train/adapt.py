"""`ragjury train adapt`: fit the judge in use to people's labels."""

from typing import TYPE_CHECKING, Annotated

import typer

from ragjury.cli.console import console, print_json, progress_display, reported_errors, say
from ragjury.cli.options import AsJson, ProjectDir
from ragjury.records import InputError
from ragjury.records.wording import count

if TYPE_CHECKING:
    from ragjury.training.adapt.results import Adaptation, AdaptingState, KindLabels, KindResult

app = typer.Typer()


@app.command()
def adapt(
    project: ProjectDir,
    status: Annotated[
        bool, typer.Option("--status", help="Show the labels at hand and the last result; change nothing.")
    ] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Go back to the judge as it was unadapted.")] = False,
    as_json: AsJson = False,
) -> None:
    """Adapt the judge in use to people's labels, and switch to it if it is better on labels left out."""
    from ragjury.project import Project

    with reported_errors(as_json):
        training = Project(project).training
        if status and undo:
            raise InputError("Give --status or --undo, not both.")
        if status:
            state = training.adapting_state()
            return print_json(state.to_dict()) if as_json else _show_state(state)
        if undo:
            base = training.unadapt()
            return print_json({"judge": base}) if as_json else say(f"The project uses {base} again.")
        with progress_display() as progress:
            result = training.adapt(progress=progress)
    return print_json(result.to_dict()) if as_json else _show(result)


def _show(result: "Adaptation") -> None:
    _show_trials(result)
    if result.switched:
        say(
            f"The project now uses the adapted judge, which turned {count(result.turned, 'verdict')}.", "bold"
        )
        say(f"To use it elsewhere: --judge {result.judge}")
        say("To go back, run this command with --undo.")
    else:
        say(f"The project keeps its judge, {result.judge}.", "bold")
    for note in result.notes:
        say(f"Note: {note}", "yellow")


def _show_state(state: "AdaptingState") -> None:
    say(f"The project uses {state.judge}{f', adapted from {state.base}' if state.adapted else ''}.")
    for labels in state.kinds:
        say(f"{labels.question} {_counts(labels)}")
    say(state.problem or "It can be adapted.", "bold")
    if state.last:
        say(f"\nThe last attempt, on {state.last.base} at {state.last.created}:")
        _show_trials(state.last)


def _show_trials(result: "Adaptation") -> None:
    for trial in result.kinds:
        say(trial.labels.question, "bold")
        say(f"{_counts(trial.labels)} Measured on labels left out by {trial.unit}.")
        _show_figures(trial, result.confidence)
        say(f"The new head was {'kept' if trial.kept else 'not kept'}. {trial.reason}\n")


def _show_figures(trial: "KindResult", confidence: float) -> None:
    from rich import box
    from rich.table import Table

    table = Table("", box=box.SIMPLE_HEAD, pad_edge=False)
    for title in ("Before", "After", f"Difference [{confidence:.0%} interval]"):
        table.add_column(title, justify="right")
    figures = {"Brier score (lower is better)": trial.brier, "Balanced accuracy": trial.balanced_accuracy}
    for title, change in figures.items():
        gap = change.difference
        table.add_row(
            title,
            f"{change.before:.3f}",
            f"{change.after:.3f}",
            f"{gap.value:+.3f} [{gap.low:+.3f}, {gap.high:+.3f}]",
        )
    console().print(table)


def _counts(labels: "KindLabels") -> str:
    unused = {
        "not drawn at random": labels.set_aside,
        "only overruled while browsing": labels.overruled,
        "with no usable verdict": labels.unjudged,
    }
    left_out = ", ".join(f"{number:,} {why}" for why, number in unused.items() if number)
    used = f"{count(labels.labels, 'label')}: {labels.yes:,} yes, {labels.no:,} no."
    return f"{used} Not used: {left_out}." if left_out else used
