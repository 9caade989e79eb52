"""Compares texts by their words, allowing for inflection and for scripts without spaces."""

from collections.abc import Mapping, Set
from functools import lru_cache

import regex

from ragjury.judges.numbers import quantities
from ragjury.text.language import FUNCTION_WORDS, guess_language
from ragjury.text.stems import UNSPACED, fold

_TOKEN = regex.compile(rf"([{UNSPACED}ー]+)|([[\p{{L}}\p{{M}}]--[{UNSPACED}]]+)", regex.V1)


@lru_cache(maxsize=2048)
def terms(text: str) -> Mapping[str, float]:
    """Return the pieces of the text's content words. Those of one word or number weigh 1 in all."""
    skipped = FUNCTION_WORDS.get(guess_language(text) or "en", frozenset())
    found: dict[str, float] = {}
    pieces = list(text)
    for quantity in quantities(text):
        found[f"#{quantity.value:.12g}"] = 1.0
        pieces[quantity.start : quantity.end] = " " * (quantity.end - quantity.start)
    for unspaced, word in _TOKEN.findall("".join(pieces)):
        if unspaced:
            found.update(dict.fromkeys(_grams(fold(unspaced), 2), 0.5))
        elif word.lower() not in skipped or (word.isupper() and len(word) > 1):
            grams = _grams(f" {fold(word)}", 4) if len(word) > 3 else [f" {fold(word)} "[:4]]
            for gram in grams:
                found[gram] = max(found.get(gram, 0), 1 / len(grams))
    return found


def coverage(wanted: Mapping[str, float], present: Set[str]) -> float:
    """Return the share of the wanted terms' weight that is present."""
    total = sum(wanted.values())
    return sum(weight for term, weight in wanted.items() if term in present) / total if total else 0.0


def _grams(word: str, length: int) -> list[str]:
    return [word[i : i + length] for i in range(max(1, len(word) - length + 1))]
