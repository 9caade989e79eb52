"""`ragjury train judges`."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ragjury.cli.console import console, print_json, progress_display, reported_errors, say, say_headline
from ragjury.cli.layout import table
from ragjury.cli.options import AsJson, Encoding, Overwrite, ProjectDir
from ragjury.records import InputError

if TYPE_CHECKING:
    from ragjury.training.fine_tune.results import LossPoint, TrainedJudges

app = typer.Typer()

_LINES_A_RUN = 20


@app.command()
def judges(
    project: ProjectDir,
    triples: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="Labelled triples; by default, the synthetic examples."),
    ] = None,
    criteria: Annotated[
        str | None, typer.Option(metavar="A,B", help="Only these; by default, all that have labels.")
    ] = None,
    held_out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Stop early by these labels, which must then not calibrate."),
    ] = None,
    base: Annotated[
        str | None, typer.Option(metavar="MODEL", help="The Hugging Face model or folder to start from.")
    ] = None,
    epochs: Annotated[int | None, typer.Option(metavar="N", help="At most; 2, or 10 on a GPU.")] = None,
    learning_rate: Annotated[float | None, typer.Option(metavar="R", help="2e-5, or 5e-6 on a GPU.")] = None,
    batch: Annotated[
        int | None, typer.Option(metavar="N", help="Examples a step: 16, or 32 on a GPU.")
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="For the split and the order.")] = None,
    overwrite: Overwrite = False,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the unfinished run.")] = False,
    status: Annotated[
        bool, typer.Option("--status", help="Show what is trained, and train nothing.")
    ] = False,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Fine-tune a classifier for each of ARES's criteria, to use as --judge."""
    from ragjury.project import Project

    options: dict[str, Any] = {
        "triples": triples,
        "criteria": criteria,
        "held_out": held_out,
        "base": base,
        "epochs": epochs,
        "learning_rate": learning_rate,
        "batch": batch,
        "seed": seed,
        "overwrite": overwrite or None,
    }
    given = {name: value for name, value in options.items() if value is not None}
    training = Project(project).training
    with reported_errors(as_json):
        if resume + status + bool(given) > 1:
            raise InputError(f"--{'resume' if resume else 'status'} takes only --project and --json.")
        if status and not Project(project).exists():
            raise InputError(f"There is no project in {project}. Check the folder.")
        if status:
            result = training.trained()
        else:
            with _interruptible() as cancel, progress_display() as progress:
                warn = partial(say, style="yellow", stderr=True)
                train = training.resume_fit if resume else partial(training.fit, announce=warn)
                result = train(**given, on_loss=_LossLog().add, progress=progress, cancel=cancel)
    if as_json:
        print_json(result.to_dict())
    else:
        _show(result)
    for note in result.notes:
        say(f"Note: {note}", "yellow", stderr=True)
    if result.unfinished and not status:
        raise typer.Exit(130)


class _LossLog:
    """Prints the mean training loss now and then, and every held-out loss."""

    def __init__(self) -> None:
        self._recent: list[float] = []

    def add(self, loss: "LossPoint") -> None:
        self._recent = [] if loss.loss is None else [*self._recent, loss.loss]
        if not loss.held_out and len(self._recent) * _LINES_A_RUN < loss.steps:
            return
        figures = [f"loss {sum(self._recent) / len(self._recent):.3f}"] if self._recent else []
        if held := loss.held_out:
            figures.append(f"held-out loss {held.loss:.3f}, balanced accuracy {held.balanced_accuracy:.3f}")
        say(f"{loss.criterion}, step {loss.step} of {loss.steps}: {', '.join(figures)}", stderr=True)
        self._recent = []


@contextmanager
def _interruptible() -> Iterator[threading.Event]:
    """The first Ctrl-C lets the run save its last step. A second ends it at once."""
    cancel = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield cancel
        return

    def stop(*_: object) -> None:
        cancel.set()
        signal.signal(signal.SIGINT, previous)

    previous = signal.signal(signal.SIGINT, stop)
    try:
        yield cancel
    finally:
        signal.signal(signal.SIGINT, previous)


def _show(result: "TrainedJudges") -> None:
    if result.judges:
        made = table("Criterion", "Trained on", "Held out", "Step kept", "Loss", "Balanced accuracy", "AUC")
        for judge in result.judges:
            before, after = judge.before, judge.after
            made.add_row(
                judge.criterion,
                f"{sum(judge.sizes.training):,}",
                f"{sum(judge.sizes.held_out):,}",
                f"{judge.best_step} of {judge.losses[-1].step}",
                f"{before.loss:.3f} to {after.loss:.3f}",
                f"{before.balanced_accuracy:.3f} to {after.balanced_accuracy:.3f}",
                f"{before.auc:.3f} to {after.auc:.3f}",
            )
        console().print(made)
        say_headline(result.headline)
        say(f"To use them, score with --judge {result.folder}", "bold")
    elif not result.unfinished:
        say_headline(result.headline)
    if run := result.unfinished:
        last = run.losses[-1] if run.losses else None
        place = (
            f"at step {last.step} of {last.steps} of {last.criterion}" if last else "before its first step"
        )
        say(f"A run is going on, {place}." if run.running else f"A run stopped {place}. Go on with --resume.")
