"""95% intervals for the unweighted mean accuracy of several sets, on new questions like theirs."""

from collections.abc import Sequence
from math import hypot, sqrt
from typing import NamedTuple

_Z = 1.959963984540054


class AccuracyInterval(NamedTuple):
    value: float
    low: float
    high: float


def accuracy_interval(sets: Sequence[tuple[int, int]]) -> AccuracyInterval:
    """From each set's (right, asked). Their Wilson intervals are combined by the distances to their ends."""
    spans = [_wilson(right, asked) for right, asked in sets]
    value = sum(span.value for span in spans) / len(spans)
    below = hypot(*(span.value - span.low for span in spans)) / len(spans)
    above = hypot(*(span.high - span.value for span in spans)) / len(spans)
    return AccuracyInterval(value, max(0.0, value - below), min(1.0, value + above))


def change_interval(sets: Sequence[Sequence[float]], reach: float = 1.0) -> AccuracyInterval:
    """From each set's paired changes, one for each question, none beyond `reach` either way.

    Each set's variance includes a change at either extreme, as in Bonett and Price's interval, so a few
    questions that happen to agree never pass for certainty.
    """
    value, variance = 0.0, 0.0
    for changes in sets:
        total, size = sum(changes), len(changes)
        squares = sum(one * one for one in changes) + 2 * reach**2 - total**2 / (size + 2)
        value += total / size / len(sets)
        variance += squares / (size * (size + 1)) / len(sets) ** 2
    half = _Z * sqrt(variance)
    return AccuracyInterval(value, max(-reach, value - half), min(reach, value + half))


def _wilson(right: int, asked: int) -> AccuracyInterval:
    share = right / asked
    centre = (right + _Z**2 / 2) / (asked + _Z**2)
    half = _Z * sqrt(right * (1 - share) + _Z**2 / 4) / (asked + _Z**2)
    return AccuracyInterval(share, min(share, centre - half), max(share, centre + half))
