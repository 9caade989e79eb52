"""Multiple-choice questions, and the runs that answer them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

# A question's set and its id.
Key = tuple[str, str]
# Why a reply names no option: it declines, is an error message or empty, names several, or is just unclear.
Fault = Literal["refused", "error", "several", "unclear"]
# `moved` is RAG with the gold snippet put at a set position.
Method = Literal["cot", "rag", "imedrag", "moved", "other"]

# The row of a run's mean over the sets goes by this name.
MEAN = "mean"

_RUN_NAME = re.compile(
    r"cot/(?P<alone>.+)|(?P<method>rag|imedrag|gold_(?P<at>\d{1,6})_of)_(?P<k>\d{1,6})"
    r"/(?P<model>.+)/(?P<corpus>[^/]+)/(?P<retriever>[^/]+)"
)


@dataclass(frozen=True, slots=True)
class Question:
    """`options` are by capital letter, and `answer` is one of those.

    `gold` names the documents that settle it.
    """

    set: str
    id: str
    text: str
    options: Mapping[str, str]
    answer: str
    gold: tuple[str, ...] = ()

    @property
    def key(self) -> Key:
        return self.set, self.id


class ChosenOption(NamedTuple):
    """A `letter`, or the `fault` that left none. The published parser gives both, where it guesses."""

    letter: str | None
    fault: Fault | None = None


@dataclass(frozen=True, slots=True)
class Setup:
    """One cell of the grid. The gold snippet's `position` counts from 1."""

    method: Method
    model: str
    corpus: str = ""
    retriever: str = ""
    k: int = 0
    position: int = 0

    @property
    def name(self) -> str:
        """As MIRAGE names its folders."""
        if self.method in ("cot", "other"):
            return f"cot/{self.model}" if self.method == "cot" else self.model
        head = f"gold_{self.position}_of" if self.method == "moved" else self.method
        return f"{head}_{self.k}/{self.model}/{self.corpus}/{self.retriever}"

    @classmethod
    def named(cls, name: str) -> "Setup":
        """A name in no known form is all model."""
        if not (match := _RUN_NAME.fullmatch(name)):
            return cls("other", name)
        if match["alone"]:
            return cls("cot", match["alone"])
        method: Method = "moved" if match["at"] else "rag" if match["method"] == "rag" else "imedrag"
        setup = cls(
            method,
            match["model"],
            match["corpus"],
            match["retriever"],
            int(match["k"]),
            int(match["at"] or 0),
        )
        return setup if setup.name == name and setup.k else cls("other", name)


@dataclass(frozen=True, slots=True)
class Attempt:
    """What one run made of one question. If the request got no reply, `failure` says why.

    `snippets` holds the keys of those that fitted in the prompt, of so many `retrieved`, and the first gold
    one stood at `gold_position`. A reply that named no option was followed by a request for just that,
    and `second` is the reply to it. `steps` holds i-MedRAG's queries with their answers.
    """

    reply: str = ""
    choice: ChosenOption = ChosenOption(None)  # noqa: RUF009
    failure: str | None = None
    second: str | None = None
    snippets: tuple[str, ...] = ()
    retrieved: int = 0
    gold_position: int | None = None
    steps: tuple[tuple[str, str], ...] = ()
    prompt: str | None = None


class GradedAttempt(NamedTuple):
    """As much of an attempt as a score needs. `choice` is None if it failed."""

    choice: ChosenOption | None
    fitted: int = 0
    retrieved: int = 0
    gold_position: int | None = None
    asked_again: bool = False
