"""Fits heads to labels. Nothing here touches the store."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from ragjury.judges.trained.heads import FEATURES, FOLDS, VerdictHead
from ragjury.stats.judge_comparison import Flags
from ragjury.stats.sampling import Floats

# With no labels, a head repeats the judge's probability.
_UNCHANGED = np.array([float(name == "log_odds") for name in FEATURES])
# Standard deviations of the prior. The other features share one, which the labels choose.
_FREE = {"intercept": 2.0, "log_odds": 0.5}
_SPREADS = (0.02, 0.1, 0.3, 1.0)
_MOST_STEPS, _SETTLED = 100, 1e-8
_DIGITS = 5


@dataclass(frozen=True)
class HeadRows:
    """Labelled checks. A label is the share of yes votes, and a weight undoes the chance of being drawn."""

    features: Floats
    labels: Floats
    weights: Floats

    def where(self, chosen: Flags) -> "HeadRows":
        return HeadRows(self.features[chosen], self.labels[chosen], self.weights[chosen])


def cross_fit(rows: HeadRows, folds: NDArray[np.intp]) -> list[VerdictHead]:
    """For each fold, the head that has seen none of its labels."""
    return [fit(rows.where(folds != fold)) for fold in range(FOLDS)]


def predict(heads: list[VerdictHead], features: Floats, folds: NDArray[np.intp]) -> tuple[Floats, Flags]:
    """The probabilities and verdicts that each row gets from its own fold's head."""
    probabilities = np.array([head.probabilities(features) for head in heads])[folds, np.arange(len(folds))]
    return probabilities, probabilities >= np.array([head.threshold for head in heads])[folds]


def fit(rows: HeadRows) -> VerdictHead:
    """The most probable weights, under the prior that makes these labels likeliest."""
    if not len(rows.labels):
        return VerdictHead(tuple(_UNCHANGED.tolist()), 0.5)
    # Unequal weights carry less evidence than as many equal ones: they add up to Kish's effective size.
    scaled = HeadRows(
        rows.features, rows.labels, rows.weights * rows.weights.sum() / (rows.weights @ rows.weights)
    )
    _, weights = min((_regress(scaled, spread) for spread in _SPREADS), key=lambda found: found[0])
    weights = weights.round(_DIGITS)
    return VerdictHead(
        tuple(weights.tolist()), round(_threshold(rows, expit(rows.features @ weights)), _DIGITS)
    )


def _regress(rows: HeadRows, spread: float) -> tuple[float, Floats]:
    """Return minus the log evidence, by Laplace's approximation, and the weights.

    scikit-learn's regression cannot shrink towards the judge as it is, nor take a share as its label.
    """
    x, precision = rows.features, np.array([_FREE.get(name, spread) for name in FEATURES]) ** -2

    def loss(weights: Floats) -> float:
        odds = x @ weights
        misfit = rows.weights @ (np.logaddexp(0, odds) - rows.labels * odds)
        return float(misfit + precision @ (weights - _UNCHANGED) ** 2 / 2)

    weights, least = _UNCHANGED, loss(_UNCHANGED)
    for _ in range(_MOST_STEPS):
        chance = expit(x @ weights)
        slope = x.T @ (rows.weights * (chance - rows.labels)) + precision * (weights - _UNCHANGED)
        curvature = (x.T * (rows.weights * chance * (1 - chance))) @ x + np.diag(precision)
        step = np.linalg.solve(curvature, slope)
        if slope @ step < _SETTLED:
            break
        # Newton's step overshoots where the judge is sure and wrong.
        while (reached := loss(weights - step)) > least:
            step /= 2
        weights, least = weights - step, reached
    return least + float(np.linalg.slogdet(curvature)[1] - np.log(precision).sum()) / 2, weights


def _threshold(rows: HeadRows, probabilities: Floats) -> float:
    """The cut at which the head says yes as often as people do, since a score counts its yeses.

    At 0.5, a weak judge would accept every claim where people accept most. The cut stays between 0.5,
    which is best for accuracy, and people's share, which is best for balanced accuracy.
    """
    share = float(np.average(rows.labels, weights=rows.weights))
    order = np.argsort(probabilities)
    below = np.cumsum(rows.weights[order]) / rows.weights.sum()
    cut = float(np.interp(1 - share, below, probabilities[order]))
    return float(np.median([cut, 0.5, share]))
