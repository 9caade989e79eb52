"""Which language a text is in.

Queries and whole answers go to py3langid's model, weighted by how common each language is. A statistical
model misreads claims, which are short and full of names, so those are guessed from their script and their
function words, and the guess may be that it does not know.

The splitter and the judge each have a test for English of their own. Stored claims rest on the one and
stored verdicts on the other, so a change to either needs a new version of those rules or of that judge.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

import regex

from ragjury.text.english_words import usual_tag, words
from ragjury.text.language_codes import LANGUAGES, language_code

# The model takes its 139 languages as equally likely, so Wu takes a sixth of a Chinese sentence and
# Moroccan a fifth of an Arabic one. These weights say how often each is met.
_COMMON = frozenset({*LANGUAGES, "it", "nl", "pl", "pt", "tr", "uk", "vi"})
_NATIONAL, _REGIONAL = 0.2, 0.01
_SELDOM_ASKED_IN = frozenset({"an", "eo", "la", "oc", "sa", "vo", "wa"})
# A query in Latin letters is English unless another language is so many times likelier, and so likely.
_AGAINST_ENGLISH, _AGAINST_ENGLISH_KEYWORDS = (6, 0.3), (30, 0.7)
_LONGEST_READ = 4000

# A question word says more than the names after it, which are most of a short query.
_QUESTION_WORDS = {
    "en": "what which who whom whose when where why how",
    "de": "wer wem wie wo woher wohin wann warum wieso welche welcher welches welchen wofür wieviel",
    "es": "qué quién quiénes cuál cuáles cuándo dónde cómo cuánto cuántos cuántas",
    "fi": "mikä mitä mitkä kuka missä mistä milloin miksi miten kuinka onko",
    "fr": "qu quel quelle quels quelles quand où pourquoi combien",
    "id": "apakah siapa siapakah kapan kapankah berapa berapakah dimana dimanakah mengapa bagaimana",
}
_OPENERS = {word: code for code, listed in _QUESTION_WORDS.items() for word in words(listed)}
_ODDS_OF_OPENER = 10
_FIRST_WORD = regex.compile(r"\p{L}+|$")
_ENGLISH_REQUEST = re.compile(
    r"\W*(?:is|are|was|does|do|did|can|tell|explain|describe|define|translate|meaning|please) ", re.IGNORECASE
)
_PARTICLE = regex.compile(r"[\p{Hiragana}\p{Hangul}]\W*$")
_NOT_PROSE = re.compile(r"```.*?```|`[^`\n]*`|https?://\S+", re.DOTALL)
_LATIN = regex.compile(r"\p{Latin}[\p{Latin}\p{M}]*")
_OTHER_LETTER = regex.compile(r"[\p{L}--[\p{Latin}\p{Common}]]", regex.V1)
_NAME = regex.compile(r"(?<=\S\s+)\p{Lu}\S*")

_FUNCTION_WORDS = {
    "en": "the a an of to in on at by for from with as and or but is are was were be been being has have had "
    "it its this that these those which who whose there their they he she his her them we our you your "
    "will would can could may might should do does did than then also into about such when while if so i s",
    "de": "der die das den dem des ein eine einen einem einer eines und oder aber ist sind war waren wird "
    "werden wurde wurden hat haben hatte von vom zu zum zur mit für auf aus bei im in am an als auch es er "
    "sie sich dass durch nach um wie sein seine ihre diese dieser kann so was über",
    "fr": "le la les l un une des du de d et ou mais est sont était été a ont dans en au aux par pour sur "
    "avec que qui qu il elle ils elles ce cette ces se s son sa ses leur à être comme y on",
    "es": "el la los las un una de del y o pero es son fue fueron era está están ha han en a al por para con "
    "que se su sus como este esta lo",
    "it": "il lo la i gli le l un una di del della dei delle e o ma è sono fu era ha hanno in nel nella a al "
    "alla da dal per con che si suo sua come stato stata",
    "pt": "o a os as um uma de do da dos das e ou mas é são foi foram era tem em na ao por pelo pela para "
    "com que se seu sua como",
    "nl": "de het een van en of maar is zijn was werd wordt heeft in op aan met voor door te dat die als uit",
}
FUNCTION_WORDS = {language: words(listed) for language, listed in _FUNCTION_WORDS.items()}

_WORD = re.compile(r"[^\W\d_]+")
_SCRIPT_NAMES = {"hiragana": "ja", "katakana": "ja", "hangul": "ko", "cjk": "zh"}

_LONG_WORD = re.compile(r"[^\W\d_²³]{3,}")
# The lexicon was made from newspapers, and has the commonest words of other languages too.
_BORROWED = frozenset().union(*FUNCTION_WORDS.values()) - FUNCTION_WORDS["en"]
_ADDRESS = re.compile(r"\S+[/@]\S+")
# The share of its words that must be known, without and with a sign of another language.
_KNOWN_SHARES = 0.3, 0.6
_ENGLISH_SIGNS = words(
    "the of and is are were to with that it for from by has have this which be at or its not their he she"
)
_FOREIGN_SIGNS = words(
    """der die das und ist sind wurde von mit den dem ein eine im nicht auf für zu sich le la les des du et
    est une dans sur pour qui au il elle el los las es y en un una por con se del de que fue é em um uma não
    da di che è della per het een van är och att jest się na ve bir yang dan"""
)
ENCLOSED = re.compile(r"\([^()]*\)|（[^（）]*）|\"[^\"]*\"|[“„][^“”]*[“”]|«[^»]*»|「[^」]*」|《[^》]*》")


def language_of(query: str, extras: Mapping[str, str]) -> str:
    """The code of a query's language, or nothing if it has no words. A column of the file decides."""
    named = (language_code(extras.get(column, "")) for column in ("language", "lang"))
    return next(filter(None, named), "") or _of_query(query[:_LONGEST_READ])


