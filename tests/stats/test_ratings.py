import choix
import evalica
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from ragjury.stats import ratings as module
from ragjury.stats.bradley_terry import TRAIT_SPREAD, Tournament, fit_tournament
from ragjury.stats.ratings import Bootstrap, Ratings, Resampled, rate
from ragjury.stats.shrinkage_ratings import calibrate_ratings

SKILLS = np.linspace(-1, 1, 8)


def fit(*votes, traits=None):
    return fit_tournament(Tournament(*votes, traits=traits))


def play(rng, skills, count, queries=50, sway=0.0):
    """First, second, share and query. A system's skill varies by `sway` from query to query."""
    systems = len(skills)
    by_query = skills + sway * rng.normal(size=(queries, systems))
    first, query = rng.integers(systems, size=count), rng.integers(queries, size=count)
    second = (first + rng.integers(1, systems, size=count)) % systems
    won = rng.random(count) < expit(by_query[query, first] - by_query[query, second])
    return first, second, won.astype(float), query


def sample(votes, bootstrap, systems=None):
    return Resampled(Tournament(*votes[:3], systems), votes[3], bootstrap)


def rated(votes, draws=200):
    return rate(sample(votes, Bootstrap(max(votes[3]) + 1, draws=draws)))[0]


def calibrated(people, judge, systems=8):
    bootstrap = Bootstrap(50, draws=200)
    return calibrate_ratings(sample(people, bootstrap, systems), sample(judge, bootstrap, systems))


def test_ratings_match_evalica_with_ties_and_choix_without():
    rng = np.random.default_rng(0)
    first, second, share, _ = play(rng, SKILLS, 600)
    pairs = [(a, b) if won else (b, a) for a, b, won in zip(first, second, share, strict=True)]
    assert fit(first, second, share).ratings == pytest.approx(choix.ilsr_pairwise(8, pairs), abs=1e-6)
    share[:200] = 0.5
    winners = [{1: evalica.Winner.X, 0: evalica.Winner.Y, 0.5: evalica.Winner.Draw}[s] for s in share]
    logits = np.log(evalica.bradley_terry(first, second, winners, tolerance=1e-10).scores.sort_index())
    assert fit(first, second, share).ratings == pytest.approx(logits - logits.mean(), abs=1e-6)


def test_traits_match_a_logistic_regression():
    rng = np.random.default_rng(1)
    first, second, _, _ = play(rng, SKILLS, 2000)
    traits = rng.uniform(-1, 1, (2000, 2))
    share = rng.random(2000) < expit(SKILLS[first] - SKILLS[second] + traits @ [1.5, 0])
    # A column that is a thousand times larger is as good as unpenalised.
    design = np.column_stack([1000 * (np.eye(8)[first] - np.eye(8)[second]), traits])
    oracle = LogisticRegression(C=TRAIT_SPREAD**2, fit_intercept=False, solver="newton-cg", tol=1e-9)
    expected = oracle.fit(design, share).coef_[0] * ([1000] * 8 + [1, 1])
    assert fit(first, second, share, traits=traits).parameters == pytest.approx(expected, abs=1e-4)


def test_an_unbeaten_system_is_finite_and_hardly_moves_the_others():
    first, second, share, _ = play(np.random.default_rng(2), SKILLS, 800)
    found = fit([*first, *[8] * 8, 0], [*second, *range(8), 9], [*share, *[1] * 9])
    assert (found.unbeaten, found.winless) == (((8,),), ((9,),))
    assert (found.ratings.argmax(), found.ratings.argmin()) == (8, 9)
    rest = found.ratings[:8] - found.ratings[:8].mean()
    assert rest == pytest.approx(fit(first, second, share).ratings, abs=0.02)


def test_ten_wins_count_as_ten_and_a_tie():
    assert np.diff(fit([1] * 10, [0] * 10, [1] * 10).ratings) == pytest.approx(np.log(10.5 / 0.5))


@pytest.mark.parametrize(("wins", "parted"), [(1, False), (3, False), (12, True), (3000, True)])
def test_a_clean_sweep_parts_two_systems_only_when_it_is_long(wins, parted):
    found = rated(([0] * wins, [1] * wins, [1] * wins, range(wins)))
    assert (found.low[0] > found.high[1]) == parted


@pytest.mark.parametrize("votes", [([0], [0], [1]), ([0], [1], [2]), ([0], [1], [np.nan]), ([], [], [])])
def test_impossible_votes_are_refused(votes):
    with pytest.raises(ValueError, match="two different systems"):
        fit(*votes)


VOTES = st.lists(
    st.tuples(
        st.integers(0, 4), st.integers(1, 4), st.sampled_from([0, 1e-9, 0.5, 0.7, 1]), st.integers(0, 3)
    ),
    min_size=1,
    max_size=12,
).map(lambda rows: tuple(zip(*[(a, (a + step) % 5, share, q) for a, step, share, q in rows], strict=True)))


