"""Which language a text is in, by py3langid's model and by how common each language is."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

import regex

# MIRAGE-Bench's languages, each with the other names that files give it.
LANGUAGES = {
    "ar": "arabic العربية",
    "bn": "bengali bangla বাংলা",
    "de": "german deutsch",
    "en": "english",
    "es": "spanish español espanol",
    "fa": "persian farsi pes فارسی",
    "fi": "finnish suomi",
    "fr": "french français francais",
    "hi": "hindi हिन्दी हिंदी",
    "id": "indonesian indonesia",
    "ja": "japanese jp 日本語",
    "ko": "korean 한국어",
    "ru": "russian русский",
    "sw": "swahili kiswahili swh",
    "te": "telugu తెలుగు",
    "th": "thai ไทย",
    "yo": "yoruba yorùbá",
    "zh": "chinese mandarin cmn cn 中文 简体中文 繁體中文",
}
_CODES = {name: code for code, names in LANGUAGES.items() for name in (code, *names.split())} | {
    "greek": "el"
}
_NO_LANGUAGE = frozenset({"und", "mul", "mis", "zxx", "na", "nan", "all", "any", "not"})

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
_OPENERS = {word: code for code, words in _QUESTION_WORDS.items() for word in words.split()}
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


def language_of(query: str, extras: Mapping[str, str]) -> str:
    """The code of a query's language, or nothing if it has no words. A column of the file decides."""
    named = (language_code(extras.get(column, "")) for column in ("language", "lang"))
    return next(filter(None, named), "") or _of_query(query[:_LONGEST_READ])


@lru_cache(maxsize=1024)
def language_code(name: str) -> str:
    """The ISO 639 code for "English", "eng" or "en-US", or nothing for what names no language."""
    name = unicodedata.normalize("NFC", name).strip().casefold()
    words = re.split(r"[\s_(),-]+", name)
    if not words[0] or words[0] in _NO_LANGUAGE:
        return ""
    if words[0] in _CODES:
        return _CODES[words[0]]
    import pycountry

    for spelling in (name, words[0], f"{words[0]} (macrolanguage)"):
        keys = ("alpha_2", "alpha_3", "bibliographic", "name")
        if found := next(filter(None, (pycountry.languages.get(**{key: spelling}) for key in keys)), None):
            return getattr(found, "alpha_2", found.alpha_3)
    # "Simplified Chinese", "Brazilian Portuguese", "Bahasa Indonesia".
    return language_code(words[-1]) if len(words) in (2, 3) and len(words[-1]) > 3 else ""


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