def chances(text: str, expected: str = "") -> dict[str, float]:
    """The probability of each language; none for a text with no words. `expected` counts as common."""
    prose = _prose(text)
    if not any(map(str.isalpha, prose)):
        return {}
    ranked = _identifier().rank(prose)
    weighted = {code: chance * (1 if code == expected else _weight(code)) for code, chance in ranked}
    total = sum(weighted.values())
    return {code: chance / total for code, chance in weighted.items()}


def detectable(code: str) -> bool:
    return code in LANGUAGES or code in _identifier().labels


@lru_cache(maxsize=8192)
def guess_language(text: str) -> str | None:
    """Return a language's code, a script's name, `latin` for another language in that script, or None."""
    if not text.isascii() and (script := _other_script(text)):
        return script
    found = _WORD.findall(text)
    # A capital inside a sentence marks a name, as in "Notre-Dame de Paris" or "Los Angeles".
    common = [word.lower() for word in found[:1]] + [word for word in found[1:] if word.islower()]
    votes = {code: sum(word in known for word in common) for code, known in FUNCTION_WORDS.items()}
    best = max(votes, key=votes.__getitem__)
    accented = sum(not word.isascii() for word in common)
    if best == "en" and accented > votes["en"]:
        votes["en"] = 0
        best = max(votes, key=votes.__getitem__)
    if votes[best] and votes[best] * 12 >= len(common):
        return best
    return "latin" if accented or len(common) >= 12 else None


def differ(first: str | None, second: str | None) -> bool:
    """Say whether two guesses name different languages. An unknown one is some language in Latin script."""
    if first is None or second is None:
        return (first or second) not in (None, "latin", *FUNCTION_WORDS)
    return first != second


