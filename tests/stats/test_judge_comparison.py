import numpy as np
import pytest

from ragjury.stats.agreement import agreement
from ragjury.stats.judge_comparison import Labelled


def test_with_equal_weights_the_figures_are_the_plain_ones():
    labels, verdicts = np.random.default_rng(0).random((2, 60)) < 0.6
    truth, plain = Labelled(labels, np.ones(60)), agreement(zip(verdicts, labels, strict=True))
    assert truth.balanced_accuracy(verdicts, 0.95).value == pytest.approx(plain.balanced_accuracy)
    assert (truth.accuracy(verdicts), truth.kappa(verdicts)) == pytest.approx((plain.accuracy, plain.kappa))
    assert truth.brier(np.full(60, 0.5)) == 0.25


def test_a_few_labels_give_wide_intervals_and_equal_labels_none():
    labels = np.array([True, True, False, False])
    truth = Labelled(labels, np.ones(4))
    perfect = truth.balanced_accuracy(labels, 0.95)
    assert perfect.value == perfect.high == 1 and perfect.low < 0.6
    gap = truth.gap(labels, np.ones(4, dtype=bool), 0.95)
    assert gap.low < 0 < gap.value == 0.5
    same = Labelled(np.ones(4, dtype=bool), np.ones(4))
    assert same.balanced_accuracy(labels, 0.95) is same.gap(labels, ~labels, 0.95) is None
    assert same.kappa(same.labels) is None


def test_weights_undo_a_draw_that_favours_the_baselines_doubtful_checks():
    """Both judges are right on 85% of checks, but the baseline errs on those that are drawn most."""
    rng = np.random.default_rng(1)
    labels, doubtful = rng.random(20_000) < 0.65, rng.random(20_000) < 0.25
    baseline = labels ^ (rng.random(20_000) < np.where(doubtful, 0.45, 0.05))
    rival = labels ^ (rng.random(20_000) < 0.15)
    everything = Labelled(labels, np.ones(20_000))
    own, gap = everything.balanced_accuracy(baseline, 0.95).value, everything.gap(rival, baseline, 0.95).value
    chances = np.where(doubtful, 3, 1) / 150
    covered, gaps_covered, fooled = [], [], []
    for _ in range(400):
        drawn = rng.random(20_000) < chances
        weighted = Labelled(labels[drawn], 1 / chances[drawn])
        found = weighted.balanced_accuracy(baseline[drawn], 0.95)
        covered.append(found.low <= own <= found.high)
        found = weighted.gap(rival[drawn], baseline[drawn], 0.95)
        gaps_covered.append(found.low <= gap <= found.high)
        unweighted = Labelled(labels[drawn], np.ones(drawn.sum()))
        fooled.append(unweighted.gap(rival[drawn], baseline[drawn], 0.95).low > 0)
    assert np.mean(covered) >= 0.93 and np.mean(gaps_covered) >= 0.93
    assert np.mean(fooled) > 0.3
