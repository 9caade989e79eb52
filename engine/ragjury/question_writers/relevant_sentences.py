"""Finds the sentences of a passage that bear on a text."""

import re
from functools import lru_cache

from ragjury.judges.word_overlap import coverage, terms
from ragjury.records import Source
from ragjury.text.segments import size, text_segments

_TITLE = re.compile(r"^(?:[A-Z][A-Z/,& ]{3,40}|[A-Z][a-z]+): +|^[-*•] +")
_STATEMENT_SIZES = range(50, 300)
_ENDS = tuple(".。।۔")
# A sentence that begins so means little without the one before it.
_LEANS = re.compile(r"(?:This|These|Those|That|It|Its|They|Their|He|She|His|Her|Such|Both)\b")

_ASKING = re.compile(
    r"\b(?:what|which|how|why|where|when|who|many|much|(?:type|kind|name|role|function)s? of)\b",
    re.IGNORECASE,
)


@lru_cache(maxsize=4096)
def sentences(passage: str) -> tuple[str, ...]:
    """Each on one line, without a bullet or a title such as "RESULTS:"."""
    found = (_TITLE.sub("", " ".join(s.text.split())) for s in text_segments(Source.from_text("", passage)))
    return tuple(dict.fromkeys(filter(None, found)))


def statements(passage: str) -> list[str]:
    """The whole sentences that could stand in an answer."""
    whole = (s for s in sentences(passage) if size(s) in _STATEMENT_SIZES and s.endswith(_ENDS))
    return [s for s in whole if not _LEANS.match(s) and not s[0].islower()]


def topic(query: str) -> str:
    """A query without the words that only ask, which no passage would have."""
    return _ASKING.sub("", query)


def overlap(text: str, other: str) -> float:
    """The share of the content words of `text` that `other` has."""
    return coverage(_terms(text), _terms(other).keys())


def closest(text: str, passage: str, most: int = 3) -> str:
    """The few sentences that between them have most of the text's words, in their order."""
    own, wanted = sentences(passage), dict(_terms(text))
    enough = sum(wanted.values()) / 10
    chosen: list[int] = []
    while len(chosen) < most and own:
        gains = [sum(w for term, w in wanted.items() if term in _terms(sentence)) for sentence in own]
        if chosen and max(gains) <= enough:
            break
        chosen.append(gains.index(max(gains)))
        wanted = {term: w for term, w in wanted.items() if term not in _terms(own[chosen[-1]])}
    return " ".join(own[i] for i in sorted(chosen))


_terms = lru_cache(maxsize=16_384)(terms)