def suits_english_model(text: str) -> bool:
    """Go by the words that an English lexicon knows, since a cell or a short claim has no function words."""
    text = _ADDRESS.sub(" ", text)
    language = guess_language(text)
    if language not in (None, "latin", *FUNCTION_WORDS):
        return False
    found = _LONG_WORD.findall(text)
    if language == "en" or not found:
        return True
    if len(_BORROWED.intersection(text.split())) > 1:
        return False
    known = [bool(usual_tag(word.lower())) and word.lower() not in _BORROWED for word in found]
    # An unknown word with a capital may be a name, which says nothing.
    telling = sum(is_known or word.islower() for word, is_known in zip(found, known, strict=True))
    return any(known) and sum(known) >= _KNOWN_SHARES[language is not None] * telling


def is_english(text: str) -> bool:
    """Whether to split it by English grammar. Names look alike in every language, so they are left out."""
    found = _WORD.findall(ENCLOSED.sub(" ", text))
    common = [word.lower() for index, word in enumerate(found) if index == 0 or not word[0].isupper()]
    if sum(len(word) for word in found if ord(word[0]) > 0x24F) * 4 > sum(map(len, found)):
        return False
    lead = sum(word in _ENGLISH_SIGNS for word in common) - sum(word in _FOREIGN_SIGNS for word in common)
    known = sum(bool(usual_tag(word) or usual_tag(word.capitalize())) for word in common)
    return lead > 0 or (lead == 0 and (len(common) < 2 or known * 3 >= len(common) * 2))


def _other_script(text: str) -> str | None:
    letters = Counter(unicodedata.name(c, "?").split()[0].lower() for c in text[:2000] if c.isalpha())
    latin = letters.pop("latin", 0)
    if letters.total() * 4 <= latin or not letters:
        return None
    script = "hiragana" if letters["hiragana"] else letters.most_common(1)[0][0]
    return _SCRIPT_NAMES.get(script, script)


@lru_cache(maxsize=65_536)
def _of_query(query: str) -> str:
    """Names and keywords look foreign in any language, so a query needs good cause not to be English."""
    query = _prose(query)
    if not any(map(str.isalpha, query)):
        return ""
    opener = _OPENERS.get(_FIRST_WORD.findall(query)[0].lower(), "")
    # "WHO" also opens questions about the health organisation, in any script.
    if opener == "en" and (query.isascii() or not query.lstrip().startswith("WHO")):
        return "en"
    if not query.isascii() and _is_in_other_script(query):
        return _likeliest(chances(_LATIN.sub(" ", query)))
    query = _OTHER_LETTER.sub(" ", query)
    if not (whole := chances(query)):
        return "en"
    best = _likeliest(whole)
    if opener not in ("", "en") and (best == "en" or whole[opener] * _ODDS_OF_OPENER > whole[best]):
        return opener
    is_keywords = query.isascii() and len(query.split()) < 5 and "?" not in query
    odds, least = _AGAINST_ENGLISH_KEYWORDS if is_keywords else _AGAINST_ENGLISH
    if whole[best] < max(least, odds * whole["en"]):
        return "en"
    nameless = chances(_NAME.sub("", query)) or whole
    return best if nameless[best] > nameless["en"] else "en"


def _is_in_other_script(query: str) -> bool:
    """Product names stay in Latin letters in every script, and English quotes names in theirs."""
    if _ENGLISH_REQUEST.match(query):
        return False
    return bool(_PARTICLE.search(query)) or len(_OTHER_LETTER.findall(query)) > max(
        1, len(_LATIN.findall(query))
    )


@cache
def _weight(code: str) -> float:
    if code in _COMMON:
        return 1.0
    return _NATIONAL if len(code) == 2 and code not in _SELDOM_ASKED_IN else _REGIONAL


def _likeliest(found: Mapping[str, float]) -> str:
    return max((code for code in found if code != "zxx"), key=found.__getitem__, default="")


def _prose(text: str) -> str:
    """Code and links are in no language, unless they are all that there is."""
    text = text[:_LONGEST_READ]
    return _NOT_PROSE.sub(" ", text).strip() or text


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
