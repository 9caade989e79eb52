"""What can be measured of one answer with no neural model, in any language."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import regex

from ragjury.claims.assertions import substance
from ragjury.judges.battles.battle_text import shown_text, source_text
from ragjury.judges.word_overlap import coverage, fold, terms
from ragjury.records import Answer
from ragjury.text.language import chances, detectable, language_of
from ragjury.text.mirage_replies import parts
from ragjury.text.segments import size

Traits = dict[str, float]

# How a reason words each trait, for the answer that has more of it and for the one that has less.
TRAITS = {
    "depth": ("goes into more detail", "is shorter"),
    "empty": ("is empty", "is not empty"),
    "evasion": ("evades more", "has fewer refusals and asides"),
    "repetition": ("repeats itself more", "repeats itself less"),
    "unfinished": ("breaks off", "does not break off"),
    "lists": ("is laid out as a list", "is more like prose"),
    "word_length": ("is more formally worded", "is more plainly worded"),
    "query_coverage": ("takes up more of the query", "takes up less of the query"),
    "lead": ("comes to the query sooner", "comes to the query later"),
    "focus": ("keeps closer to the query", "strays further from the query"),
    "wrong_language": ("is in another language", "is in the query's language"),
    "ungrounded": ("says more that the sources lack", "keeps closer to the sources"),
    "copying": ("copies more from the sources", "copies less from the sources"),
    "source_coverage": ("covers more of the sources", "covers less of the sources"),
    "sources_cited": ("cites more sources", "cites fewer sources"),
    "miscited": ("has more citations that do not fit", "has fewer citations that do not fit"),
    "reference_recall": ("has more of the reference", "has less of the reference"),
    "padding": ("runs further beyond the reference", "is nearer the reference's length"),
}

# Lengths in Latin letters: a phrase, a sentence, a short paragraph, and where a long answer begins.
_PHRASE, _SENTENCE, _PARAGRAPH, _LONG = 30, 120, 300, 1000
_MOST_READ = 20_000
# Shares of words: a paraphrase takes about so many from its sources, and a fair citation at least so many.
_PARAPHRASE, _LEAST_FIT = 0.8, 0.25
_UNLIKELY = 0.02
_ITEM = re.compile(r"^[ \t]*(?:[-*•+]|\d{1,2}[.)、])[ \t]", re.MULTILINE)
_NOT_LETTERS = regex.compile(r"[^\p{L}\p{M}]+")
_THAI_OR_LAO = re.compile(r"[\u0e00-\u0eff]")


@dataclass(frozen=True)
class _Library:
    """What an answer's sources say. In `weights`, a term that several of them have counts for more."""

    held: tuple[frozenset[str], ...]
    weights: Mapping[str, float]
    letters: str


