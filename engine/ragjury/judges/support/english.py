"""Whether the English model can read a text. The multilingual one reads English too, but less well."""

import re

from ragjury.claims.english.lexicon import usual_tag
from ragjury.judges.languages import FUNCTION_WORDS, guess_language

_WORD = re.compile(r"[^\W\d_²³]{3,}")
# The lexicon was made from newspapers, and has the commonest words of other languages too.
_BORROWED = frozenset().union(*FUNCTION_WORDS.values()) - FUNCTION_WORDS["en"]
_ADDRESS = re.compile(r"\S+[/@]\S+")
# The share of its words that must be known, without and with a sign of another language.
_KNOWN_SHARES = 0.3, 0.6


def is_english(text: str) -> bool:
    """Go by the words that an English lexicon knows, since a cell or a short claim has no function words."""
    text = _ADDRESS.sub(" ", text)
    language = guess_language(text)
    if language not in (None, "latin", *FUNCTION_WORDS):
        return False
    words = _WORD.findall(text)
    if language == "en" or not words:
        return True
    if len(_BORROWED.intersection(text.split())) > 1:
        return False
    known = [bool(usual_tag(word.lower())) and word.lower() not in _BORROWED for word in words]
    # An unknown word with a capital may be a name, which says nothing.
    telling = sum(is_known or word.islower() for word, is_known in zip(words, known, strict=True))
    return any(known) and sum(known) >= _KNOWN_SHARES[language is not None] * telling
