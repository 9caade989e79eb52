"""Draws battles one at a time, favouring the pairs of systems whose order is unsure.

Nothing here touches the store, so simulations run the same code as a session.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from ragjury.records import Vote
from ragjury.store.battle_draws import Pick

# The part of each draw that all battles share alike, however sure the ratings seem.
UNIFORM_SHARE = 0.4

Pair = tuple[str, str]

# Before any vote, ratings are taken to spread this far, in logits. So a new system is unsure against all.
_SPREAD = 1.0
# However many votes a judge casts, its bias stays. Together they count as this many for each system.
_JUDGE_VOTES = 3


def draw(
    pool: Mapping[Pair, Sequence[str]], doubts: Mapping[Pair, float], count: int, rng: np.random.Generator
) -> dict[str, Pick]:
    """Draw up to `count` battles in order, none twice. A pair's doubt is spread over its battles."""
    ids = list(dict.fromkeys(id for own in pool.values() for id in own))
    place = {id: number for number, id in enumerate(ids)}
    weights = np.zeros(len(ids))
    for pair, own in pool.items():
        np.add.at(weights, [place[id] for id in own], max(doubts[pair], 1e-12) / len(own))
    left = np.ones(len(ids))
    picks = {}
    for size in range(len(ids), max(len(ids) - count, 0), -1):
        chances = UNIFORM_SHARE * left / size + (1 - UNIFORM_SHARE) * weights / weights.sum()
        chosen = rng.choice(len(ids), p=chances)
        picks[ids[chosen]] = Pick(float(f"{chances[chosen]:.12g}"), size)
        left[chosen] = weights[chosen] = 0
    return picks


def doubts(votes: Sequence[Vote], pairs: Sequence[Pair]) -> dict[Pair, float]:
    """For each pair, the logits by which the lower-rated system can be expected to be the better one.

    That is large where ratings are close and rest on few votes, and near zero once the order is clear.
    """
    from scipy.special import ndtr

    from ragjury.stats.bradley_terry import Tournament

    cast = [vote for vote in votes if vote.share is not None and vote.first != vote.second]
    if not cast:
        return dict.fromkeys(pairs, 1.0)
    met = [(vote.first, vote.second) for vote in cast]
    number = {name: at for at, name in enumerate(sorted({name for pair in {*met, *pairs} for name in pair}))}
    first, second = np.array([(number[one], number[other]) for one, other in met]).T
    played = Tournament(first, second, np.array([vote.share for vote in cast]), len(number))
    human = np.array([vote.human for vote in cast])
    weights = np.where(human, 1.0, min(1.0, _JUDGE_VOTES * len(number) / max(np.sum(~human), 1)))
    counts = np.array([np.bincount(played.cell, weights)], dtype=np.float64)
    wins = np.array([np.bincount(played.cell, weights * played.share)], dtype=np.float64)
    prior = np.eye(len(number)) / _SPREAD**2
    ratings = played.solve(wins, counts, prior, np.zeros(len(number)))
    covariance = np.linalg.inv(played.information(counts, played.chances(ratings))[0] + prior)

    one, other = np.array([(number[one], number[other]) for one, other in pairs]).T
    error = np.sqrt(covariance[one, one] + covariance[other, other] - 2 * covariance[one, other])
    lead = np.abs(ratings[0, one] - ratings[0, other]) / error
    expected = error * (np.exp(-(lead**2) / 2) / np.sqrt(2 * np.pi) - lead * ndtr(-lead))
    return dict(zip(pairs, expected.tolist(), strict=True))
