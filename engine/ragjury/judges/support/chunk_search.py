"""Chooses the chunks to read when the evidence is too long to read whole.

Words that mean the same find candidates, in any language and at a cost that grows with the vocabulary
rather than with the length. Sentence embeddings then rank those few.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ragjury.judges.support.chunks import Chunk, chunks_of
from ragjury.judges.word_overlap import coverage, terms
from ragjury.models import Embedder
from ragjury.records import Source
from ragjury.text.statements import Statement, statements
from ragjury.text.words import words

# In Latin letters: evidence up to the first size is read whole, and of any other at most the second.
READ_WHOLE, MOST_READ = 7500, 5500
# Up to the first number, all statements are candidates. Of more, the second number are.
_FEW_STATEMENTS, _CANDIDATES = 128, 48
# The cosine of two words from which they start to count as one.
_RELATED = 0.55
# A further chunk is read if it has this share of the claim's words that no earlier one has,
_LEAST_GAIN = 0.1
# or a statement whose merit is this share of the best one's.
_LEAST_MERIT = 0.6


class SourceIndex:
    """A source's chunks and, once it has to be searched, its vocabulary."""

    def __init__(self, source: Source, embedder: Embedder) -> None:
        self.chunks = chunks_of(statements(source))
        self.statements = [(s, chunk) for chunk in self.chunks for s in chunk.statements if s]
        self.size = sum(chunk.size for chunk in self.chunks)
        self._embedder = embedder

    def matches(self, wanted: Sequence[str]) -> NDArray[np.float32]:
        """For each wanted word and each statement, how close the statement's closest word is, from 0 to 1."""
        places, vectors, occurrences, starts = self._vocabulary
        # A matrix product would wake NumPy's threads, which then spin on the cores that the model needs.
        cosines = np.einsum("wd,vd->wv", _vectors(wanted, self._embedder), vectors)
        closeness = np.clip((cosines - _RELATED) / (1 - _RELATED), 0, 1)
        for row, word in zip(closeness, wanted, strict=True):
            if word in places:
                row[places[word]] = 1
        return np.maximum.reduceat(closeness.take(occurrences, 1), starts, axis=1)

    @cached_property
    def _vocabulary(self) -> tuple[dict[str, int], NDArray[np.float32], NDArray[np.intp], NDArray[np.intp]]:
        places: dict[str, int] = {}
        rows = [
            {places.setdefault(word, len(places)) for word in words(_headed(statement)) or [""]}
            for statement, _ in self.statements
        ]
        starts = np.cumsum([0, *map(len, rows[:-1])])
        occurrences = np.array([place for row in rows for place in row])
        return places, _vectors(list(places), self._embedder), occurrences, starts


def choose_chunks(claim: str, indexes: Sequence[SourceIndex], embedder: Embedder) -> list[Chunk]:
    """Return the chunks to judge a claim by, in reading order."""
    everything = [chunk for index in indexes for chunk in index.chunks]
    if sum(index.size for index in indexes) <= READ_WHOLE:
        return everything
    candidates = _candidates(claim, [index for index in indexes if index.statements])
    found = [terms(_headed(statement)).keys() for statement, _ in candidates]
    # A word that most candidates have tells none from another.
    wanted = {t: w / (1 + sum(t in own for own in found)) ** 0.5 for t, w in terms(claim).items()}
    vectors = embedder.embed([claim, *(statement.text for statement, _ in candidates)])
    merits = (vectors[1:] * vectors[0]).sum(1) + [coverage(wanted, own) for own in found]

    chosen: dict[int, Chunk] = {}
    missing, room, total = dict(wanted), MOST_READ, sum(wanted.values()) or 1
    left = list(range(len(candidates)))
    while left:
        gains = {
            i: sum(w for t, w in missing.items() if t in found[i]) / total if chosen else 0 for i in left
        }
        best = max(left, key=lambda i: merits[i] + 2 * gains[i])
        if chosen and gains[best] < _LEAST_GAIN and merits[best] < _LEAST_MERIT * merits.max():
            break
        chunk = candidates[best][1]
        chosen[id(chunk)], room = chunk, room - chunk.size
        for i in left:
            if candidates[i][1] is chunk and (i == best or merits[i] >= _LEAST_MERIT * merits.max()):
                missing = {t: w for t, w in missing.items() if t not in found[i]}
        left = [i for i in left if candidates[i][1] is not chunk and candidates[i][1].size <= room]
    return [chunk for chunk in everything if id(chunk) in chosen]


def _candidates(claim: str, indexes: Sequence[SourceIndex]) -> list[tuple[Statement, Chunk]]:
    every = [pair for index in indexes for pair in index.statements]
    wanted = list(dict.fromkeys(words(claim)))
    if len(every) <= _FEW_STATEMENTS or not wanted:
        return every[:_FEW_STATEMENTS]
    matches = np.hstack([index.matches(wanted) for index in indexes])
    rarity = np.log(1 + len(every) / (1 + matches.sum(1)))
    return [every[i] for i in np.argsort(-np.einsum("w,ws->s", rarity, matches), kind="stable")[:_CANDIDATES]]


def _vectors(vocabulary: Sequence[str], embedder: Embedder) -> NDArray[np.float32]:
    """Numbers and codes mean the same only if they are the same, so they get no vector."""
    spelled = [place for place, word in enumerate(vocabulary) if not any(map(str.isdigit, word))]
    found = embedder.embed(["", *(vocabulary[place] for place in spelled)])
    vectors = np.zeros((len(vocabulary), found.shape[1]), np.float32)
    vectors[spelled] = found[1:]
    return vectors


def _headed(statement: Statement) -> str:
    return f"{statement.heading} {statement.text}" if statement.heading else statement.text
