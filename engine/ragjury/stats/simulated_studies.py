"""The interval that a study of one system would give, where a simulation knows every true label."""

import numpy as np
from scipy.special import ndtri

from ragjury.stats.calibrated import Estimate, TermWeights
from ragjury.stats.intervals import Interval
from ragjury.stats.ppi import Sample, correct
from ragjury.stats.sampling import Floats, chances_of, draw_keys, draw_shares


def calibrated_interval(
    truth: Floats, probabilities: Floats, labels: int, rng: np.random.Generator, confidence: float
) -> Interval:
    """Draw and estimate as an annotation session does, but for raters who never disagree."""
    shares = draw_shares(np.ones(len(truth)), probabilities)
    keys = draw_keys(shares, rng)
    order = np.argsort(keys)
    chances = chances_of(shares[order], keys[order], np.arange(len(truth)) < labels)
    drawn = order[:labels]
    return _interval(probabilities, Sample(drawn, truth[drawn], chances, np.zeros(labels)), None, confidence)


def labels_only_interval(
    truth: Floats, probabilities: Floats, labels: int, rng: np.random.Generator, confidence: float
) -> Interval:
    """The same estimator on a uniform sample, with no weight for the judge."""
    drawn = rng.choice(len(truth), labels, replace=False)
    return _interval(probabilities, Sample.uniform(drawn, truth[drawn], len(truth)), 0.0, confidence)


def shared_correction_interval(verdicts: Floats, errors: Floats, confidence: float) -> Interval:
    """ARES's estimate: the judge's score less its mean error on a set that all the systems share."""
    value = float(verdicts.mean() - errors.mean())
    variance = verdicts.var() / len(verdicts) + errors.var() / len(errors)
    half = float(ndtri((1 + confidence) / 2) * np.sqrt(variance))
    return Interval(value, value - half, value + half)


def _interval(
    probabilities: Floats, sample: Sample, judge_weight: float | None, confidence: float
) -> Interval:
    layout = TermWeights.flat(len(probabilities))
    correction = correct(layout.item_weights(), probabilities, sample, judge_weight)
    return Estimate.of(correction, layout, confidence).on_these_answers()
