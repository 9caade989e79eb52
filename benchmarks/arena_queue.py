"""Replays people's votes through the arena's queue, beside a uniform draw of as many battles.

python -m benchmarks.arena_queue [--repeats 100] [--calibrated]
"""

import argparse
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.stats import kendalltau

from benchmarks import arena_data
from ragjury.annotation.battles.battle_draw import Pair, doubts, draw
from ragjury.arena.leaderboard.ratings import rank
from ragjury.records import Vote
from ragjury.stats.sampling import Floats

# The page holds 30 battles, and asks for more when 20 are left.
ROUND, IN_HAND = 10, 20


def ratings(votes: Sequence[Vote], names: Sequence[str]) -> Floats:
    """Rows of ratings, lower bounds and upper bounds. A system with no vote is put at the mean."""
    found = {row.system: (row.rating, row.low, row.high) for row in rank(votes).ratings}
    return np.array([found.get(name, (0, 0, 0)) for name in names]).T


def replay(
    votes: Sequence[Vote], judged: Sequence[Vote], count: int, steered: bool, rng: np.random.Generator
) -> list[Vote]:
    """Each drawn battle gets one of its votes, which the queue learns of only `IN_HAND` battles later."""
    battles: dict[str, list[Vote]] = defaultdict(list)
    for vote in votes:
        battles[repr((vote.query_id, *sorted((vote.first, vote.second))))].append(vote)
    cast: list[Vote] = []
    while len(cast) < count:
        if steered:
            pool: dict[Pair, list[str]] = defaultdict(list)
            for id, (vote, *_) in battles.items():
                pool[min(vote.first, vote.second), max(vote.first, vote.second)].append(id)
            drawn = list(draw(pool, doubts([*judged, *cast[:-IN_HAND]], list(pool)), ROUND, rng))
        else:
            drawn = rng.choice(list(battles), count, replace=False).tolist()
        cast += [own[rng.integers(len(own))] for own in map(battles.pop, drawn)]
    return cast


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=100)
    parser.add_argument("--calibrated", action="store_true", help="add the votes of the set's own judge")
    options = parser.parse_args()
    repeats = options.repeats
    for load, count, judge in ((arena_data.crowdrag25, 150, "combined"), (arena_data.llmfao, 500, "gpt4")):
        data = load()
        votes = [vote for vote in data.people if vote.share is not None and vote.first != vote.second]
        judged = data.judges[judge] if options.calibrated else []
        names = sorted({name for vote in votes for name in (vote.first, vote.second)})
        truth = ratings(votes, names)[0]
        for steered in (False, True):
            rng = np.random.default_rng(0)
            samples = (replay(votes, judged, count, steered, rng) for _ in range(repeats))
            runs = [ratings([*sample, *judged], names) for sample in samples]
            found, low, high = np.swapaxes(runs, 0, 1)
            taus = [kendalltau(truth, own).statistic for own in found]
            print(
                f"{load.__name__}, {count} votes, {'queue' if steered else 'uniform'}: "
                f"tau {np.mean(taus):.3f} +- {np.std(taus) / np.sqrt(repeats):.3f}, "
                f"error of a rating {np.sqrt(np.mean((found - truth) ** 2)):.2f} logits, "
                f"intervals cover {np.mean((low <= truth) & (truth <= high)):.1%}"
            )


if __name__ == "__main__":
    main()
