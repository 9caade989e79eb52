"""What the surrogate judge reports."""

from collections.abc import Mapping
from dataclasses import dataclass

from ragjury.arena.leaderboard.results import RANKED_BY
from ragjury.records.headline import Headline, decimal
from ragjury.records.tabular import Tabular
from ragjury.records.wording import count

# MIRAGE-Bench's mean Kendall tau, over 19 systems of which 17 were training rows.
PAPER_TAU = 0.909


@dataclass(frozen=True, slots=True)
class LeftOut:
    """How well ratings are predicted for systems that were left out of training.

    `tau` is Kendall's, with each pair of systems ordered by a model that saw neither. The others come from
    leaving out one system at a time: `one_out_tau`, which is biased low with few systems, `r2`, and `error`,
    the root mean square in logits.
    """

    tau: float
    one_out_tau: float
    r2: float
    error: float


@dataclass(frozen=True, slots=True)
class Placement:
    """The `rating` that a system's features predict, and its `rank` among the training systems' ratings.

    A system that the forest was `trained` on is placed by trees that never saw it. `actual` is the rating
    that it had from votes. `outside` names the features in which it lies beyond every training system.
    """

    system: str
    rating: float
    low: float
    high: float
    rank: int
    rank_low: int
    rank_high: int
    trained: bool
    actual: float | None
    queries: int
    outside: tuple[str, ...]
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class LanguageSurrogate(Tabular):
    """One language's forest, trained on so many `systems` and `queries`, with ratings of this `basis`.

    `length_baseline` knows only the answers' mean length. `importances` add up to 1, the largest first.
    `placements` come best first.
    """

    language: str
    basis: str
    systems: int
    queries: int
    left_out: LeftOut
    length_baseline: LeftOut
    in_sample_tau: float
    importances: Mapping[str, float]
    placements: tuple[Placement, ...]
    warnings: tuple[str, ...]

    @property
    def headline(self) -> Headline:
        tau, by_length = self.left_out.tau, self.length_baseline.tau
        how = "better" if tau > by_length else "no better"
        return Headline(
            f"The surrogate ranks unseen systems {how} than their answers' length does",
            f"Its left-out tau is {decimal(tau)}, against {decimal(by_length)}. It learned from "
            f"{count(self.systems, 'system')} on {count(self.queries, 'query', 'queries')}, ranked "
            f"{RANKED_BY[self.basis]}.",
        )


@dataclass(frozen=True)
class SurrogateReport:
    """`notes` say which languages have no forest, and why. `paper_tau` is mostly in-sample."""

    languages: tuple[LanguageSurrogate, ...]
    notes: tuple[str, ...] = ()
    paper_tau: float = PAPER_TAU
