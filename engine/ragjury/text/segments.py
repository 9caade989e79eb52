"""Cuts a text source into the segments that a verdict can point at."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate

from ragjury.records import Segment, Source
from ragjury.text.sentences import sentence_spans

LONGEST_SEGMENT = 600

_DENSE = re.compile(r"[\u0e00-\u0eff\u2e80-\ud7ff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]")
_BREAK = re.compile(r"\s+|[、，；]")


def text_segments(source: Source) -> tuple[Segment, ...]:
    """Return the source's sentences in order, with any very long one as overlapping windows."""
    sentences = (Segment(source.digest, source.text[a:b], a, b) for a, b in sentence_spans(source.text))
    return tuple(window for sentence in sentences for window in windows(sentence, LONGEST_SEGMENT))


def size(text: str) -> int:
    """Return the length in Latin letters. A Chinese, Japanese, Korean or Thai character says about three."""
    return len(text) if text.isascii() else len(text) + 2 * len(_DENSE.findall(text))


def windows(segment: Segment, longest: int) -> Iterator[Segment]:
    """Cover a segment with windows of at most this `size`, cut between words where there are any.

    Each window overlaps the last by about half, so a statement that one cuts is whole in another.
    """
    text = segment.text
    if size(text) <= longest:
        yield segment
        return
    sizes = [0, *accumulate(size(character) for character in text)]
    breaks = [match.end() for match in _BREAK.finditer(text)]

    def advance(start: int, room: int) -> int:
        end = max(start + 1, bisect_right(sizes, sizes[start] + room) - 1)
        last = bisect_left(breaks, end + 1) - 1
        at_break = end < len(text) and last >= 0 and breaks[last] > (start + end) // 2
        return breaks[last] if at_break else end

    start = end = 0
    while end < len(text):
        end = advance(start, longest)
        piece = text[start:end].strip()
        if piece:
            offset = int(segment.start) + text.index(piece, start)
            yield Segment(segment.source, piece, offset, offset + len(piece))
        start = advance(start, longest // 2)
