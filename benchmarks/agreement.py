"""How well verdicts agree with labels. The two labels always weigh the same."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

_BINS = 5


@dataclass(frozen=True)
class Agreement:
    """A check that failed counts as a no with probability 0."""

    labels: np.ndarray
    said: np.ndarray
    probabilities: np.ndarray
    failed: int

    @classmethod
    def of(cls, labels: Sequence[bool], verdicts: Sequence[dict[str, Any]]) -> "Agreement":
        return cls(
            np.array(labels),
            np.array([bool(verdict["supported"]) for verdict in verdicts]),
            np.array([verdict["probability"] or 0.0 for verdict in verdicts]),
            sum(verdict["status"] != "ok" for verdict in verdicts),
        )

    @property
    def balanced_accuracy(self) -> tuple[float, float]:
        """The figure and its standard error, which takes the claims as independent."""
        return self._balanced_mean(self._right)

    def gain_over(self, other: "Agreement") -> tuple[float, float]:
        """Return the difference in balanced accuracy on the same claims, and its paired standard error."""
        return self._balanced_mean(self._right - other._right)

    @property
    def auc(self) -> float:
        return float(roc_auc_score(self.labels, self.probabilities))

    @property
    def false_passed(self) -> float:
        return float(self.said[~self.labels].mean())

    @property
    def calibration_error(self) -> float:
        """The mean gap between probability and share supported, in five bins of equal width."""
        weights = np.where(self.labels, 0.5 / self.labels.sum(), 0.5 / (~self.labels).sum())
        bins = np.minimum(self.probabilities * _BINS, _BINS - 1).astype(int)
        return float(np.abs(np.bincount(bins, weights * (self.probabilities - self.labels))).sum())

    @property
    def _right(self) -> np.ndarray:
        return (self.said == self.labels).astype(float)

    def _balanced_mean(self, values: np.ndarray) -> tuple[float, float]:
        sides = values[self.labels], values[~self.labels]
        variance = sum(side.var() / len(side) for side in sides) / 4
        return float(sum(side.mean() for side in sides) / 2), float(np.sqrt(variance))
