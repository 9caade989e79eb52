import numpy as np
import pytest

from ragjury.stats.sampling import chances_of, draw_keys, draw_shares, keys_after

WEIGHTS = np.array([1, 1, 2, 2, 3, 3, 5, 8, 8, 30.0])
SHARES = WEIGHTS / WEIGHTS.sum()
DRAWS = 3000


def simulate(positions):
    """For each draw and item, the stated chance if the item was taken, and otherwise NaN."""
    rng, taken = np.random.default_rng(0), np.isin(np.arange(len(SHARES)), positions)
    chances = np.full((DRAWS, len(SHARES)), np.nan)
    for row in chances:
        keys = draw_keys(SHARES, rng)
        order = np.argsort(keys)
        row[order[taken]] = chances_of(SHARES[order], keys[order], taken)
    return chances


@pytest.mark.parametrize("positions", [[0, 1, 2, 3], [0, 1, 2, 4, 5]], ids=["beginning", "with a hole"])
def test_inverse_chances_give_unbiased_totals(positions):
    stands_for = np.nan_to_num(1 / simulate(positions))
    errors = stands_for.std(axis=0) / np.sqrt(DRAWS)
    assert np.all(np.abs(stands_for.mean(axis=0) - 1) <= 4 * errors + 1e-3)
    assert (stands_for @ WEIGHTS).mean() == pytest.approx(WEIGHTS.sum(), rel=0.02)


@pytest.mark.parametrize("positions", [[0, 1, 2], [0, 2, 3, 6], [1, 4, 9]])
def test_chances_are_the_frequencies_given_the_other_keys(positions):
    rng, taken = np.random.default_rng(1), np.isin(np.arange(len(SHARES)), positions)
    keys = draw_keys(SHARES, rng)
    shares, keys = SHARES[np.argsort(keys)], np.sort(keys)
    for position, chance in zip(positions, chances_of(shares, keys, taken), strict=True):
        redrawn = rng.random(40_000) / shares[position]
        landed = np.searchsorted(np.delete(keys, position), redrawn)
        assert taken[landed].mean() == pytest.approx(chance, abs=0.01)


def test_taking_everything_makes_every_chance_one():
    keys = draw_keys(SHARES, np.random.default_rng(0))
    order = np.argsort(keys)
    assert chances_of(SHARES[order], keys[order], np.ones(10, dtype=bool)) == pytest.approx(1)


@pytest.mark.parametrize("seed", range(5))
def test_keys_after_puts_the_sample_first_with_its_chances(seed):
    rng = np.random.default_rng(seed)
    chances = np.append(rng.uniform(0.05, 0.9, 29), 1.0)
    taken = rng.random(30) < chances
    keys = keys_after(chances, taken, rng)
    order = np.argsort(keys)
    assert taken[order][: taken.sum()].all()
    assert chances_of(chances[order], keys[order], taken[order]) == pytest.approx(
        chances[order][taken[order]]
    )


def test_a_sample_from_elsewhere_stays_unbiased_when_extended():
    rng, count = np.random.default_rng(0), 200
    chances, values = np.full(count, 0.1), np.linspace(0, 1, count)
    totals = []
    for _ in range(500):
        keys = keys_after(chances, rng.permutation(count) < 20, rng)
        order, taken = np.argsort(keys), np.arange(count) < 60
        totals.append(np.sum(values[order][taken] / chances_of(chances, keys[order], taken)))
    assert np.mean(totals) == pytest.approx(values.sum(), rel=0.025)


def test_shares_follow_weight_and_doubt_and_leave_nobody_out():
    sure, doubtful, heavy, weightless = shares = draw_shares([1, 1, 4, 0], [1.0, 0.5, 1.0, 0.5])
    assert shares.sum() == pytest.approx(1)
    assert 0 < weightless < sure < doubtful < heavy == pytest.approx(4 * sure)
