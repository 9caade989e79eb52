"""The examples that a writer is shown: the user's, or ours."""

from collections.abc import Sequence
from dataclasses import dataclass

from ragjury.question_writers.relevant_sentences import closest
from ragjury.records import Triple


@dataclass(frozen=True)
class FewShotExample:
    """`evidence` is the part of a passage that answers the query. `gist` and `wrong` may be empty."""

    evidence: str
    query: str
    answer: str
    gist: str = ""
    wrong: str = ""


OURS = (
    FewShotExample(
        "The Halden bridge was closed in 2009 because salt had corroded its cables.",
        "Why was the Halden bridge closed?",
        "The Halden bridge was closed because its cables were corroded by salt.",
        "salt had corroded its cables",
        "The Halden bridge was closed because its towers were cracked by frost.",
    ),
    FewShotExample(
        "Members who cancel within 14 days of joining are refunded the whole yearly fee.",
        "How long do members have to cancel for a full refund?",
        "Members have 14 days from joining to cancel for a full refund.",
        "14 days",
        "Members have 60 days from joining to cancel for a full refund.",
    ),
)


def shots_of(triples: Sequence[Triple]) -> list[FewShotExample]:
    """Rows with an answer and no label that says No, each with the unfaithful answer to its query, if any."""
    wrong = {(t.query, t.passage): t.answer for t in triples if t.labels.get("answer_faithfulness") is False}
    return [
        FewShotExample(
            closest(f"{t.query} {t.answer}", t.passage, 2),
            " ".join(t.query.split()),
            " ".join(t.answer.split()),
            wrong=wrong.get((t.query, t.passage), ""),
        )
        for t in triples
        if t.answer and all(t.labels.values())
    ]
