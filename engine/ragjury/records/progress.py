"""How long work reports on itself, and is stopped."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    """`done` of `total` steps of the stage that `stage` describes, in a run that may have a `part`."""

    stage: str
    done: int
    total: int
    part: str = ""


class Cancelled(Exception):
    """The user stopped a run. Everything done before is saved."""


# Called between steps; it stops the run by raising `Cancelled`.
Watcher = Callable[[Progress], None]
