"""Judges against the same weighted labels: how well each does, and whether two differ."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betaincinv, ndtri, stdtrit

from ragjury.stats.intervals import Interval
from ragjury.stats.sampling import Floats

Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Labelled:
    """People's yes or no on some checks, and how many checks each one stands for."""

    labels: Flags
    weights: Floats

    def balanced_accuracy(self, verdicts: Flags, confidence: float) -> Interval | None:
        """None unless people said both yes and no.

        Each class gets Jeffreys' interval at its effective size, and the two are joined by MOVER.
        """
        classes = self._classes(verdicts == self.labels)
        if not classes:
            return None
        shares, sizes = (np.array(column) for column in zip(*((c[0], c[2]) for c in classes), strict=True))
        right, wrong, tail = sizes * shares + 0.5, sizes * (1 - shares) + 0.5, (1 - confidence) / 2
        below = np.maximum(shares - betaincinv(right, wrong, tail), 0)
        above = np.maximum(betaincinv(right, wrong, 1 - tail) - shares, 0)
        value = float(shares.mean())
        return Interval(value, value - float(np.hypot(*below)) / 2, value + float(np.hypot(*above)) / 2)

    def gap(self, verdicts: Flags, baseline: Flags, confidence: float) -> Interval | None:
        """The balanced accuracy of `verdicts` minus that of `baseline`, paired by check.

        Each class also has half an observation at -1 and at 1, so that a few checks which happen to
        agree never pass for certainty.
        """
        classes = self._classes((verdicts == self.labels).astype(np.float64) - (baseline == self.labels))
        if not classes:
            return None
        value = sum(mean for mean, _, _ in classes) / 2
        variance = sum(own + (1 + mean**2) / size**2 for mean, own, size in classes) / 4
        half = float(ndtri((1 + confidence) / 2) * np.sqrt(variance))
        return Interval(value, max(-1.0, value - half), min(1.0, value + half))

    def accuracy(self, verdicts: Flags) -> float:
        return self._mean(verdicts == self.labels)

    def kappa(self, verdicts: Flags) -> float | None:
        said, meant = self._mean(verdicts), self._mean(self.labels)
        by_chance = said * (1 - meant) + meant * (1 - said)
        return 1 - self._mean(verdicts != self.labels) / by_chance if by_chance > 1e-12 else None

    def brier(self, probabilities: Floats) -> float:
        return self._mean((probabilities - self.labels) ** 2)

    def _mean(self, values: Flags | Floats) -> float:
        return float(np.average(values, weights=self.weights))

    def _classes(self, values: Flags | Floats) -> list[tuple[float, float, float]]:
        """For the yeses and the noes: the mean of the values, its variance, and Kish's effective size."""
        if self.labels.all() or not self.labels.any():
            return []
        found = []
        for chosen in (self.labels, ~self.labels):
            shares = self.weights[chosen] / self.weights[chosen].sum()
            mean = float(np.clip(shares @ values[chosen], -1, 1))
            variance = float(np.sum((shares * (values[chosen] - mean)) ** 2))
            found.append((mean, variance, float(1 / (shares @ shares))))
        return found


def weighted_gap(differences: Floats, weights: Floats, clusters: ArrayLike, confidence: float) -> Interval:
    """The weighted mean of paired differences in [-1, 1], with a t interval over two or more clusters."""
    shares = weights / weights.sum()
    value = float(shares @ differences)
    moves = np.bincount(np.unique(clusters, return_inverse=True)[1], shares * (differences - value))
    count = len(moves)
    half = float(stdtrit(count - 1, (1 + confidence) / 2) * np.sqrt(moves @ moves * count / (count - 1)))
    return Interval(value, max(-1.0, value - half), min(1.0, value + half))
