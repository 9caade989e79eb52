"""Fits an adapter's outputs to the labels of documents that it was not trained on."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression

from judge_training.samples import Case
from ragjury.models.support.second_pass import Odds


@dataclass(frozen=True)
class Calibration:
    """`weights` join the two outputs: a claim that is denied, if wrong at all, is at least on the subject.

    The `curve` then flattens the middle, where people disagree, and steepens the ends, where they do not.
    """

    weights: tuple[float, float]
    shift: float
    curve: tuple[float, float]

    @classmethod
    def fit(cls, cases: Sequence[Case], odds: Odds) -> "Calibration":
        """Each set counts alike, and so do yes and no."""
        cells = [(case.origin, (case.support or 0) > 0.5) for case in cases]
        counts = Counter(cells)
        labels, weights = [label for _, label in cells], [1 / counts[cell] for cell in cells]
        line = LogisticRegression(C=np.inf).fit(odds, labels, weights)
        curve = LogisticRegression(C=np.inf, fit_intercept=False)
        curve.fit(_with_square(line.decision_function(odds)), labels, weights)
        return cls(tuple(line.coef_[0].tolist()), float(line.intercept_[0]), tuple(curve.coef_[0].tolist()))

    def log_odds(self, odds: Odds) -> Odds:
        return _with_square(odds @ self.weights + self.shift) @ self.curve


def _with_square(line: Odds) -> Odds:
    return np.column_stack([line, line * np.abs(line)])
