"""Splits a text into the words by which it is compared with another."""

import unicodedata
from functools import lru_cache

import regex

from ragjury.text.language import FUNCTION_WORDS, guess_language

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_TOKEN = regex.compile(rf"([{UNSPACED}ー]+)|([[\p{{L}}\p{{M}}]--[{UNSPACED}]]+|\d+)", regex.V1)
_ACCENT = regex.compile(r"[\u0300-\u036f]")


def fold(text: str) -> str:
    """Drop the differences of case, accent and character width."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold())))


def stem(word: str) -> str:
    return word if word.isdigit() else fold(word).removesuffix("s").removesuffix("e")[:5]


@lru_cache(maxsize=16_384)
def stems(text: str) -> frozenset[str]:
    """Return the beginnings of the content words, runs of digits, and pairs of characters without spaces."""
    skipped = FUNCTION_WORDS.get(guess_language(text) or "en", frozenset())
    found: set[str] = set()
    for unspaced, word in _TOKEN.findall(text):
        if unspaced:
            found.update(unspaced[i : i + 2] for i in range(max(1, len(unspaced) - 1)))
        elif word.lower() not in skipped or (word.isupper() and not text.startswith(f"{word} ")):
            found.add(stem(word))
    return frozenset(found - {""})
