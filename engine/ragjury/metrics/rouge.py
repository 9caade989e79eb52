"""ROUGE: the F1 of the words that the answer shares with the reference, unstemmed."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

import regex

from ragjury.metrics.case import Case, Term
from ragjury.metrics.metric import Metric
from ragjury.stats.f1 import f1
from ragjury.text.language import guess_language

Words = Sequence[str]

# Scores carry this name. Raise the number whenever a change here can alter a value.
METHOD = "rouge-1"

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_CHARACTER = rf"[{_UNSPACED}&&[\p{{L}}\p{{N}}]]\p{{M}}*"
_WORD = regex.compile(rf"{_CHARACTER}|(?:[[\p{{L}}\p{{Nd}}]--{_UNSPACED}]\p{{M}}*)+", regex.V1)
_NOT_ENGLISH = regex.compile(r"[[\p{Latin}\p{Common}\p{Inherited}]--[a-z0-9]]", regex.V1)


def words(text: str, english: bool) -> list[str]:
    """Runs of letters and digits in lower case; in a script with no spaces, single characters.

    In English an accented letter breaks its word, as in rouge-score, which published figures come from.
    """
    text = unicodedata.normalize("NFC", text).lower()
    return _WORD.findall(_NOT_ENGLISH.sub(" ", text) if english else text)


def rouge_n(answer: Words, reference: Words, n: int) -> float:
    """By runs of n words, each counted at most as often as the other text has it."""
    ours, theirs = (Counter(zip(*(w[i:] for i in range(n)), strict=False)) for w in (answer, reference))
    return _f1((ours & theirs).total(), ours.total(), theirs.total())


def rouge_l(answer: Words, reference: Words) -> float:
    """By the longest common subsequence. A row of its table is the bits of one integer, for long texts."""
    places: dict[str, int] = {}
    for index, word in enumerate(reference):
        places[word] = places.get(word, 0) | 1 << index
    row = full = (1 << len(reference)) - 1
    for word in answer:
        matches = row & places.get(word, 0)
        row = ((row + matches) | (row - matches)) & full
    return _f1(len(reference) - row.bit_count(), len(answer), len(reference))


def _f1(shared: int, in_answer: int, in_reference: int) -> float:
    return f1(shared / in_answer, shared / in_reference) if shared else 0.0


def _metric(name: str, title: str, unit: str, formula: Callable[[Words, Words], float]) -> Metric:
    def terms(case: Case) -> list[Term]:
        answer, reference = case.wording
        english = guess_language(reference) in ("en", None)
        return [Term(None, value=formula(words(answer, english), words(reference, english)))]

    question = f"How closely does the answer's wording match the reference's, by {unit}?"
    return Metric(name, title, question, "text", ("reference",), terms, family="Overlap", method=METHOD)


ROUGE_1 = _metric("rouge1", "ROUGE-1", "single words", partial(rouge_n, n=1))
ROUGE_2 = _metric("rouge2", "ROUGE-2", "pairs of words", partial(rouge_n, n=2))
ROUGE_L = _metric("rouge_l", "ROUGE-L", "the longest sequence of words that both have", rouge_l)
