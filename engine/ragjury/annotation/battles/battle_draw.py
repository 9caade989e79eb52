"""Draws battles one at a time, favouring the pairs of systems whose order is unsure.

Nothing here touches the store, so simulations run the same code as a session.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from ragjury.annotation.battles.order_uncertainty import Pair
from ragjury.store.battle_draws import Pick

# The part of each draw that all battles share alike, however sure the ratings seem.
UNIFORM_SHARE = 0.4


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
