"""Finds the one word in which near copies differ: a subtitle and a caption, or a claim and its source."""

import re
from difflib import SequenceMatcher
from itertools import product

from ragjury.judges.word_overlap import coverage, fold, terms
from ragjury.text.language import FUNCTION_WORDS

_NEAR_COPY = 0.7
# Words this alike are one word misheard or misread.
_MISSPELT = 0.55
_TELLING_RUNS = 3
_COMMON = frozenset().union(*FUNCTION_WORDS.values())


def replaced(claim: str, one: str, other: str) -> list[tuple[str, str]]:
    """If two passages are near copies, return each word of the claim in `one` with the `other`'s instead."""
    first, second, asked = _words(one), _words(other), set(_words(claim))
    matcher = SequenceMatcher(None, first, second, autojunk=False)
    shared = sum(block.size for block in matcher.get_matching_blocks())
    if shared < max(3, _NEAR_COPY * min(len(first), len(second))):
        return []
    return [
        (first[i], second[j])
        for kind, i, i_end, j, j_end in matcher.get_opcodes()
        if kind == "replace" and i_end - i == j_end - j == 1
        if first[i] in asked and _differ(first[i], second[j])
    ]


def exchanged(claim: str, one: str, other: str) -> bool:
    """Whether `other` is `one` with two words the other way round, which NLI models overlook.

    `one` must be the closer to the claim. A paraphrase may turn a sentence round, so a word's
    neighbours tell that, and not the order.
    """
    asked, first, second = _words(claim), _words(one), _words(other)
    common = (set(first) & set(second)) - _COMMON
    listed = {pair for a, link, b in _runs(first, 3) if link in ("and", "or") for pair in ((a, b), (b, a))}
    for a, b in product(common.intersection(asked), common):
        swapped = [{a: b, b: a}.get(word, word) for word in first]
        copied = _shared(swapped, second, 3) - _shared(first, second, 3) >= _TELLING_RUNS
        if copied and (a, b) not in listed and _shared(first, asked, 2) > _shared(swapped, asked, 2):
            return True
    return False


def substitution(claim: str, passage: str) -> tuple[str, str] | None:
    """Return a word of the claim and the passage's in its place: with their neighbours, unless in a name."""
    asked, given = (re.findall(r"\w+(?:['’]\w+)?", text) for text in (claim, passage))
    wanted, present = [fold(word) for word in asked], [fold(word) for word in given]
    known = terms(passage).keys()
    for i in range(1, len(asked)):
        if not asked[i].isalpha() or coverage(terms(asked[i]), known) >= _MISSPELT:
            continue
        for j in range(1, len(given)):
            if present[j - 1] != wanted[i - 1] or present[j] in wanted or not _differ(wanted[i], present[j]):
                continue
            if i > 1 and all(word[0].isupper() for word in (*asked[i - 1 : i + 1], *given[j - 1 : j + 1])):
                return asked[i], given[j]
            around = wanted[i - 1 : i + 2 : 2]
            if len(around) == 2 and around == present[j - 1 : j + 2 : 2] and not _COMMON.issuperset(around):
                return " ".join(asked[i - 1 : i + 2]), " ".join(given[j - 1 : j + 2])
    return None


def _runs(words: list[str], length: int) -> set[tuple[str, ...]]:
    return {tuple(words[i : i + length]) for i in range(len(words) - length + 1)}


def _shared(one: list[str], other: list[str], length: int) -> int:
    return len(_runs(one, length) & _runs(other, length))


def _differ(one: str, other: str) -> bool:
    if _COMMON.intersection((one, other)) or terms(one).keys() == terms(other).keys():
        return False
    return (one + other).isdigit() or SequenceMatcher(None, one, other).ratio() < _MISSPELT


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", fold(text))
