import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest, ttest_1samp
from sklearn.metrics import balanced_accuracy_score, cohen_kappa_score

from ragjury.stats.agreement import agreement
from ragjury.stats.f1 import f1, f1_influence
from ragjury.stats.intervals import difference_interval, mean_interval


@pytest.mark.parametrize(("hits", "count"), [(0, 1), (0, 12), (3, 10), (12, 12), (180, 200)])
def test_binary_values_give_clopper_pearson(hits, count):
    found = mean_interval([1] * hits + [0] * (count - hits))
    assert (found.low, found.high) == pytest.approx(tuple(binomtest(hits, count).proportion_ci()))


@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 4)), min_size=1, max_size=30))
def test_an_interval_is_never_empty_or_out_of_range(rows):
    values, clusters = np.array(rows).T
    mean, gap = mean_interval(values, clusters), difference_interval(2 * values - 1, clusters)
    assert 0 <= mean.low <= mean.value <= mean.high <= 1 and mean.high - mean.low > 0.01
    assert -1 <= gap.low <= gap.value <= gap.high <= 1 and gap.high - gap.low > 0.01


@pytest.mark.parametrize("clusters", [5, 12, 50])
@pytest.mark.parametrize(("a", "b"), [(6, 4), (0.3, 0.3), (4, 0.4)])
def test_intervals_cover_on_clustered_scores(clusters, a, b):
    rng = np.random.default_rng(0)
    covered = false_alarms = 0
    for _ in range(500):
        labels = np.repeat(np.arange(clusters), rng.integers(1, 8, clusters))
        one, two = (rng.binomial(8, rng.beta(a, b, clusters)[labels]) / 8 for _ in range(2))
        mean, gap = mean_interval(one, labels), difference_interval(one - two, labels)
        covered += mean.low <= a / (a + b) <= mean.high
        false_alarms += not gap.low <= 0 <= gap.high
    assert covered >= 0.93 * 500 and false_alarms <= 0.07 * 500


def test_many_differences_give_the_t_interval():
    values = np.random.default_rng(1).normal(0.1, 0.3, 2000).clip(-1, 1)
    found = difference_interval(values)
    assert (found.low, found.high) == pytest.approx(
        tuple(ttest_1samp(values, 0).confidence_interval()), abs=1e-4
    )


def test_three_wins_are_not_yet_a_real_difference():
    assert difference_interval([1, 1, 1]).low < 0 < difference_interval([1] * 6).low


def test_f1_influence_matches_the_jackknife():
    rng = np.random.default_rng(2)
    precision, recall = rng.beta(6, 2, 400), rng.beta(2, 3, 400)
    precision[::10] = np.nan
    whole = f1(np.nanmean(precision), recall.mean())
    without = np.array(
        [f1(np.nanmean(np.delete(precision, i)), np.delete(recall, i).mean()) for i in range(400)]
    )
    assert f1_influence(precision, recall) == pytest.approx(400 * whole - 399 * without, abs=2e-3)


def test_agreement_matches_scikit_learn():
    rng = np.random.default_rng(3)
    labels = rng.random(200) < 0.3
    verdicts = labels ^ (rng.random(200) < 0.2)
    found = agreement(zip(verdicts.tolist(), labels.tolist(), strict=True))
    assert found.balanced_accuracy == pytest.approx(balanced_accuracy_score(labels, verdicts))
    assert found.kappa == pytest.approx(cohen_kappa_score(labels, verdicts))


def test_agreement_on_one_class_is_undefined():
    found = agreement([(True, True)] * 3)
    assert (found.accuracy, found.balanced_accuracy, found.kappa) == (1, None, None)
