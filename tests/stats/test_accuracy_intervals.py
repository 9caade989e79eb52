import numpy as np
import pytest
from scipy.stats import binomtest

from ragjury.stats.accuracy_intervals import accuracy_interval, change_interval


def test_intervals_are_wilsons_and_cover():
    for right, asked in ((0, 5), (3, 7), (500, 500)):
        expected = binomtest(right, asked).proportion_ci(method="wilson")
        assert accuracy_interval([(right, asked)])[1:] == pytest.approx(tuple(expected), abs=1e-9)
    assert change_interval([[0] * 10]).high > 0.2
    rng, means, gains = np.random.default_rng(0), 0, 0
    for _ in range(1000):
        span = accuracy_interval([(rng.binomial(30, 0.9), 30), (rng.binomial(200, 0.5), 200)])
        means += span.low <= 0.7 <= span.high
        span = change_interval(
            [rng.choice([-1, 0, 1], size, p=[0.05, 0.8, 0.15]).tolist() for size in (30, 99)]
        )
        gains += span.low <= 0.1 <= span.high
    assert 930 <= means <= 985 and 930 <= gains <= 985