def traits_of(answer: Answer, query: str) -> Traits:
    """Leave out the traits that need what the answer does not have: a query, sources or a reference."""
    text = shown_text(answer)[:_MOST_READ]
    prose = " ".join(sentence.text for sentence in answer.sentences)[:_MOST_READ] or text
    language = language_of(query, {name.casefold(): value for name, value in answer.extras})
    said = terms(prose)
    found = _of_form(answer, text, prose)
    if asked := _terms(query):
        found["query_coverage"] = coverage(asked, said.keys())
        found["lead"] = coverage(asked, terms(prose[: 200 * len(prose) // max(size(prose), 1)]).keys())
        found["focus"] = coverage(said, asked.keys())
        found["wrong_language"] = float(_is_foreign(prose, language))
    texts = tuple(source_text(source) for source in answer.sources or ())
    # Words cannot be compared across languages, and an answer must not gain by keeping to the sources'.
    if any(map(str.strip, texts)) and not _is_foreign(
        " ".join(text[:_PARAGRAPH] for text in texts), language
    ):
        found |= _of_sources(answer, prose, said, _library(texts))
    if answer.reference and (right := _terms(parts(answer.reference.text).answer)):
        found["reference_recall"] = coverage(right, said.keys())
        # A reference of a few words says what is right, and nothing of how long an answer should be.
        if (length := size(answer.reference.text)) > _SENTENCE // 2:
            found["padding"] = math.log(_within((_SENTENCE + size(prose)) / (_SENTENCE + length), 1, 2))
    return found


def _of_form(answer: Answer, text: str, prose: str) -> Traits:
    sentences = [sentence.text for sentence in answer.sentences]
    lines = [line for line in text.splitlines() if line.strip()]
    letters = _letters(prose)
    runs = _runs(letters)
    repetition = 1 - len(set(runs)) / len(runs) if runs else 0.0
    evasion = sum(size(s) for s in sentences if not substance(s)) / max(sum(map(size, sentences)), 1)
    found = {
        # Saying it again, or refusing at length, adds nothing; nor does anything past a page.
        "depth": math.log(_within(size(prose) * (1 - repetition) * (1 - evasion) / _LONG, 1, 2.5)),
        "empty": float(not any(map(str.isalnum, text))),
        "evasion": evasion,
        "repetition": repetition,
        "unfinished": float(answer.incomplete or (size(prose) > _SENTENCE and _breaks_off(answer, lines))),
        "lists": len(_ITEM.findall(text)) / max(len(lines), 1),
    }
    # Scripts with no spaces have no words to measure. A few usual ones steady a short answer's mean.
    if size(letters) <= 1.2 * len(letters):
        lengths = [*map(len, letters.split()), *[5] * 5]
        found["word_length"] = _within(sum(lengths) / len(lengths), 3, 8) / 5
    return found


def _of_sources(answer: Answer, prose: str, said: Mapping[str, float], library: _Library) -> Traits:
    held = {source.id: own for source, own in zip(answer.sources or (), library.held, strict=True)}
    citing = [(terms(s.text), s.citations) for s in answer.sentences if s.citations]
    # A picture, or a source that could not be read, has no words to hold a citation against.
    fitting = [
        [id for id in ids if id in held and (not held[id] or coverage(own, held[id]) >= _LEAST_FIT)]
        for own, ids in citing
        if own
    ]
    runs = _runs(_letters(prose))[::_PHRASE]
    return {
        "ungrounded": _within(_PARAPHRASE - coverage(said, library.weights.keys()), 0, 0.5),
        "copying": sum(run in library.letters for run in runs) / max(len(runs), 1),
        "source_coverage": coverage(library.weights, said.keys()),
        "sources_cited": math.log(1 + len({id for ids in fitting for id in ids})),
        "miscited": fitting.count([]) / max(len(fitting), 1),
    }


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub(" ", fold(text))


def _runs(letters: str) -> list[str]:
    """Every stretch of about a phrase."""
    width = max(1, _PHRASE * len(letters) // max(size(letters), 1))
    return [letters[start : start + width] for start in range(len(letters) - width + 1)]


def _breaks_off(answer: Answer, lines: list[str]) -> bool:
    """The last item of a list needs no full stop, nor does a short line of its own, and Thai has none."""
    if not lines or _ITEM.match(lines[-1]) or answer.recording or size(lines[-1]) < 2 * _PHRASE:
        return False
    last = lines[-1].rstrip()[-1]
    return (last.isalpha() or last in ",，:") and not _THAI_OR_LAO.match(last)


@lru_cache(maxsize=64)
def _is_foreign(text: str, language: str) -> bool:
    """A name or a number is in no language."""
    if size(text) < 2 * _PHRASE or not language or not detectable(language):
        return False
    return chances(text, language).get(language, 1.0) < _UNLIKELY


@lru_cache(maxsize=64)
def _terms(text: str) -> Mapping[str, float]:
    return terms(text)


@lru_cache(maxsize=16)
def _library(texts: tuple[str, ...]) -> _Library:
    found = [_terms(text) for text in texts]
    counts = Counter(term for own in found for term in own)
    weights = {term: weight * counts[term] ** 2 for own in found for term, weight in own.items()}
    return _Library(tuple(map(frozenset, found)), weights, _letters(" ".join(texts)))


def _within(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)
