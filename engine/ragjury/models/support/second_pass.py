"""The support network's second reading: a claim beside the few lines that it attended to in the first."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, chain

import numpy as np
from numpy.typing import NDArray

from ragjury.models.support.tokens import LONGEST_TEXT, PassageTokens

Odds = NDArray[np.float64]

# In tokens, beside those of the claim.
ROOM = 112
# Log-odds. A close-up of all the evidence mends many first readings below this, and one of a part few.
_SURE = 1.75
_LENT, _LEAST_MERIT = 0.2, 0.15


def close_up(
    claim: Sequence[int], passages: Sequence[PassageTokens], attention: Sequence[Sequence[float]], room: int
) -> tuple[tuple[int, ...], float]:
    """Return the claim with its closest lines as the premise, and the share of its attention that those drew.

    A line is close by that attention and by the claim's rare tokens. It lends some of its merit to the line
    before it and to the first of its passage, which may name its subject.
    """
    lines: dict[tuple[int, int], list[int]] = {}
    for place, passage in enumerate(passages):
        for token, line in zip(chain(*passage.texts), passage.lines, strict=True):
            if line >= 0:
                lines.setdefault((place, line), []).append(token)
    wanted = set(claim)
    shared = {key: wanted.intersection(tokens) for key, tokens in lines.items()}
    counts = Counter(chain(*shared.values()))
    total = sum(count**-0.5 for count in counts.values()) or 1
    own = {
        (p, i): attention[p][i] + sum(counts[t] ** -0.5 for t in shared[p, i]) / total / 2 for p, i in lines
    }
    merits = dict(own)
    for (place, line), merit in own.items():
        for lender in {(place, 0), (place, line - 1)} & merits.keys() - {(place, line)}:
            merits[lender] = max(merits[lender], own[lender] + _LENT * merit)
    chosen: list[tuple[int, int]] = []
    best, most = max(merits.values(), default=0), LONGEST_TEXT - len(claim)
    room = min(room, most)
    for key in sorted(lines, key=lambda key: -merits[key]):
        # The best line is read even if it is longer than the room, as long as the model can take it.
        if len(lines[key]) <= (room if chosen else most) and merits[key] >= _LEAST_MERIT * best:
            chosen.append(key)
            room -= len(lines[key])
    premise = (token for key in sorted(chosen) for token in lines[key])
    return (claim[0], *premise, *claim[1:]), sum(attention[place][line] for place, line in chosen)


def by_line(attention: Sequence[float], passages: Sequence[PassageTokens]) -> tuple[tuple[float, ...], ...]:
    """Turn the attention to each token of the passages into the share that each of their lines drew."""
    parts = np.split(np.asarray(attention), list(accumulate(len(p.lines) for p in passages))[:-1])
    sums = [np.bincount(np.add(p.lines, 1), part)[1:] for p, part in zip(passages, parts, strict=True)]
    total = sum(part.sum() for part in sums) or 1.0
    return tuple(tuple((part / total).tolist()) for part in sums)


def in_doubt(support: float, share: float) -> bool:
    """Say whether a close-up with this share of the attention might turn a first reading's verdict."""
    return abs(support) < _SURE * share


def blend(first: Odds, close: Odds, share: float) -> Odds:
    """Join the two readings. A close-up counts for more, the larger its `share` of the attention."""
    return first + (0.2 + 0.45 * share) * (close - first)
