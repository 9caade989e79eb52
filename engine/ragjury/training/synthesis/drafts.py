"""What a model writes about a passage, and what is asked of such a model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from ragjury.models.llm.chat import Usage

QUERIES_PER_PASSAGE = 3


@dataclass(frozen=True)
class Draft:
    """A query and its `answer` in full sentences. Nothing here is checked yet.

    `gist` is the part of the answer that the query asks for. `wrong` is the answer, changed so as to
    contradict the passage; it is empty if the model cannot write that.
    """

    query: str
    answer: str
    gist: str
    wrong: str = ""


# For each query that was asked for: a draft, or the cause of its failure.
Outcome = Sequence[Draft | str]


class Writer(Protocol):
    """`key` tells apart writers that would write otherwise. `write` is best given `batch` passages."""

    name: str
    key: str
    batch: int

    def write(
        self, passages: Sequence[str], keep: Callable[[str, Outcome, bool], None], check: Callable[[], None]
    ) -> None:
        """Call `keep` with each passage, its outcome, and whether asking again would change nothing.

        `check` is called between steps, and may raise to stop the work.
        """

    def estimate(self, passages: Sequence[str]) -> Usage:
        """The requests and tokens that an LLM would take."""
