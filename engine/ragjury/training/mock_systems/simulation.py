"""Builds the nine systems from judged checks and ranks them, once for each seed. It is all arithmetic."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from ragjury.records import Progress, Watcher
from ragjury.stats import (
    Estimate,
    Floats,
    Interval,
    Layout,
    Sample,
    chances_of,
    correct,
    draw_keys,
    draw_shares,
    mean_interval,
)
from ragjury.training.mock_systems.results import METHODS, Method, MockSystem, Ranking

CONFIDENCE = 0.95
# In thousandths, so that counts follow from them exactly.
RATES = range(700, 901, 25)

Trial = Mapping[Method, Sequence[Interval]]


@dataclass(frozen=True)
class Rows:
    """True labels beside the judge's verdicts, as 0 or 1, and its probabilities.

    Where the judge failed, the verdict is NaN and the probability 0.5, as it is in a project.
    """

    truth: Floats
    verdicts: Floats
    probabilities: Floats

    def __len__(self) -> int:
        return len(self.truth)

    def at(self, index: NDArray[np.intp]) -> "Rows":
        return Rows(self.truth[index], self.verdicts[index], self.probabilities[index])


def make_up(positives: int, size: int | None) -> list[tuple[int, int]]:
    """Each system's positives and negatives. In the paper, negatives are added to all the positives."""
    if size is None:
        return [(positives, positives * (1000 - rate) // rate) for rate in RATES]
    return [(size * rate // 1000, size - size * rate // 1000) for rate in RATES]


def simulate(
    pool: Rows, labels: int, seeds: int, size: int | None, watch: Watcher
) -> tuple[tuple[Ranking, ...], tuple[MockSystem, ...]]:
    """With a `size`, each system draws its rows with replacement, so that the nine are independent."""
    classes = np.flatnonzero(pool.truth == 1), np.flatnonzero(pool.truth == 0)
    counts = make_up(len(classes[0]), size)
    trials = []
    for seed in range(seeds):
        watch(Progress("Ranking mock systems", seed, seeds))
        rng = np.random.default_rng(seed)
        members = [
            np.concatenate([rng.choice(own, n, size is not None) for own, n in zip(classes, ns, strict=True)])
            for ns in counts
        ]
        trials.append(_trial(pool, members, labels, rng))
    return _summary(trials, counts, labels)


def calibrated(system: Rows, labels: int, rng: np.random.Generator) -> Interval:
    """Draw and estimate as an annotation session does, but for raters who never disagree."""
    shares = draw_shares(np.ones(len(system)), system.probabilities)
    keys = draw_keys(shares, rng)
    order = np.argsort(keys)
    chances = chances_of(shares[order], keys[order], np.arange(len(system)) < labels)
    drawn = order[:labels]
    return _estimate(system, Sample(drawn, system.truth[drawn], chances, np.zeros(labels)), None)


def kendall_tau(scores: Floats) -> float:
    """Concordant minus discordant pairs over all pairs, where the scores should rise. A tie is neither."""
    lower, higher = np.triu_indices(len(scores), 1)
    return float(np.sign(np.round(scores[higher] - scores[lower], 12)).mean())


def _trial(pool: Rows, members: Sequence[NDArray[np.intp]], labels: int, rng: np.random.Generator) -> Trial:
    systems = [pool.at(index) for index in members]
    quotas = rng.permutation([len(part) for part in np.array_split(np.arange(labels), len(systems))])
    trial: dict[Method, Sequence[Interval]] = {
        "calibrated": [calibrated(system, labels, rng) for system in systems],
        "spread": [calibrated(system, quota, rng) for system, quota in zip(systems, quotas, strict=True)],
        "labels": [_labels_alone(system, labels, rng) for system in systems],
    }
    verdicts = [system.verdicts[~np.isnan(system.verdicts)] for system in systems]
    if all(len(own) for own in verdicts):
        trial["judge"] = [mean_interval(own, confidence=CONFIDENCE) for own in verdicts]
        errors = (pool.verdicts - pool.truth)[np.concatenate(members)]
        shared = rng.permutation(errors[~np.isnan(errors)])[:labels]
        trial["shared"] = [_shifted(own, shared) for own in verdicts]
    return trial


def _labels_alone(system: Rows, labels: int, rng: np.random.Generator) -> Interval:
    drawn = rng.choice(len(system), labels, replace=False)
    return _estimate(system, Sample.uniform(drawn, system.truth[drawn], len(system)), 0.0)


def _estimate(system: Rows, sample: Sample, judge_weight: float | None) -> Interval:
    layout = Layout.flat(len(system))
    correction = correct(layout.item_weights(), system.probabilities, sample, judge_weight)
    return Estimate.of(correction, layout, CONFIDENCE).on_these_answers()


def _shifted(verdicts: Floats, errors: Floats) -> Interval:
    """The paper's estimate: the judge's score less its mean error on a set that all the systems share."""
    value = float(verdicts.mean() - errors.mean())
    variance = verdicts.var() / len(verdicts) + errors.var() / len(errors)
    half = float(ndtri((1 + CONFIDENCE) / 2) * np.sqrt(variance))
    return Interval(value, value - half, value + half)


def _summary(
    trials: Sequence[Trial], counts: Sequence[tuple[int, int]], labels: int
) -> tuple[tuple[Ranking, ...], tuple[MockSystem, ...]]:
    rates = np.array([yes / (yes + no) for yes, no in counts])
    spent: dict[Method, int] = {"judge": 0, "spread": labels, "shared": labels}
    rankings, coverage = [], {}
    for method, title in METHODS.items():
        total = spent.get(method, labels * len(rates))
        if not all(method in trial for trial in trials):
            rankings.append(Ranking(method, title, total))
            continue
        scores = np.array([[(s.value, s.low, s.high) for s in trial[method]] for trial in trials])
        values, lows, highs = np.moveaxis(scores, 2, 0)
        taus = np.array([kendall_tau(own) for own in values])
        coverage[method] = ((lows <= rates) & (rates <= highs)).mean(axis=0)
        rankings.append(
            Ranking(
                method,
                title,
                total,
                tau=float(taus.mean()),
                tau_error=float(taus.std(ddof=1) / np.sqrt(len(taus))) if len(taus) > 1 else None,
                tau_low=float(np.quantile(taus, 0.1, method="lower")),
                coverage=float(coverage[method].mean()),
                width=float((highs - lows).mean()),
            )
        )
    systems = (
        MockSystem(
            float(rate),
            sum(counts[number]),
            {method: trials[0][method][number] for method in coverage},
            {method: float(own[number]) for method, own in coverage.items()},
        )
        for number, rate in enumerate(rates)
    )
    return tuple(rankings), tuple(systems)