@settings(max_examples=40)
@given(VOTES, VOTES)
def test_any_few_votes_give_finite_ratings_inside_wide_intervals(people, judge):
    for found in (rated(people, draws=50), calibrated(people, judge, 5).ratings):
        met = np.unique(people[:2])
        assert np.all(np.abs([found.low, found.high]) < 50)
        assert np.all(np.minimum(found.value - found.low, found.high - found.value)[met] > 0.2)
        assert np.bincount(found.groups, found.value) == pytest.approx(0, abs=1e-8)


@pytest.mark.parametrize("queries", [5, 13, 200])
def test_intervals_cover_the_rating_on_new_queries(queries):
    rng = np.random.default_rng(queries)
    truth = fit(*play(rng, SKILLS[::2], 100_000, 20_000, sway=1)[:3]).ratings
    found = [rated(play(rng, SKILLS[::2], 1500, queries, sway=1)) for _ in range(40)]
    assert np.mean([(own.low < truth) & (truth < own.high) for own in found]) >= 0.9
    error = np.sqrt(np.mean([(own.value - truth) ** 2 for own in found]))
    assert np.mean([own.high - own.low for own in found]) < 2 * 4 * error


def test_repeating_every_vote_buys_no_precision():
    votes = play(np.random.default_rng(3), SKILLS, 1500, 40, sway=1.5)
    once, often = rated(votes), rated([np.tile(column, 20) for column in votes])
    assert np.mean(often.high - often.low) == pytest.approx(np.mean(once.high - once.low), rel=0.1)


@pytest.mark.parametrize(("limit", "value"), [("_MOST_WORK", 0), ("_MOST_LOTS", 100)])
def test_the_short_cuts_for_many_votes_keep_the_intervals(monkeypatch, limit, value):
    votes = play(np.random.default_rng(4), SKILLS, 20_000, 400, sway=2)
    whole = rated(votes, draws=600)
    monkeypatch.setattr(module, limit, value)
    short = rated(votes, draws=600)
    assert not np.array_equal(short.low, whole.low)
    assert np.mean(short.high - short.low) == pytest.approx(np.mean(whole.high - whole.low), rel=0.1)


def test_rank_ranges_follow_the_intervals_within_a_group():
    value = np.array([2.0, 1.5, 0.0, 9.0, -9.0])
    best, worst = Ratings(value, value - 0.5, value + 0.5, np.array([0, 0, 0, 1, 1]), value[:0]).rank_ranges()
    assert (best.tolist(), worst.tolist()) == ([1, 1, 3, 1, 2], [2, 2, 3, 1, 2])


@pytest.mark.parametrize(
    ("judge", "gain"), [("good", 0.65), ("inverted", 0.65), ("useless", 1.1), ("flat", 1.01)]
)
def test_a_judge_helps_if_it_can_and_does_no_harm_if_not(judge, gain):
    rng, skills = np.random.default_rng(5), np.linspace(-1, 1, 20)
    errors, covered = [], []
    for _ in range(8):
        opinion = {"good": 2 * skills, "inverted": -2 * skills}.get(judge, rng.permutation(skills))
        first, second, share, query = play(rng, opinion, 4000)
        share = np.full(4000, 0.5) if judge == "flat" else share
        found = calibrated(play(rng, skills, 150), (first, second, share, query), 20)
        errors.append([np.std(own.value - skills) for own in (found.ratings, found.alone)])
        covered.append((found.ratings.low < skills) & (skills < found.ratings.high))
        assert np.all((found.ratings.low <= found.alone.low) & (found.alone.high <= found.ratings.high))
    with_judge, alone = np.mean(errors, axis=0)
    assert with_judge < gain * alone
    assert np.mean(covered) >= 0.9


def test_enough_human_votes_overrule_a_judge_that_favours_one_system():
    rng = np.random.default_rng(6)
    people = play(rng, SKILLS, 6000)
    found = calibrated(people, play(rng, SKILLS + 4 * (np.arange(8) == 0), 3000)).ratings
    assert found.value == pytest.approx(fit(*people[:3]).ratings, abs=0.05)


def test_a_system_that_only_one_side_saw_is_placed_by_that_side():
    rng = np.random.default_rng(7)
    only_judge = calibrated(play(rng, SKILLS[:7], 700), play(rng, 2 * SKILLS, 3000)).ratings
    assert only_judge.value.argmax() == (only_judge.high - only_judge.low).argmax() == 7
    only_people = calibrated(play(rng, SKILLS, 1500), play(rng, 2 * SKILLS[:7], 3000)).ratings
    assert only_people.value == pytest.approx(SKILLS, abs=0.25)
