"""Cuts real text into sentences and short passages, and finds those that share a claim's words."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from ragjury.text.sentences import sentence_spans
from ragjury.text.words import words

# Measured in UTF-8, so that one Chinese character is too short and two are enough.
_SHORTEST_TERM = 4
_STEM = 5


@lru_cache(maxsize=20_000)
def sentences(text: str) -> tuple[str, ...]:
    return tuple(text[start:end] for start, end in sentence_spans(text))


@lru_cache(maxsize=200_000)
def terms(text: str) -> frozenset[str]:
    """Return the beginnings of the text's longer words, and its numbers."""
    return frozenset(w[:_STEM] for w in words(text) if len(w.encode()) >= _SHORTEST_TERM or w.isdigit())


def coverage(claim: str, texts: Iterable[str]) -> float:
    """Return the share of the claim's terms that occur in the texts."""
    wanted = terms(claim)
    return 1 - len(wanted.difference(*map(terms, texts))) / len(wanted) if wanted else 0.0


def is_statement(text: str) -> bool:
    """Return whether the text could be a claim: one line of ordinary length that asks and opens nothing."""
    return 3 <= len(terms(text)) <= 40 and len(text) <= 320 and "\n" not in text and text[-1] not in "?？؟:："


def windows(text: str, longest: int) -> Iterator[str]:
    """Cut the text between sentences into pieces of at most `longest` characters."""
    spans = [(start, end) for start, end in sentence_spans(text) if end - start <= longest]
    while spans:
        inside = [end for _, end in spans if end - spans[0][0] <= longest]
        yield text[spans[0][0] : inside[-1]]
        spans = spans[len(inside) :]


def covering(claim: str, pieces: Sequence[str]) -> list[str]:
    """Return few pieces that hold all the claim's terms that any piece does, the most useful first."""
    chosen, missing = [], terms(claim)
    while pieces and terms(best := max(pieces, key=lambda piece: len(terms(piece) & missing))) & missing:
        chosen.append(best)
        missing -= terms(best)
    return chosen


def excerpt(claim: str, evidence: Sequence[str], longest: int) -> tuple[str, ...]:
    """Shorten the sources to the sentences that hold the claim's terms, and the nearest others that fit."""
    if sum(map(len, evidence)) <= longest:
        return tuple(evidence)
    places = [(source, sentence) for source, text in enumerate(evidence) for sentence in sentences(text)]
    pieces = [sentence for _, sentence in places]
    anchors = [pieces.index(piece) for piece in covering(claim, pieces)] or [0]
    kept, room = set(anchors), longest - sum(len(pieces[i]) for i in anchors)
    for i in sorted(set(range(len(pieces))) - kept, key=lambda i: (min(abs(i - a) for a in anchors), i)):
        if (room := room - len(pieces[i])) < 0:
            break
        kept.add(i)
    texts = ([pieces[i] for i in sorted(kept) if places[i][0] == source] for source in range(len(evidence)))
    return tuple(joined(text) for text in texts if text)


def joined(pieces: Iterable[str]) -> str:
    """Join sentences so that they can be told apart again, also those with no full stop."""
    return "".join(piece + (" " if piece[-1] in ".!?。！？" else "\n\n") for piece in pieces).strip()
