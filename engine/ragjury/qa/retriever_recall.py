"""How often each retriever finds the documents that settle a question."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ragjury.records.choices import MEAN, Key
from ragjury.stats.accuracy_intervals import accuracy_interval
from ragjury.store.qa_questions import Finds

DEPTHS = (1, 2, 4, 8, 16, 32, 64, 100)


@dataclass(frozen=True)
class RecallAt:
    """A gold document is in the first `k` hits for the share `found` of the questions, between `low` and
    `high`.

    `documents` is the mean share of a question's gold documents that are, of those that the corpus holds.
    """

    k: int
    found: float
    low: float
    high: float
    documents: float


@dataclass(frozen=True)
class Recall:
    """Over the `questions` that name gold documents. For the `absent` ones, the corpus holds none of them."""

    corpus: str
    retriever: str
    set: str
    questions: int
    absent: int
    reciprocal_rank: float
    at: tuple[RecallAt, ...]


def recalls(finds: Mapping[tuple[str, str], Mapping[Key, Finds]]) -> tuple[Recall, ...]:
    """A set whose gold documents a corpus wholly lacks says nothing of its retrievers, and is left out."""
    rows = []
    for (corpus, retriever), own in finds.items():
        sets: dict[str, list[Finds]] = {}
        for (name, _), found in own.items():
            sets.setdefault(name, []).append(found)
        sets = {name: found for name, found in sets.items() if any(held for held, _ in found)}
        rows += [_recall(corpus, retriever, name, [found]) for name, found in sets.items()]
        rows += [_recall(corpus, retriever, MEAN, list(sets.values()))] if sets else []
    return tuple(rows)


def _recall(corpus: str, retriever: str, name: str, sets: Sequence[Sequence[Finds]]) -> Recall:
    def at(k: int) -> RecallAt:
        found = [(sum(bool(ranks) and ranks[0] <= k for _, ranks in own), len(own)) for own in sets]
        shares = [[sum(rank <= k for rank in ranks) / max(held, 1) for held, ranks in own] for own in sets]
        return RecallAt(k, *accuracy_interval(found), _mean(shares))

    return Recall(
        corpus,
        retriever,
        name,
        questions=sum(map(len, sets)),
        absent=sum(not held for own in sets for held, _ in own),
        reciprocal_rank=_mean([[1 / ranks[0] if ranks else 0.0 for _, ranks in own] for own in sets]),
        at=tuple(map(at, DEPTHS)),
    )


def _mean(sets: Sequence[Sequence[float]]) -> float:
    return sum(sum(values) / len(values) for values in sets) / len(sets)
