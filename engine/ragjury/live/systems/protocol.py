"""What is asked of a live system, whatever its kind."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from ragjury.formats.answers.native_rows import SourceRow
from ragjury.formats.queries import Query
from ragjury.records import RagjuryError, Watcher
from ragjury.records.runs import Fault

# Told the whole of an answer so far, each time that it grows. It may raise to stop the asking.
Listener = Callable[[str], None]


class AskFailure(RagjuryError):
    """One question got no answer. If that is `passing`, another try may, after any `pause` in seconds."""

    def __init__(self, fault: Fault, why: str, passing: bool = False, pause: float | None = None) -> None:
        super().__init__(why)
        self.fault, self.passing, self.pause = fault, passing, pause


@dataclass(frozen=True)
class SystemResponse:
    """`sources` is None if the system does not tell them. `raw` is the reply as it came, or its start."""

    text: str
    sources: list[SourceRow] | None
    input_tokens: int | None = None
    output_tokens: int | None = None
    raw: str = ""


class Target(Protocol):
    """Threads may share it. `workers` is how many of them it suits, unless the user says otherwise.

    `paths` says where in a reply the answer and the sources have been found, or which corpus is searched.
    """

    workers: int
    paths: dict[str, str]

    def prepare(self, watch: Watcher) -> tuple[str, ...]:
        """Get ready, and return notes for the user. Raises `RagjuryError` if no question could be asked."""

    def ask(self, query: Query, timeout: float, listen: Listener | None = None) -> SystemResponse:
        """Raises `AskFailure`."""
