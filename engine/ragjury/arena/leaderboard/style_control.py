"""What may sway a vote apart from an answer's worth: its length and its formatting."""

import re
from collections.abc import Sequence

import numpy as np

from ragjury.records import Vote
from ragjury.stats.sampling import Floats

_MARKS = {
    "headings": re.compile(r"^#{1,6}[ \t]+\S", re.MULTILINE),
    "lists": re.compile(r"^[ \t]*(?:[-*+•]|\d{1,3}[.)])[ \t]+\S", re.MULTILINE),
    "bold": re.compile(r"\*\*[^*\n]+\*\*"),
}
TRAITS = ("length", *_MARKS)
# The lead of an answer that has twice as much of a trait.
DOUBLE = 1 / 3


def leads(votes: Sequence[Vote]) -> Floats:
    """For each vote and trait, (first - second) / (first + second); 0 where the texts are unknown."""
    texts = [text for vote in votes for text in vote.texts or ("", "")]
    counted = {text: _count(text) for text in set(texts)}
    sides = np.array([counted[text] for text in texts], dtype=np.float64).reshape(-1, 2, len(TRAITS))
    return np.asarray((sides[:, 0] - sides[:, 1]) / np.maximum(sides.sum(axis=1), 1))


def _count(text: str) -> tuple[int, ...]:
    """Length is in characters, since not every script has spaces."""
    return len(text.strip()), *(len(mark.findall(text)) for mark in _MARKS.values())
