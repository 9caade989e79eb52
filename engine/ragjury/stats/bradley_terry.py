"""Bradley-Terry ratings: P(i beats j) = 1 / (1 + exp(r_j - r_i)). A tie is half a win for each side."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.special import expit

from ragjury.stats.sampling import Floats

Ints = NDArray[np.intp]

# A trait's coefficient has a normal prior with this deviation, so that it exists even if the trait is
# as good as a system's name.
TRAIT_SPREAD = 3.0
# A judge that gives the loser one chance in a million has not let it win.
_LEAST_WIN = 0.05
_MOST_STEPS = 200
# So many numbers fit a processor's cache, and fits whose matrices stay there run twice as fast.
_CACHED = 2**17


class Tournament:
    """Votes between systems numbered from 0. `share` is the first one's part of each win.

    `traits` has a row for each vote: what else may sway it, as the first side's lead. Votes between the
    same systems with the same traits make one cell, so a fit takes no longer for a million of them.
    The parameters of a fit are the ratings and then the traits' coefficients.
    """

    def __init__(
        self,
        first: ArrayLike,
        second: ArrayLike,
        share: ArrayLike,
        systems: int | None = None,
        traits: ArrayLike | None = None,
    ) -> None:
        one, other = np.asarray(first, dtype=np.intp), np.asarray(second, dtype=np.intp)
        won = np.asarray(share, dtype=np.float64)
        if not (len(one) == len(other) == len(won) > 0 and np.all((won >= 0) & (won <= 1) & (one != other))):
            raise ValueError("each vote needs two different systems and a share from 0 to 1")
        self.systems = int(max(one.max(), other.max())) + 1 if systems is None else systems
        self.share = np.where(one < other, won, 1 - won)
        pair = np.minimum(one, other) * self.systems + np.maximum(one, other)
        if traits is None:
            pairs, self.cell = np.unique(pair, return_inverse=True)
            self.traits = np.empty((len(pairs), 0))
        else:
            leads = np.asarray(traits, dtype=np.float64) * np.sign(other - one)[:, None]
            cells, self.cell = np.unique(np.column_stack([pair, leads]), axis=0, return_inverse=True)
            pairs, self.traits = cells[:, 0].astype(np.intp), cells[:, 1:]
        self.low, self.high = np.divmod(pairs, self.systems)
        self.counts = np.bincount(self.cell).astype(np.float64)
        self.wins = np.bincount(self.cell, self.share).astype(np.float64)
        self.size = self.systems + self.traits.shape[1]
        self._pairs = one_hot(pairs, self.systems**2)
        sides = one_hot(self.low, self.systems) - one_hot(self.high, self.systems)
        self.design = sparse.hstack([sides, sparse.csr_array(self.traits)], format="csr")
        self.groups: Ints = components(self.low, self.high, self.systems)

    def chances(self, parameters: Floats) -> Floats:
        """The lower-numbered system's chance in each cell: one row for each row of parameters."""
        return np.asarray(expit(self.design @ parameters.T).T)

    def information(self, counts: Floats, chances: Floats) -> Floats:
        """Fisher's information, for each row of `chances`."""
        weights, k = counts * chances * (1 - chances), self.systems
        met = (weights @ self._pairs).reshape(-1, k, k)
        met = met + met.transpose(0, 2, 1)
        matrix = np.zeros((len(met), self.size, self.size))
        matrix[:, :k, :k] = -met
        matrix[:, range(k), range(k)] = met.sum(axis=2)
        for at, trait in enumerate(self.traits.T, k):
            matrix[:, at, :] = matrix[:, :, at] = (weights * trait) @ self.design
        return matrix

    def precision(self, of_ratings: Floats) -> Floats:
        """A prior's precision for all the parameters, given the one for the ratings."""
        matrix = np.eye(self.size) / TRAIT_SPREAD**2
        matrix[: self.systems, : self.systems] = of_ratings
        return matrix

    def solve(
        self, wins: Floats, counts: Floats, precision: Floats, start: Floats, tolerance: float = 1e-9
    ) -> Floats:
        """Maximise the likelihood under a normal prior at zero, for each row of `wins` and `counts`.

        Newton's step is damped by log(1 + x) / x, where x is the most that it moves a logit. For the
        logistic function that always climbs, so no line search is needed.
        """
        found = np.array(np.broadcast_to(start, (len(wins), self.size)))
        at_once = max(16, _CACHED // self.size**2)
        for first in range(0, len(wins), at_once):
            own = slice(first, first + at_once)
            self._climb(found[own], wins[own], counts[own], precision, tolerance)
        return found

    def _climb(
        self, found: Floats, wins: Floats, counts: Floats, precision: Floats, tolerance: float
    ) -> None:
        rows = np.arange(len(wins))
        for _ in range(_MOST_STEPS):
            chances = self.chances(found[rows])
            slope = (wins[rows] - counts[rows] * chances) @ self.design - found[rows] @ precision
            curve = self.information(counts[rows], chances) + precision
            step = np.linalg.solve(curve, slope[..., None])[..., 0]
            reach = np.abs(self.design @ step.T).max(axis=0) + 1e-300
            found[rows] += step * (np.log1p(reach) / reach)[:, None]
            if not len(rows := rows[reach > tolerance]):
                break


@dataclass(frozen=True)
class Fit:
    """`ratings` have a mean of zero in each of the `groups`: the systems that votes connect.

    `unbeaten` and `winless` list the sets of systems that never lost, or never won, against the rest.
    `padding` holds the imagined ties in each cell that keep their ratings finite.
    """

    ratings: Floats
    coefficients: Floats
    groups: Ints
    unbeaten: tuple[tuple[int, ...], ...]
    winless: tuple[tuple[int, ...], ...]
    padding: Floats

    @property
    def parameters(self) -> Floats:
        return np.concatenate([self.ratings, self.coefficients])


def fit_tournament(votes: Tournament) -> Fit:
    """Where the maximum lies at infinity, a system gets one tie, shared among those that it never lost to."""
    won, lost = votes.wins >= _LEAST_WIN, votes.counts - votes.wins >= _LEAST_WIN
    winners = np.concatenate([votes.low[won], votes.high[lost]])
    losers = np.concatenate([votes.high[won], votes.low[lost]])
    tier = components(winners, losers, votes.systems, "strong")
    across = votes.counts * (tier[votes.low] != tier[votes.high])
    met = np.bincount(votes.low, across, votes.systems) + np.bincount(votes.high, across, votes.systems)
    padding = across / np.maximum(np.maximum(met[votes.low], met[votes.high]), 1)
    wins, counts = votes.wins + padding / 2, votes.counts + padding
    (found,) = votes.solve(wins[None], counts[None], anchor(votes), np.zeros(votes.size))
    decisive = tier[winners] != tier[losers]
    above, below = set(tier[winners[decisive]]), set(tier[losers[decisive]])

    def named(tiers: set[int]) -> tuple[tuple[int, ...], ...]:
        members = [np.flatnonzero(tier == number) for number in sorted(tiers)]
        few = [own for own in members if 2 * len(own) <= np.sum(votes.groups == votes.groups[own[0]])]
        return tuple(tuple(own.tolist()) for own in few)

    ratings, coefficients = np.split(found, [votes.systems])
    ratings = centring(votes.groups) @ ratings
    return Fit(ratings, coefficients, votes.groups, named(above - below), named(below - above), padding)


def anchor(votes: Tournament) -> Floats:
    """A precision that holds each group's mean at zero, and leaves the differences to the votes."""
    return votes.precision(np.eye(votes.systems) - centring(votes.groups))


def centring(groups: Ints) -> Floats:
    """The matrix that takes its group's mean from each rating."""
    together = groups[:, None] == groups
    return np.asarray(np.eye(len(groups)) - together / together.sum(axis=1))


def components(one: Ints, other: Ints, systems: int, connection: str = "weak") -> Ints:
    graph = sparse.csr_array((np.ones(len(one)), (one, other)), shape=(systems, systems))
    return np.asarray(connected_components(graph, connection=connection)[1], dtype=np.intp)


def one_hot(columns: Ints, width: int) -> sparse.csr_array:
    rows = len(columns)
    return sparse.csr_array((np.ones(rows), columns, np.arange(rows + 1)), shape=(rows, width))
