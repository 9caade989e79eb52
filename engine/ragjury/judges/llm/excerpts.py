"""Deals evidence of any length into selections that fit a prompt, the most promising first."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain

from ragjury.judges.word_overlap import coverage, terms
from ragjury.models.batch_cache import BatchCache
from ragjury.models.llm.chat import count_tokens
from ragjury.records import Segment, Source
from ragjury.text.segments import text_segments

# Tokens for a segment's number and quotes.
_OVERHEAD = 5
_REMEMBERED_CHARACTERS = 3_000_000

_SEGMENTS: BatchCache[Source, tuple[Segment, ...]] = BatchCache(_REMEMBERED_CHARACTERS, lambda s: len(s.text))
_TERMS: BatchCache[Source, list[frozenset[str]]] = BatchCache(_REMEMBERED_CHARACTERS, lambda s: len(s.text))


class EvidenceSegments:
    """The segments of some sources, which are known here by their places."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = sources
        cut = _SEGMENTS.recall(sources, lambda new: [text_segments(source) for source in new])
        self.segments = list(chain.from_iterable(cut))
        self._sizes = [count_tokens(segment.text) + _OVERHEAD for segment in self.segments]
        self._ranks: dict[str, list[int]] = {}

    def size(self, places: Iterable[int]) -> int:
        return sum(self._sizes[place] for place in places)

    def select(
        self, claims: Sequence[str], unread: Collection[int], kept: Iterable[int], room: int
    ) -> list[int]:
        """Return places in reading order: some of `kept`, and at least one that is unread, if any is."""
        chosen = self._fill((place for place in kept if place not in unread), room // 3)
        room -= self.size(chosen)
        if self.size(unread) <= room:
            return sorted([*chosen, *unread])
        turns = chain.from_iterable(zip(*map(self._ranked, claims), strict=True))
        fresh = [place for place in dict.fromkeys(turns) if place in unread]
        return sorted([*chosen, *(self._fill(fresh, room) or fresh[:1])])

    def _fill(self, places: Iterable[int], room: int) -> list[int]:
        chosen = []
        for place in dict.fromkeys(places):
            room -= self._sizes[place]
            if room < 0:
                break
            chosen.append(place)
        return chosen

    def _ranked(self, claim: str) -> list[int]:
        """Every place: those that share rare words with the claim first, each with its neighbours."""
        if claim not in self._ranks:
            held = list(chain.from_iterable(_TERMS.recall(self._sources, _find_terms)))
            wanted = terms(claim)
            frequency = Counter(term for own in held for term in own.intersection(wanted))
            weights = {t: w * math.log(1 + len(held) / (frequency[t] or 1)) for t, w in wanted.items()}
            overlap = [coverage(weights, own) for own in held]
            # Common words would scatter the rest, which reads better in its own order.
            least = max(overlap) / 3
            best = sorted((i for i, share in enumerate(overlap) if share > least), key=lambda i: -overlap[i])
            self._ranks[claim] = list(dict.fromkeys(chain(self._with_neighbours(best), range(len(held)))))
        return self._ranks[claim]

    def _with_neighbours(self, places: Iterable[int]) -> Iterator[int]:
        for place in places:
            near = (i for i in (place, place - 1, place + 1) if 0 <= i < len(self.segments))
            yield from (i for i in near if self.segments[i].source == self.segments[place].source)


def _find_terms(sources: Sequence[Source]) -> list[list[frozenset[str]]]:
    return [[frozenset(terms(segment.text)) for segment in text_segments(source)] for source in sources]
