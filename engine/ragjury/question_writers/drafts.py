"""What a model writes about a passage, and what is asked of such a model."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from ragjury.models.llm.chat import Chat, Usage

QUERIES_PER_PASSAGE = 3
_SHORTEST_QUERY = 11
_NEEDS_THE_TEXT = re.compile(
    r"\b(?:of the following|th(?:e|is) (?:above|text|passage|sentence|article|paragraph|context|author)s?"
    r"|this (?:study|paper|review|work))\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class WrittenQuery:
    """A query and its `answer` in full sentences. Nothing here is checked yet.

    `gist` is the part of the answer that the query asks for. `wrong` is the answer, changed so as to
    contradict the passage; it is empty if the model cannot write that.
    """

    query: str
    answer: str
    gist: str
    wrong: str = ""


# For each query that was asked for: a draft, or the cause of its failure.
Outcome = Sequence[WrittenQuery | str]


@dataclass(frozen=True)
class Written:
    """It is `lasting` if asking again would change nothing."""

    passage: str
    outcome: Outcome
    lasting: bool


class Writer(Protocol):
    """`signature` tells apart writers that would write otherwise. `write` is best given `batch` passages."""

    name: str
    signature: str
    batch: int
    english_only: bool

    @property
    def chat(self) -> Chat | None:
        """The LLM that writes, if one does."""

    def write(self, passages: Sequence[str]) -> Iterable[Written]:
        """What it makes of each passage, in any order."""

    def cost(self, passages: Sequence[str]) -> Usage:
        """The requests and tokens that an LLM would take."""


def stands_alone(query: str) -> bool:
    """Say whether someone could ask this who has not seen the passage."""
    return len(query) >= _SHORTEST_QUERY and not _NEEDS_THE_TEXT.search(query)
