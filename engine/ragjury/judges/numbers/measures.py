"""Reads the scale and unit that a caption or a label states for the numbers under it."""

import re
from functools import lru_cache

import regex

from ragjury.judges.numbers.numerals import quantities
from ragjury.judges.numbers.vocabulary import CURRENCIES, PERCENT, Unit, plain, vocabulary_of
from ragjury.text.stems import UNSPACED

# Arabic joins "in" and "the" to the word that follows.
_WORD_START = regex.compile(rf"[{UNSPACED}]|(?<!\p{{L}})\p{{L}}|(?<=\b(?:ب|بال|ال))\p{{L}}")
_CODES = "|".join(CURRENCIES)
_CURRENCY = regex.compile(
    rf"\p{{Sc}}|(?<![A-Z])(?:{_CODES})(?![A-Z])|(?<![a-z])(?!rub)(?i:{_CODES})(?![a-z])|(?<![美欧日港])元"
)
_UNSPACED = regex.compile(rf"[{UNSPACED}]")
_BRACKET_OPEN = re.compile(r"(?:[(（]|[单單単]位|단위)[^()（）.。,]*$")
_HUMP = regex.compile(r"(?<=\p{Ll})(?=\p{Lu}\p{Ll})")
_THOUSANDS = re.compile(r"\b(?:en miles|miles de)\b", re.IGNORECASE)
_SHORT_SCALE = regex.compile(r"(?:\p{Sc}|\b[A-Z]{3}) ?(?i:([kmb])m?)\b|(?<![\d,.])(000)(?!\d)")
_SCALE_FIRST = regex.compile(rf"(?<![\w.,]|\d )([kKTM]) ?(?:[$€£]|{_CODES})(?!\w)")
_SHORT_SCALES = {"k": 1e3, "t": 1e3, "m": 1e6, "b": 1e9, "000": 1e3}
_LABEL_UNIT = regex.compile(r"[(（\[]([^()（）\[\]]+)[)）\]]|[ _](\p{L}{2,}|[mg][²2]?)$")


@lru_cache(maxsize=4096)
def stated_measure(label: str) -> tuple[float, Unit | None]:
    """Return the scale and unit that a text states apart from any number: "(USD millions)", "size_gb"."""
    label = _HUMP.sub(" ", label)
    lower, words = plain(label), vocabulary_of(label)
    counted = [(n.start, n.end) for n in quantities(label) if not n.spelled or n.scale > 1]
    scale = 1e3 if _THOUSANDS.search(label) else 1.0
    for word in _WORD_START.finditer(lower):
        named = words.scales.at(lower, word.start())
        if not named or named[0] < 1000:
            continue
        # 万科 and 조영식 are names.
        goes_on = _UNSPACED.match(lower, named[1]) and not words.units.at(lower, named[1])
        if goes_on and not _BRACKET_OPEN.search(lower, 0, word.start()):
            continue
        # 百万 is a number too, but no more than its scale.
        if not any(a <= word.start() < b and (a, b) != (word.start(), named[1]) for a, b in counted):
            unit = words.units.at(lower, word.start())
            scale = 1 if unit and unit[1] > named[1] else named[0]
            unit = words.units.at(lower, len(lower) - len(lower[named[1] :].lstrip(". ")))
            if scale > 1 and unit and len(unit[0].dimension) == 1:
                return scale, unit[0]
            break
    if short := _SHORT_SCALE.search(label) or _SCALE_FIRST.search(label):
        scale = _SHORT_SCALES[(short[1] or short[2]).lower()]
    money = _CURRENCY.search(label)
    if money and (short or not label[money.end() :][:1].isdigit()):
        return scale, Unit("¥" if money[0] == "元" else CURRENCIES.get(money[0].upper(), money[0]))
    if re.search(r"(?<![\d ])%|(?<!\d) %", label):
        return 1, PERCENT
    for match in _LABEL_UNIT.finditer(lower):
        name = (match[1] or match[2]).removeprefix("in ")
        if (unit := words.units.at(name, 0)) and unit[1] == len(name):
            return scale, unit[0]
    return scale, None
