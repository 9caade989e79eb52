"""Cuts documents into passages."""

from collections.abc import Iterable
from dataclasses import dataclass

from ragjury.records import Segment, digest
from ragjury.text.segments import size, windows
from ragjury.text.sentences import sentence_spans
from ragjury.text.words import words

# In Latin letters: about 300 words, which a model of 512 tokens reads whole.
LONGEST_PASSAGE = 1800


@dataclass(frozen=True, slots=True)
class Passage:
    """Passages with the same `document` are parts of one text."""

    text: str
    document: str


def chunk(text: str, longest: int = LONGEST_PASSAGE) -> list[str]:
    """Pieces of about equal `size`, cut between sentences. They overlap only within an overlong sentence."""
    text = text.strip()
    total = size(text)
    if total <= longest:
        return [text] if text else []
    target = total / -(-total // longest)
    sentences = (Segment("", text[a:b], a, b) for a, b in sentence_spans(text))
    spans: list[tuple[int, int]] = []
    for piece in (window for sentence in sentences for window in windows(sentence, longest)):
        start, end = int(piece.start), int(piece.end)
        if spans and size(text[slice(*spans[-1])]) < target and size(text[spans[-1][0] : end]) <= longest:
            start = spans.pop()[0]
        spans.append((start, end))
    return [text[start:end] for start, end in spans]


def distinct(passages: Iterable[Passage]) -> list[Passage]:
    """The first of those that differ only in case, spacing or punctuation."""
    found: dict[str, Passage] = {}
    for passage in passages:
        found.setdefault(digest(words(passage.text)), passage)
    return list(found.values())
