"""The words for numbers, scales, units, months and quarters, as ICU spells them in each language."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cache, lru_cache
from typing import Generic, TypeVar

import regex
from icu4py.messageformat import MessageFormat

from ragjury.text.language import FUNCTION_WORDS, guess_language
from ragjury.text.stems import UNSPACED

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Unit:
    """A value in this unit is `value * factor + offset` in the base unit of its dimension.

    The dimension of money is its currency sign.
    """

    dimension: str
    factor: float = 1
    offset: float = 0


DAY = 86_400
YEAR = Unit("time", 365.25 * DAY)
PERCENT, POINTS = Unit("percent"), Unit("points")
CURRENCIES = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "CNY": "¥", "INR": "₹", "RUB": "₽", "KRW": "₩"}
_FACTORS: dict[str, dict[str, float]] = {
    "time": {"millisecond": 0.001, "second": 1, "minute": 60, "hour": 3600, "day": DAY, "week": 7 * DAY}
    | {"month": YEAR.factor / 12, "year": YEAR.factor, "decade": YEAR.factor * 10},
    "length": {"millimeter": 0.001, "centimeter": 0.01, "meter": 1, "kilometer": 1000}
    | {"inch": 0.0254, "foot": 0.3048, "yard": 0.9144, "mile": 1609.344},
    "mass": {"microgram": 1e-6, "milligram": 0.001, "gram": 1, "kilogram": 1000, "tonne": 1e6}
    | {"ounce": 28.349523, "pound": 453.59237},
    "volume": {"milliliter": 0.001, "liter": 1, "gallon": 3.785412},
    "area": {"square-meter": 1, "square-kilometer": 1e6, "hectare": 1e4, "square-foot": 0.092903}
    | {"acre": 4046.856, "square-mile": 2_589_988},
    "speed": {"kilometer-per-hour": 1, "mile-per-hour": 1.609344},
    "data": {"kilobyte": 1e3, "megabyte": 1e6, "gigabyte": 1e9, "terabyte": 1e12},
    "power": {"watt": 1, "kilowatt": 1e3, "megawatt": 1e6, "gigawatt": 1e9},
    "energy": {"kilowatt-hour": 1},
    "percent": {"percent": 1},
    "temperature": {"celsius": 1},
}
_UNITS = {name: Unit(kind, factor) for kind, units in _FACTORS.items() for name, factor in units.items()}
_UNITS["fahrenheit"] = Unit("temperature", 5 / 9, -160 / 9)
# What people write and ICU does not.
_OTHER_UNITS = {
    "second": "s,secs", "minute": "mins", "hour": "h,hrs,个小时", "year": "yrs", "pound": "lbs", "day": "日",
    "celsius": "℃,° c,degrees c,celsius", "fahrenheit": "℉,° f,degrees f,f,fahrenheit", "percent": "％,pct",
    "kilometer-per-hour": "kph", "microgram": "mcg,µg", "kilogram": "kilos,公斤",
    "square-meter": "m2,qm", "square-kilometer": "km2,qkm",
}  # fmt: skip
# Also the nouns of a caption's "in thousands", and the scales that a language has from another.
_OTHER_SCALES = {
    12: "dozen,dutzend", 1e3: "tsd,milliers,milhares,migliaia,тысячах", 1e5: "lakh",
    1e6: "mn,mln,mio,миллионах,मिलियन,백만", 1e7: "crore,천만", 1e9: "bn,mrd,миллиардах,बिलियन,십억",
    1e12: "tn",
}  # fmt: skip
_POINTS = "percentage point,percentage points,pp,ppt,prozentpunkte,points de pourcentage,个百分点"

# `guess_language` names a language or only a script.
_LOCALES = {
    "en": "en en_GB", "pt": "pt pt_PT", "zh": "zh zh_Hant ja", "ja": "ja zh", "cyrillic": "ru uk bg",
    "arabic": "ar fa", "devanagari": "hi", "greek": "el", "hebrew": "he", "thai": "th", "bengali": "bn",
    "tamil": "ta", "armenian": "hy", "georgian": "ka", "latin": "pl cs tr sv da fi hu ro id vi",
}  # fmt: skip
_GENDERS = ("", "-masculine", "-feminine", "-neuter")
_CASES = ("-genitive", "-dative", "-accusative", "-locative", "-ablative")
_CARDINALS = [
    *_GENDERS,
    "-native-attributive",
    *(gender + case for gender in _GENDERS[1:3] for case in _CASES),
]
_ORDINALS = [*_GENDERS, "-n", "-r", "-s", "-masculine-adjective"]
_PLAIN = str.maketrans({"-": " ", "\u00a0": " ", "\u202f": " ", "İ": "i"})
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u061c]")
_OTHER_SCRIPT = regex.compile(r"[^\P{L}\p{Latin}]")
_DIGIT = re.compile(r"\d")
_ONLY_ENGLISH = FUNCTION_WORDS["en"].difference(*(w for code, w in FUNCTION_WORDS.items() if code != "en"))
_SPACED_LETTER = rf"[[\p{{L}}\p{{M}}]--[{UNSPACED}]]"
_REST_OF_WORD = regex.compile(rf"(?<={_SPACED_LETTER}){_SPACED_LETTER}*|", regex.V1)


def plain(text: str) -> str:
    """Return the text in lower case with spaces for hyphens, and of the same length."""
    return text.translate(_PLAIN).lower()


class Phrases(Generic[T]):
    """Finds the longest known phrase at a place in a `plain` text. Of two meanings the first is kept."""

    def __init__(self, entries: Iterable[tuple[str, T]], ending: int = 0) -> None:
        self.meanings: dict[str, T] = {}
        self._ending = ending
        lengths: dict[str, set[int]] = {}
        for written, meaning in entries:
            if phrase := plain(_INVISIBLE.sub("", written)).strip().removesuffix("."):
                self.meanings.setdefault(phrase, meaning)
                lengths.setdefault(phrase[0], set()).add(len(phrase))
        self._lengths = {first: sorted(found, reverse=True) for first, found in lengths.items()}

    def at(self, text: str, start: int) -> tuple[T, int] | None:
        """Return the phrase's meaning and its end. A long one may go on by an inflection's `ending`."""
        for length in self._lengths.get(text[start : start + 1], ()):
            end = start + length
            if end <= len(text) and text[start:end] in self.meanings:
                rest = len(_REST_OF_WORD.match(text, end)[0])
                if rest <= (self._ending if length > 3 else 0):
                    return self.meanings[text[start:end]], end + rest
        return None


@dataclass(frozen=True)
class Vocabulary:
    """`numbers` gives a value and whether the word is an ordinal. What is `unsure` is read as English."""

    unsure: bool
    english: bool
    decimal_comma: bool
    numbers: Phrases[tuple[int, bool]]
    scales: Phrases[float]
    units: Phrases[Unit]
    months: Phrases[int]
    quarters: Phrases[int]


@lru_cache(maxsize=8192)
def vocabulary_of(text: str) -> Vocabulary:
    """The "in" of "Umsatz in Mio. Euro" does not make a text English, nor do names make one Latin."""
    language = guess_language(text)
    if language == "en" and _ONLY_ENGLISH.isdisjoint(text.lower().split()):
        language = None
    if language in (None, "latin") and len(letters := "".join(_OTHER_SCRIPT.findall(text))) > 2:
        language = guess_language(letters)
    return _vocabulary(language)


@cache
def _vocabulary(language: str | None) -> Vocabulary:
    """Short texts hide their language, so the longer words of its neighbours are known too."""
    own = _LOCALES.get(language or "en", language or "en").split()
    if len(own[0]) > 3:
        own = []
    known = list(dict.fromkeys([*own, "en", "en_GB"]))
    in_latin = language in (None, "latin", *FUNCTION_WORDS) and language != "en"
    near = [code for code in (*FUNCTION_WORDS, *_LOCALES["latin"].split()) if in_latin and code not in known]
    ending = 0 if language in ("en", None) else 2
    common = FUNCTION_WORDS.get(language or "en", frozenset())
    shortest = 3 if language == "latin" else 2
    numbers = [(w, n) for code in own for w, n in _numbers(code) if len(w) >= shortest and w not in common]
    plainest = (pair for c in near if language for pair in enumerate(_spell("spellout", c, range(100))))
    numbers += [(word, (n, False)) for n, word in plainest if len(word) > 3 and not word.isascii()]
    scales = [scale for code in known for scale in _scales(code)]
    scales += [(word, float(scale)) for scale, words in _OTHER_SCALES.items() for word in words.split(",")]
    scales += [(w, s) for c in near for w, s in _scales(c) if len(w) > 3 and s >= 1000]
    units = [(word, _UNITS[name]) for name, words in _OTHER_UNITS.items() for word in words.split(",")]
    units += [(word, POINTS) for word in _POINTS.split(",")]
    units += [(word, Unit("points", 0.01)) for word in ("basis points", "bps")]
    units = [*(u for c in known for u in _units(c)), *units, ("元", Unit("¥"))]
    units += [(w, u) for c in near for w, u in _units(c) if len(w) > 3]
    months = [*(m for c in known for m in _months(c)), ("sept", 9)]
    months += [(w, m) for c in near if language or c in FUNCTION_WORDS for w, m in _months(c) if len(w) > 3]
    return Vocabulary(
        language is None,
        language in ("en", None),
        "," in _spell("number", known[0], [1.5])[0],
        Phrases(numbers),
        Phrases(scales, ending),
        Phrases(units, ending),
        Phrases(months),
        Phrases(quarter for code in known for quarter in _quarters(code)),
    )


def _spell(style: str, locale: str, values: Iterable[float | datetime]) -> list[str]:
    return _filled(MessageFormat(f"{{0,{style}}}", locale), values)


def _filled(form: MessageFormat, values: Iterable[float | datetime]) -> list[str]:
    return _INVISIBLE.sub("", "\n".join([form.format({"0": value}) for value in values])).split("\n")


def _beside_numeral(written: str) -> str:
    """Return what follows the digits, or nothing if there are none, as in the Arabic dual."""
    match = re.fullmatch(r"[\d.,٫]+\s*(\D+)", written)
    return match[1] if match else ""


@cache
def _numbers(locale: str) -> list[tuple[str, tuple[int, bool]]]:
    """Above 100 only single words are listed. ICU answers an unknown rule set with its default one."""
    if locale.startswith(("zh", "ja")):
        return []
    values = [*range(1000), *range(1000, 100_001, 1000)]
    spelled = zip(_spell("spellout", locale, values), values, strict=True)
    found = [(word, (n, False)) for word, n in spelled if n < 100 or " " not in word]
    for rules, endings in (("cardinal", _CARDINALS), ("ordinal", _ORDINALS)):
        forms = (MessageFormat(f"{{0,spellout,%spellout-{rules}{ending}}}", locale) for ending in endings)
        for form in {tuple(_filled(form, (1, 2, 3, 4, 21, 50))): form for form in forms}.values():
            found += [(word, (n, rules == "ordinal")) for n, word in enumerate(_filled(form, range(100)))]
    for n, word in zip((100, 1000), _spell("spellout", locale, (100, 1000)), strict=True):
        found.append((word.split()[-1], (n, False)))
    if locale == "en":
        found += [("twice", (2, False)), ("dozen", (12, False)), ("hundredth", (100, True))]
        found += [("million", (10**6, False)), ("billion", (10**9, False))]
    return [(word, meaning) for word, meaning in dict.fromkeys(found) if not _DIGIT.search(word)]


@cache
def _scales(locale: str) -> list[tuple[str, float]]:
    found = []
    amounts = [(count, 10**power) for power in range(3, 13) for count in (1, 2, 5)]
    for width in ("long", "short"):
        spelled = _spell(f"number,::compact-{width}", locale, (count * scale for count, scale in amounts))
        for (count, scale), written in zip(amounts, spelled, strict=True):
            word = _beside_numeral(written)
            if word and int(re.sub(r"\D", "", written)) == count and not re.fullmatch("[A-Za-z]|mM", word):
                found.append((word, float(scale)))
    if len(hundreds := _spell("spellout", locale, [300])[0].split()) == 2:
        found.append((hundreds[1], 100.0))
    if locale == "en":
        found += [(f"{word}s", scale) for word, scale in found]
    if locale in ("zh", "ja"):
        found += [("千", 1e3), ("百万", 1e6), ("千万", 1e7), ("百亿", 1e10), ("千亿", 1e11)]
        found += [("百萬", 1e6), ("十亿", 1e9), ("十億", 1e9)]
    return list(dict.fromkeys(found))


@cache
def _units(locale: str) -> list[tuple[str, Unit]]:
    found = []
    for width in ("full-name", "short"):
        for name, unit in _UNITS.items():
            written = _spell(f"number,::unit/{name} unit-width-{width}", locale, (1, 2, 5))
            found += [(word, unit) for word in map(_beside_numeral, written) if word not in ("in", "a", "A")]
    for code, sign in CURRENCIES.items():
        found += [(code, Unit(sign)), (sign, Unit(sign))]
        for amount in _spell(f"number,::currency/{code} unit-width-full-name .", locale, (1, 2, 5)):
            name = _beside_numeral(amount)
            head = re.split("[ -]", name)[0 if locale[:2] in ("fr", "es", "it", "pt") else -1]
            found += [(name, Unit(sign)), (head, Unit(sign))]
    # The Russian г is a gram and the French m a metre. They are a year and a month only with a full stop.
    return sorted(dict.fromkeys(found), key=lambda entry: entry[0].endswith("."))


@cache
def _months(locale: str) -> list[tuple[str, int]]:
    days = [datetime(2001, month, 15) for month in range(1, 13)]
    return [
        (word, month)
        for style in ("MMMM", "LLLL", "MMM")
        for month, word in enumerate(_spell(f"date,{style}", locale, days), 1)
        if not any(map(str.isdigit, word))
    ]


def _quarters(locale: str) -> Iterator[tuple[str, int]]:
    days = [datetime(2001, month, 15) for month in (2, 5, 8, 11)]
    for style in ("QQQQ", "QQQ"):
        for quarter, written in enumerate(_spell(f"date,{style}", locale, days), 1):
            yield written, quarter
            if match := re.fullmatch(r"\d\S*\s(\w{4,})", written):
                ordinals = (word for word, meaning in _numbers(locale) if meaning == (quarter, True))
                yield from ((f"{word} {match[1]}", quarter) for word in ordinals)
