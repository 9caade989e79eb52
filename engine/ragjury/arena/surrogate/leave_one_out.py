"""How well ratings are predicted for systems that were left out of training.

Leaving out the best system lowers all that the others can teach, and leaving out the worst raises it. So
predictions made one system at a time lean against the true order, and with few systems their tau is far
below zero for features that mean nothing. Two systems left out together share one model, so their
order has no such lean.
"""

import numpy as np

from ragjury.arena.surrogate.forest import grow
from ragjury.arena.surrogate.results import LeftOut
from ragjury.stats.sampling import Floats

# A tree's sample lacks a given pair of systems one time in 8 to 13, which leaves each pair about 100 trees.
TREES = 1000


def of_forest(features: Floats, ratings: Floats, seed: int) -> tuple[LeftOut, Floats]:
    """Also return each system's rating as predicted without it.

    The trees that never drew some systems are a forest trained without those, so one large forest stands
    in for a refit per pair.
    """
    forest = grow(features, ratings, seed, TREES)
    unseen = np.ones((TREES, len(ratings)))
    np.put_along_axis(unseen, np.array(forest.estimators_samples_), 0, axis=1)
    rows = np.ascontiguousarray(features, dtype=np.float32)
    votes = unseen * np.array([tree.predict(rows, check_input=False) for tree in forest.estimators_])
    without_both = votes.T @ unseen
    alone = votes.sum(axis=0) / unseen.sum(axis=0)
    return _summary(without_both - without_both.T, alone, ratings), alone


def of_length(lengths: Floats, ratings: Floats, seed: int) -> LeftOut:
    """The better of a line, which suits few systems, and a forest, which sees that both extremes lose."""
    curved, _ = of_forest(lengths[:, None], ratings, seed)
    return max(of_line(lengths, ratings), curved, key=lambda found: found.tau)


def of_line(lengths: Floats, ratings: Floats) -> LeftOut:
    """Least squares on the logarithm of length, refitted by taking systems out of its sums."""
    x = np.log1p(lengths) - np.log1p(lengths).mean()
    terms = np.array([np.ones_like(x), x, ratings, x * x, x * ratings])
    but_one = terms.sum(axis=1, keepdims=True) - terms
    but_two = but_one[:, :, None] - terms[:, None, :]
    alone = but_one[2] / but_one[0] + _slope(but_one) * (x - but_one[1] / but_one[0])
    return _summary(_slope(but_two) * _gaps(x), alone, ratings)


def tau(predicted: Floats, ratings: Floats) -> float:
    return _concordance(_gaps(predicted), ratings)


def _slope(sums: Floats) -> Floats:
    count, x, y, xx, xy = sums
    spread = xx - x * x / count
    return np.divide(xy - x * y / count, spread, out=np.zeros_like(spread), where=spread > 1e-12)


def _summary(pair_gaps: Floats, alone: Floats, ratings: Floats) -> LeftOut:
    squared = float(np.mean((alone - ratings) ** 2))
    return LeftOut(
        tau=_concordance(pair_gaps, ratings),
        one_out_tau=tau(alone, ratings),
        r2=1 - squared / float(ratings.var()),
        error=squared**0.5,
    )


def _concordance(gaps: Floats, ratings: Floats) -> float:
    """Of the pairs whose ratings differ, the share ordered rightly less the share ordered wrongly."""
    truth = np.sign(_gaps(ratings).round(9))
    return float((np.sign(gaps.round(9)) * truth).sum() / np.abs(truth).sum())


def _gaps(values: Floats) -> Floats:
    return values[:, None] - values[None, :]
