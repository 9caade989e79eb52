"""The ratings that people would give, from a judge's votes on all battles and people's on a sample.

A rating is a multiple of the judge's, plus an offset for the system that is shrunk towards zero. People's
votes decide the multiple, the offsets, and how large offsets tend to be. So a useless judge drops out,
and an inverted one is turned round.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import log_expit, softmax

from ragjury.stats.bradley_terry import Ints, centring, components, fit_tournament
from ragjury.stats.ratings import NORMAL, Ratings, Resampled, dispersion
from ragjury.stats.sampling import Floats

# The offsets' deviation has a half-Cauchy prior of scale 1, on this grid.
_SPREADS = np.geomspace(0.08, 5, 12)
_SPREAD_PRIOR = np.log(_SPREADS / (1 + _SPREADS**2))
# Prior deviations in logits: of the part that the judge explains, and between its unconnected groups.
_EXPLAINED = 1.5
_UNCONNECTED = 1.5


@dataclass(frozen=True)
class Calibrated:
    """`multiple` is what a logit of the judge's is worth to people. `alone` does without the judge."""

    ratings: Ratings
    alone: Ratings
    multiple: float
    multiple_error: float


def calibrate_ratings(people: Resampled, judge: Resampled) -> Calibrated:
    """Both must come from one `Bootstrap`. Each interval is widened to hold the one without the judge."""
    human, model = people.votes, judge.votes
    ends = np.concatenate([human.low, model.low]), np.concatenate([human.high, model.high])
    groups = components(*ends, human.systems)
    fit = fit_tournament(model)
    moves = judge.refits(fit, stepwise=True) - fit.ratings
    scale = float(np.sqrt(np.mean(fit.ratings**2) + np.mean(moves**2))) + 1e-6
    shifts = _UNCONNECTED**2 * (fit.groups[:, None] == fit.groups)
    noise = _noise(people)
    both, weight, error = _posterior(people, noise, groups, fit.ratings / scale, moves / scale, shifts)
    alone, _, _ = _posterior(people, noise, groups, 0 * fit.ratings, 0 * moves, 0 * shifts)
    low, high = np.minimum(both.low, alone.low), np.maximum(both.high, alone.high)
    ratings = Ratings(both.value, low, high, groups, both.coefficients)
    return Calibrated(ratings, alone, weight / scale, error / scale)


def _noise(people: Resampled) -> float:
    votes = people.votes
    precision = votes.precision(np.eye(votes.systems))
    found = votes.solve(votes.wins[None], votes.counts[None], precision, np.zeros(votes.size), 1e-3)
    (information,) = votes.information(votes.counts, votes.chances(found))
    return dispersion(votes, found[0], np.trace(np.linalg.solve(information + precision, information)))


def _posterior(
    people: Resampled, noise: float, groups: Ints, guide: Floats, moves: Floats, shifts: Floats
) -> tuple[Ratings, float, float]:
    """Average over the offsets' spread, with Laplace's approximation at each.

    `guide` is the judge's ratings and `moves` how they change in each draw. Also return the guide's
    multiple and its standard error. The votes' own part of the variance is the bootstrap's if that is more.
    """
    votes, k = people.votes, people.votes.systems
    wins, counts, centre = votes.wins[None] / noise, votes.counts[None] / noise, centring(groups)
    found = np.zeros((1, votes.size))
    evidence, means, variances, multiples = [], [], [], []
    for spread in _SPREADS:
        prior = np.linalg.inv(spread**2 * np.eye(k) + _EXPLAINED**2 * np.outer(guide, guide) + shifts)
        precision = votes.precision(prior)
        found = votes.solve(wins, counts, precision, found, 1e-4)
        mode, chances = found[0], votes.chances(found)
        (information,) = votes.information(counts, chances)
        covariance = np.linalg.inv(information + precision)
        leads = votes.design @ mode
        fit = np.sum(counts * log_expit(leads) - (counts - wins) * leads) - mode @ precision @ mode / 2
        evidence.append(fit + (np.linalg.slogdet(prior)[1] + np.linalg.slogdet(covariance)[1]) / 2)

        reading = _EXPLAINED**2 * prior @ guide
        multiple = reading @ mode[:k]
        doubt = _EXPLAINED**2 * (1 - reading @ guide) + reading @ covariance[:k, :k] @ reading
        multiples.append((multiple, multiple**2 + doubt))

        response = covariance[:, :k] @ centre
        modelled = np.sum(response * (information @ response), axis=0)
        by_people = people.slopes(mode) @ response / noise
        drawn = np.var(by_people + multiple * moves @ prior @ response[:k], axis=0)
        # With about one vote a query, all that the bootstrap adds to the model is noise.
        drawn -= (1 - people.repeats) * (np.var(by_people, axis=0) - modelled)
        fitted = np.diag(response.T @ information[:, :k])
        of_prior = np.sum(response * (precision @ response), axis=0)
        variances.append(people.variance(drawn, modelled, fitted) + people.unseen() * fitted**2 + of_prior)
        means.append(np.concatenate([centre @ mode[:k], mode[k:]]))
    weights = softmax(np.array(evidence) + _SPREAD_PRIOR)
    value, coefficients = np.split(weights @ np.array(means), [k])
    half = NORMAL * np.sqrt(weights @ (np.array(variances) + (np.array(means)[:, :k] - value) ** 2))
    multiple, square = weights @ np.array(multiples)
    error = float(np.sqrt(max(square - multiple**2, 0)))
    return Ratings(value, value - half, value + half, groups, coefficients), float(multiple), error
