"""ARES's three criteria, and the checks that ask them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from ragjury.records.checks import Check
from ragjury.records.labels import LabelSubject
from ragjury.records.sources import Source

Criterion = Literal["context_relevance", "answer_faithfulness", "answer_relevance"]
CRITERIA: tuple[Criterion, ...] = ("context_relevance", "answer_faithfulness", "answer_relevance")

# The kind "answer_relevance" is RAGAS's question, which is asked without the sources.
KIND_OF: Mapping[Criterion, str] = {
    "context_relevance": "context_relevance",
    "answer_faithfulness": "answer_faithfulness",
    "answer_relevance": "grounded_relevance",
}
CRITERION_OF: Mapping[str, Criterion] = {kind: criterion for criterion, kind in KIND_OF.items()}


@dataclass(frozen=True)
class Triple:
    """A query, a passage and an answer, with a label for each criterion that has one.

    Passages with the same `document` are parts of one text. It is empty where that is not known.
    `turns` has a line for each earlier turn of a conversation.
    """

    query: str
    passage: str
    answer: str = ""
    labels: Mapping[Criterion, bool] = field(default_factory=dict)
    document: str = ""
    turns: tuple[str, ...] = ()

    def check(self, criterion: Criterion) -> Check:
        passage = Source.from_text("passage", self.passage)
        return criterion_check(criterion, self.query, self.answer, [passage], self.turns)


def criterion_check(
    criterion: Criterion, query: str, answer: str, sources: Iterable[Source], turns: Sequence[str] = ()
) -> Check:
    """The claim is what is being judged: the query for context relevance, and otherwise the answer.

    The context has a line for each earlier turn and then, if the claim is the answer, one for the query.
    """
    if criterion == "context_relevance":
        return Check.of(KIND_OF[criterion], query, sources, "together", "\n".join(turns))
    context = "\n".join([*turns, " ".join(query.split())])
    return Check.of(KIND_OF[criterion], answer, sources, "together", context)


def parts_of_check(check: Check | LabelSubject) -> tuple[list[str], str, str]:
    """The earlier turns, the query and the answer that `criterion_check` was given."""
    if CRITERION_OF[check.kind] == "context_relevance":
        return check.context.splitlines(), check.claim, ""
    *turns, query = check.context.split("\n")
    return turns, query, check.claim
