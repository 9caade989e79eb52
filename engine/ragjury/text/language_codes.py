"""The ISO 639 code for a language that a file or a flag names."""

import re
import unicodedata
from functools import lru_cache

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
