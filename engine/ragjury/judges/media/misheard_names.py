"""Forgives a recogniser its spelling of names: it writes "Cintra" for Sintra, and "web" for Webb."""

import re
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import pairwise

import regex

from ragjury.claims.english.lexicon import lemmas
from ragjury.judges.numbers.dates import months_named
from ragjury.judges.word_overlap import fold
from ragjury.text.english_words import usual_tag
from ragjury.text.language import FUNCTION_WORDS, guess_language

_WORD = regex.compile(r"\p{Latin}+")
_ANY_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_SOUNDS = (
    (r"ph", "f"), (r"c(?=[eiy])|z", "s"), (r"ck|ch(?=r)|[cq]", "k"), (r"x", "ks"), (r"(?<=[^sc])h", ""),
    (r"y", "i"), (r"(.)\1", r"\1"), (r"(?<=\w[^aeiou])e$", ""),
)  # fmt: skip
# In a short name one vowel is all the difference there is, as between Tim and Tom.
_SHORTEST_WITH_LOOSE_VOWELS, _ALIKE = 6, 0.8


def names(claim: str, opening: bool = False) -> list[list[str]]:
    """Return each run of capitalised words. A lone first word may be no name, and needs `opening`."""
    if guess_language(claim) == "de":
        return []
    runs: list[list[str]] = []
    end = -2
    for match in _ANY_WORD.finditer(claim):
        word = match[0]
        common = word.lower() in FUNCTION_WORDS["en"] and not word.isupper()
        if word[0].isupper() and len(word) > 1 and not common and not months_named(word):
            if match.start() > end + 1:
                runs.append([])
            runs[-1].append(word)
            end = match.end()
    opens_plainly = runs and len(runs[0]) == 1 and claim.startswith(runs[0][0]) and runs[0][0].istitle()
    return runs[1:] if opens_plainly and not opening else runs


def sure_names(claim: str) -> list[list[str]]:
    """Return the claim's names. Its first word is one unless it is an ordinary English word."""
    runs = names(claim, opening=True)
    if not runs or runs == names(claim):
        return runs
    first = runs[0][0]
    known = usual_tag(first.lower()) or first.endswith(("ers", "ists"))
    return runs[1:] if lemmas(first.lower()) or (known and usual_tag(first) != "NNP") else runs


def as_recognised(claim: str, recognised: str) -> str:
    """Return the claim with each name that the text lacks spelt as the text spells the same sound."""
    for name in dict.fromkeys(word for run in sure_names(claim) for word in run):
        spellings = _by_consonants(recognised).get(_consonants(name), [])
        if not name.isupper() and fold(name) not in map(fold, spellings):
            heard = next((spelling for spelling in spellings if sound_alike(name, spelling)), None)
            if heard:
                claim = re.sub(rf"\b{re.escape(name)}\b", heard.title(), claim)
    return claim


def sound_alike(first: str, second: str) -> bool:
    one, other = _sound(first), _sound(second)
    return one == other or (
        _consonants(first) == _consonants(second)
        and min(len(one), len(other)) >= _SHORTEST_WITH_LOOSE_VOWELS
        and SequenceMatcher(None, one, other).ratio() >= _ALIKE
    )


@lru_cache(maxsize=32)
def _by_consonants(text: str) -> dict[str, list[str]]:
    """A name may also have been heard as two words: "Green Belt"."""
    words = _WORD.findall(text)
    found: dict[str, list[str]] = {}
    for spelling in dict.fromkeys([*words, *map(" ".join, pairwise(words))]):
        found.setdefault(_consonants(spelling), []).append(spelling)
    return found


def _consonants(word: str) -> str:
    return re.sub(r"[aeiou]+", "_", _sound(word))


@lru_cache(maxsize=65_536)
def _sound(word: str) -> str:
    sound = fold(word).replace(" ", "")
    for pattern, plain in _SOUNDS:
        sound = re.sub(pattern, plain, sound)
    return sound
