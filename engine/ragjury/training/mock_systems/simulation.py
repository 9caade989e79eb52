"""Builds the nine systems from judged checks and ranks them, once for each seed. It is all arithmetic."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ragjury.records import Progress, Watcher
from ragjury.stats.intervals import Interval, mean_interval
from ragjury.stats.paired_tests import kendall_rising
from ragjury.stats.sampling import Floats
from ragjury.stats.simulated_studies import (
    calibrated_interval,
    labels_only_interval,
    shared_correction_interval,
)
from ragjury.training.mock_systems.results import METHODS, Method, MockSystem, Ranking

CONFIDENCE = 0.95
# In thousandths, so that counts follow from them exactly.
RATES = range(700, 901, 25)

Trial = Mapping[Method, Sequence[Interval]]


@dataclass(frozen=True)
class JudgedRows:
    """True labels beside the judge's verdicts, as 0 or 1, and its probabilities.

    Where the judge failed, the verdict is NaN and the probability 0.5, as it is in a project.
    """

    truth: Floats
    verdicts: Floats
    probabilities: Floats

    def __len__(self) -> int:
        return len(self.truth)

    def at(self, index: NDArray[np.intp]) -> "JudgedRows":
        return JudgedRows(self.truth[index], self.verdicts[index], self.probabilities[index])


def make_up(positives: int, size: int | None) -> list[tuple[int, int]]:
    """Each system's positives and negatives. In the paper, negatives are added to all the positives."""
    if size is None:
        return [(positives, positives * (1000 - rate) // rate) for rate in RATES]
    return [(size * rate // 1000, size - size * rate // 1000) for rate in RATES]


def simulate(
    pool: JudgedRows, labels: int, seeds: int, size: int | None, watch: Watcher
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


def _trial(
    pool: JudgedRows, members: Sequence[NDArray[np.intp]], labels: int, rng: np.random.Generator
) -> Trial:
    def study(interval: Callable[..., Interval], system: JudgedRows, drawn: int) -> Interval:
        return interval(system.truth, system.probabilities, drawn, rng, CONFIDENCE)

    systems = [pool.at(index) for index in members]
    quotas = rng.permutation([len(part) for part in np.array_split(np.arange(labels), len(systems))])
    trial: dict[Method, Sequence[Interval]] = {
        "calibrated": [study(calibrated_interval, system, labels) for system in systems],
        "spread": [
            study(calibrated_interval, system, quota) for system, quota in zip(systems, quotas, strict=True)
        ],
        "labels": [study(labels_only_interval, system, labels) for system in systems],
    }
    verdicts = [system.verdicts[~np.isnan(system.verdicts)] for system in systems]
    if all(len(own) for own in verdicts):
        trial["judge"] = [mean_interval(own, confidence=CONFIDENCE) for own in verdicts]
        errors = (pool.verdicts - pool.truth)[np.concatenate(members)]
        shared = rng.permutation(errors[~np.isnan(errors)])[:labels]
        trial["shared"] = [shared_correction_interval(own, shared, CONFIDENCE) for own in verdicts]
    return trial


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
        taus = np.array([kendall_rising(own) for own in values])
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
