"""Examples as the trainer takes them: in tokens, and in groups that share their evidence."""

from dataclasses import dataclass

from ragjury.models.support.tokens import PassageTokens


@dataclass(frozen=True)
class Case:
    """One claim. `passages` are places in its sample, and `bearing` holds (place, line) for what settles it.

    Where `support` is None, `pair` has the evidence and the claim as the English base model reads them.
    """

    claim: tuple[int, ...]
    passages: tuple[int, ...]
    support: float | None
    contradicted: bool | None
    bearing: frozenset[tuple[int, int]]
    weight: float
    origin: str
    pair: tuple[int, ...] = ()


@dataclass(frozen=True)
class Sample:
    """`held_back` samples are not trained on. They choose the best step, and calibrate."""

    passages: tuple[PassageTokens, ...]
    cases: tuple[Case, ...]
    held_back: bool

    @property
    def length(self) -> int:
        return sum(len(passage.lines) for passage in self.passages)


def is_natural(origin: str) -> bool:
    """Whether examples are from a labelled set, or translated from one, rather than made up."""
    return origin.partition("/")[0] not in ("written", "changed", "generated", "unlabelled")
