"""Replays people's votes to measure the leaderboards: `python -m benchmarks.arena [replay|coverage|speed]`.

The design was settled on GPT-3's votes and on simulations, with other seeds than these.
"""

import argparse
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import expit
from scipy.stats import kendalltau

from benchmarks.arena_data import DATA, crowdrag25, llmfao
from ragjury.arena.leaderboard.ratings import rank
from ragjury.arena.leaderboard.results import Leaderboard
from ragjury.records import Vote
from ragjury.stats.bradley_terry import Tournament, anchor, fit_tournament
from ragjury.stats.sampling import Floats

SAMPLE = 500
Truth = dict[str, float]


def measure(board: Leaderboard, truth: Truth, only: Sequence[str] = ()) -> tuple[float, float, float]:
    """Kendall's tau, the share of intervals that hold the true rating, and their median width."""
    rows = [row for row in board.ratings if not only or row.system in only]
    tau = kendalltau([row.rating for row in rows], [truth[row.system] for row in rows])[0]
    covered = np.mean([row.low <= truth[row.system] <= row.high for row in rows])
    return float(tau), float(covered), float(np.median([row.high - row.low for row in rows]))


def replay(name: str, people: list[Vote], judged: list[Vote], replays: int, seed: int) -> None:
    """The truth is the leaderboard of all of people's votes. Each replay sees a random 500 of them."""
    truth = {row.system: row.rating for row in rank(people).ratings}
    systems = sorted(truth)
    rng = np.random.default_rng(seed)
    inverted = [replace(vote, share=1 - vote.share) for vote in judged if vote.share is not None]

    def some(votes: list[Vote]) -> list[Vote]:
        return [votes[at] for at in rng.choice(len(votes), SAMPLE, replace=False)]

    def useless() -> list[Vote]:
        """As sure of itself as the real judge, but about the wrong systems."""
        other = dict(zip(systems, rng.permutation(systems).tolist(), strict=True))
        return [replace(vote, first=other[vote.first], second=other[vote.second]) for vote in judged]

    def unseen() -> tuple[float, float, float]:
        left_out = rng.choice(systems, max(2, len(systems) // 6), replace=False).tolist()
        rest = [vote for vote in people if vote.first not in left_out and vote.second not in left_out]
        return measure(rank([*some(rest), *judged]), truth, left_out)

    runs: dict[str, Callable[[], tuple[float, float, float]]] = {
        "calibrated": lambda: measure(rank([*some(people), *judged]), truth),
        "people alone": lambda: measure(rank(some(people)), truth),
        "calibrated, useless judge": lambda: measure(rank([*some(people), *useless()]), truth),
        "calibrated, inverted judge": lambda: measure(rank([*some(people), *inverted]), truth),
        "calibrated, only the systems with no human vote": unseen,
    }
    print(f"\n{name}: {len(systems)} systems, {len(people):,} human votes, {len(judged):,} of the judge's")
    print(f"| {replays} replays of {SAMPLE} human votes | Tau | Coverage | Median width |\n|---|---|---|---|")
    print("| judge alone | {:.3f} | {:.1%} | {:.2f} |".format(*measure(rank(judged), truth)))
    for title, run in runs.items():
        figures = np.mean([run() for _ in range(replays)], axis=0)
        print("| {} | {:.3f} | {:.1%} | {:.2f} |".format(title, *figures), flush=True)


def simulate(rng: np.random.Generator, skills: Floats, count: int) -> list[Vote]:
    """`skills` has a row for each query. A quarter of the votes are ties."""
    queries, systems = skills.shape
    query, first = rng.integers(queries, size=count), rng.integers(systems, size=count)
    second = (first + rng.integers(1, systems, size=count)) % systems
    won = rng.random(count) < expit(skills[query, first] - skills[query, second])
    share = np.where(rng.random(count) < 0.25, 0.5, won)
    rows = zip(first.tolist(), second.tolist(), share.tolist(), query.tolist(), strict=True)
    return [Vote(f"s{one:02}", f"s{other:02}", part, f"q{id}") for one, other, part, id in rows]


def coverage(replays: int, seed: int) -> None:
    """A system's skill varies by a logit from query to query. The truth is its rating on 20,000 of them."""
    rng = np.random.default_rng(seed)
    print("\n| Systems | Queries | Votes | Intervals cover | Rank ranges cover |\n|---|---|---|---|---|")
    for systems, queries, count in ((3, 2, 30), (4, 5, 1000), (6, 13, 3000), (6, 100, 1000), (20, 50, 300)):
        usual = np.linspace(-1, 1, systems)
        many = rank(simulate(rng, usual + rng.normal(size=(20_000, systems)), 200_000))
        truth = {row.system: row for row in many.ratings}
        held = [
            (
                row.low <= truth[row.system].rating <= row.high,
                row.rank_low <= truth[row.system].rank <= row.rank_high,
            )
            for _ in range(replays)
            for row in rank(simulate(rng, usual + rng.normal(size=(queries, systems)), count)).ratings
        ]
        print("| {} | {} | {:,} | {:.1%} | {:.1%} |".format(systems, queries, count, *np.mean(held, axis=0)))


def speed(people: list[Vote], seed: int) -> None:
    """On the million votes, evalica's bootstrap is timed on 5 and 15 draws, and extended to 1,000."""
    import evalica

    rng = np.random.default_rng(seed)
    million = simulate(rng, rng.normal(size=59) / 2 + rng.normal(size=(100_000, 59)), 1_000_000)
    peer: Any = evalica.bradley_terry
    winners = {1.0: evalica.Winner.X, 0.0: evalica.Winner.Y, 0.5: evalica.Winner.Draw}
    print("\n| Votes | Fit | evalica's | With 1,000 draws | evalica's | Ratio |\n|---|---|---|---|---|---|")
    for votes in (people, million):
        xs, ys = [vote.first for vote in votes], [vote.second for vote in votes]
        shares = [vote.share or 0.0 for vote in votes]
        won = [winners[share] for share in shares]
        marks = [time.perf_counter()]
        numbers = {name: number for number, name in enumerate({*xs, *ys})}
        fit_tournament(Tournament([numbers[name] for name in xs], [numbers[name] for name in ys], shares))
        marks.append(time.perf_counter())
        peer(xs, ys, won)
        marks.append(time.perf_counter())
        rank(votes)
        marks.append(time.perf_counter())
        for draws in (1000,) if votes is people else (5, 15):
            evalica.bootstrap(peer, xs, ys, won, n_resamples=draws, bootstrap_method="percentile")
            marks.append(time.perf_counter())
        times = list(np.diff(marks))
        if votes is million:
            times[3:] = [times[3] + (times[4] - times[3]) * 99.5]
        cells = " | ".join(f"{seconds:.3g} s" for seconds in times)
        print(f"| {len(votes):,} | {cells} | {times[3] / times[2]:.0f}x |")


def same_draws(votes: list[Vote], seed: int) -> None:
    """The product resamples queries. Here its solver is given the very votes that evalica draws."""
    import evalica

    xs, ys, shares = zip(*((vote.first, vote.second, vote.share or 0.0) for vote in votes), strict=True)
    winners = {1.0: evalica.Winner.X, 0.0: evalica.Winner.Y, 0.5: evalica.Winner.Draw}
    method: Any = evalica.bradley_terry
    won, start = [winners[share] for share in shares], time.perf_counter()
    peer = evalica.bootstrap(
        method,
        xs,
        ys,
        won,
        n_resamples=1000,
        bootstrap_method="percentile",
        random_state=np.random.default_rng(seed),
    )
    middle = time.perf_counter()
    numbers = {name: number for number, name in enumerate(peer.distribution.columns)}
    games = Tournament([numbers[name] for name in xs], [numbers[name] for name in ys], shares)
    picks = np.random.default_rng(seed).integers(len(votes), size=(1000, len(votes)))
    kinds = 3 * games.cell + (2 * games.share).astype(int)
    drawn = np.stack([np.bincount(kinds[own], minlength=3 * len(games.counts)) for own in picks])
    lost, tied, beaten = (drawn[:, outcome::3].astype(float) for outcome in range(3))
    fitted = fit_tournament(games).parameters
    ours = games.solve(beaten + tied / 2, lost + tied + beaten, anchor(games), fitted, 0.03)
    own_seconds, peer_seconds = time.perf_counter() - middle, middle - start
    theirs = np.log(peer.distribution.to_numpy())
    ends = [np.quantile(d - d.mean(axis=1, keepdims=True), [0.025, 0.975], axis=0) for d in (ours, theirs)]
    print(
        f"\nThe same 1,000 draws: {own_seconds:.2f} s, evalica {peer_seconds / own_seconds:.0f} times that."
    )
    print(f"The ends of the 95% intervals differ by {np.abs(ends[0] - ends[1]).max():.1g} at most.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", default="replay", choices=("replay", "coverage", "speed"))
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--judge", default="gpt4", choices=("gpt4", "gpt3"), help="LLMFAO's judge")
    parser.add_argument("--replays", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    flags = parser.parse_args()
    if flags.part == "coverage":
        coverage(flags.replays, flags.seed)
    elif flags.part == "speed":
        speed(llmfao(flags.data).people, flags.seed)
        same_draws(llmfao(flags.data).people, flags.seed)
    else:
        contest = llmfao(flags.data)
        replay("LLMFAO", contest.people, contest.judges[flags.judge], flags.replays, flags.seed)
        contest = crowdrag25(flags.data)
        judged = contest.judges["combined"]
        pairs = {(vote.query_id, frozenset((vote.first, vote.second))) for vote in judged}
        people = [v for v in contest.people if (v.query_id, frozenset((v.first, v.second))) in pairs]
        replay("CrowdRAG-25", people, judged, flags.replays, flags.seed)


if __name__ == "__main__":
    main()
