"""The terminal: results on standard output, everything else on standard error."""

import json
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import typer
from rich.console import Console
from rich.text import Text

from ragjury.records import RagjuryError
from ragjury.records.headline import Headline

if TYPE_CHECKING:
    from ragjury.records import Progress

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def console(stderr: bool = False) -> Console:
    """Users' text is never read as markup. Piped output is not squeezed into 80 columns."""
    width = None if (sys.stderr if stderr else sys.stdout).isatty() else 160
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, width=width)


def plain(text: str, style: str = "") -> Text:
    """Users' text without the control characters that would drive the terminal."""
    return Text(_CONTROL.sub("\ufffd", text), style=style)


def say(text: str, style: str = "", stderr: bool = False) -> None:
    console(stderr).print(plain(text, style), soft_wrap=True)


def print_json(value: dict[str, Any]) -> None:
    print(json.dumps(value, allow_nan=False))


@contextmanager
def reported_errors(as_json: bool) -> Iterator[None]:
    """Turn what the user can fix into a message and exit code 2."""
    try:
        yield
    except RagjuryError as error:
        say(f"Error: {error}", "red", stderr=True)
        if as_json:
            print_json({"error": str(error)})
        raise typer.Exit(2) from None
    except KeyboardInterrupt:
        say("Stopped. A project keeps what was done; run the command again to go on.", stderr=True)
        raise typer.Exit(130) from None


@contextmanager
def progress_display() -> Iterator[Callable[["Progress"], None]]:
    """Yield a callback that draws a bar on a terminal, and otherwise logs each tenth of a stage."""
    from rich import progress

    screen = console(stderr=True)
    logged: set[tuple[str, int]] = set()
    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(*columns, console=screen, transient=True, disable=not screen.is_terminal) as bar:

        def show(step: "Progress") -> None:
            if not bar.tasks or bar.tasks[0].description != step.stage:
                for task in bar.task_ids:
                    bar.remove_task(task)
                bar.add_task(step.stage)
            bar.update(bar.task_ids[0], completed=step.done, total=step.total)
            mark = (step.stage, 10 * step.done // max(step.total, 1))
            if not screen.is_terminal and mark not in logged:
                logged.add(mark)
                say(f"{step.stage}: {step.done} of {step.total}", stderr=True)

        yield show


def say_headline(headline: Headline) -> None:
    title, detail = headline.lines()
    say(title, "bold")
    if detail:
        say(detail)
