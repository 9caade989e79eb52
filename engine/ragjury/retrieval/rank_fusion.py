"""Ranked lists: the best of many scores, and the fusion of several lists."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Positions = NDArray[np.int64]
Scores = NDArray[np.float32]
# Best first.
Hits = tuple[Scores, Positions]

NO_HITS: Hits = np.zeros(0, np.float32), np.zeros(0, np.int64)
_RRF_OFFSET = 100


def best(count: int, *parts: Hits) -> Hits:
    """The highest of all these scores. Of equals the earlier position wins, however a corpus is sharded."""
    scores, positions = (np.concatenate(column) for column in zip(*parts, strict=True))
    if len(scores) > count:
        kept = scores >= np.partition(scores, -count)[-count]
        scores, positions = scores[kept], positions[kept]
    order = np.lexsort((positions, -scores))[:count]
    return scores[order], positions[order]


def fuse(rankings: Sequence[Sequence[int]]) -> list[int]:
    """Reciprocal rank fusion as in MedRAG: the sum of 1 / (100 + rank). An earlier list breaks a tie."""
    scores: dict[int, float] = {}
    for ranking in rankings:
        for rank, position in enumerate(ranking, 1):
            scores[position] = scores.get(position, 0.0) + 1 / (_RRF_OFFSET + rank)
    return sorted(scores, key=lambda position: -scores[position])


def fusion_depth(count: int) -> int:
    """How many hits each retriever brings to a fusion that keeps `count`."""
    return max(2 * count, 100)
