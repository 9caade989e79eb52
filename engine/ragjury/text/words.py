"""The words of a text, for comparing it with another, in scripts with spaces and without."""

import unicodedata
from functools import lru_cache

import regex

_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
# Marks belong to their word: they are the vowels of Hindi and Telugu, and the tones of Yoruba.
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*")
# Joiners, soft hyphens, and the optional vowels and stretching of the Arabic script.
_UNWRITTEN = regex.compile(r"[\u200c\u200d\u00ad\u0640\u064b-\u0652]")
_DIGIT = regex.compile(r"[\p{Nd}--[0-9]]", regex.V1)
_SURROGATE = regex.compile(r"[\ud800-\udfff]")
_WIDE = regex.compile(r"[\uff01-\uff9f]+")
# ICU takes a number, or a Latin name, for a part of the Thai word beside it.
_THAI_RUN = regex.compile(r"[\p{Line_Break=SA}]+")
_PERSIAN = str.maketrans("يك", "یک")

_SNOWBALL = {
    "ar": "arabic",
    "de": "german",
    "en": "porter",
    "es": "spanish",
    "fi": "finnish",
    "fr": "french",
    "hi": "hindi",
    "ru": "russian",
}
# Snowball has no Bengali. A noun there ends in a plural or a classifier, and then a case.
_BENGALI_ENDING = regex.compile(
    r"(?<=...)(?:(?:গুলো|গুলি|টি|টা)(?:র|কে|তে)?|দের|েরা|রা|ের|কে|তে|(?<=[াীিুূো])(?:র|য়)|ে)$"
)
_SHORTEST_STEMMED = 4


def words(text: str, language: str = "") -> list[str]:
    """Words in lower case, with digits as 0-9, stemmed in the languages where MIRAGE-Bench stems."""
    text = _UNWRITTEN.sub("", spaced(text)).lower()
    text = _DIGIT.sub(lambda digit: str(unicodedata.digit(digit[0], 0)), text)
    found = _WORD.findall(text.translate(_PERSIAN) if language == "fa" else text)
    if language != "bn" and language not in _SNOWBALL:
        return found
    return [stemmed(word, language) for word in found]


def stemmed(word: str, language: str) -> str:
    return _stem(word, language) if len(word) >= _SHORTEST_STEMMED else word


def spaced(text: str) -> str:
    """The text in one Unicode form, with spaces between the words that ICU's dictionaries find in it."""
    if text.isascii():
        return text
    text = _WIDE.sub(lambda wide: unicodedata.normalize("NFKC", wide[0]), _SURROGATE.sub(" ", text))
    text = unicodedata.normalize("NFC", text)
    if not _UNSPACED.search(text):
        return text
    from icu4py.breakers import WordBreaker

    text = _THAI_RUN.sub(r" \g<0> ", text)
    # ICU picks the dictionary by the script, whatever the locale.
    return " ".join(piece for piece in WordBreaker(text, "en") if not piece.isspace())


@lru_cache(maxsize=100_000)
def _stem(word: str, language: str) -> str:
    if language == "bn":
        return _BENGALI_ENDING.sub("", word)
    import snowballstemmer

    # A stemmer keeps its word in its own fields, so threads cannot share one.
    return snowballstemmer.stemmer(_SNOWBALL[language]).stemWord(word) or word
