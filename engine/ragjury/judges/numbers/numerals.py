"""Reads the numbers in a text, however they are written."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import regex

from ragjury.judges.numbers.vocabulary import CURRENCIES, Vocabulary, plain, vocabulary_of

_NUMBER = regex.compile(
    r"(?P<digits>\d{1,3}(?:[ \u00a0\u202f'’]\d{3})+(?!\d|[.,]\d{3})(?:[.,]\d+)?|\d+(?:[.,٫٬]\d+)*"
    r"|(?<![^\s$(])\.\d+)|(?P<han>[〇零一二两兩三四五六七八九十百千]+(?:点[〇零一二三四五六七八九]+(?![十分刻]))?)"
    r"|(?P<part>[¼-¾⅐-⅞])|\p{Thai}|[[\p{L}\p{M}]--[\p{Han}\p{Thai}]]+",
    regex.V1,
)
RANGE = re.compile(r" ?(?:[-–—~～/]|to|and|or|bis|und|à|et|y|至|到) ?[$€£]?")
_LETTER_SCALES = {"k": 1e3, "m": 1e6, "mm": 1e6, "b": 1e9, "t": 1e12}
_LETTER_SCALE = re.compile(r" ?(mm|[kmbt])\b")
_MONEY_BEFORE = regex.compile(r"(?r)(?:\p{Sc}|\b[A-Z]{3}) ?")
_MONEY_AFTER = regex.compile(rf" ?(?:\p{{Sc}}(?! ?\d)|(?:{'|'.join(CURRENCIES)})\b)")
_HAN_DIGITS = {character: n for n, character in enumerate("〇一二三四五六七八九")} | {
    "零": 0,
    "两": 2,
    "兩": 2,
}
_HAN_UNITS = {"十": 10, "百": 100, "千": 1000}


@dataclass(frozen=True, slots=True)
class Quantity:
    """A number at `text[start:end]`. `readings` holds every value it may have: 1.500 has two.

    `decimals` counts the digits written after the decimal mark of the first reading.
    """

    readings: tuple[float, ...]
    start: int
    end: int
    spelled: bool = False
    scale: float = 1
    decimals: int = 0
    ordinal: bool = False

    @property
    def value(self) -> float:
        return self.readings[0]


@lru_cache(maxsize=8192)
def quantities(text: str) -> tuple[Quantity, ...]:
    """Return the numbers of a text in order: digits of any script, Chinese numerals, and number words."""
    found: list[Quantity] = []
    for number in _scan(text, vocabulary_of(text)):
        last = found[-1] if found else None
        gap = text[last.end : number.start] if last else ""
        if last and number.scale >= 1000 and (tail := last.value % number.scale):  # two hundred ten thousand
            unscaled = replace(number, readings=(number.value / number.scale,), scale=1)
            if gap and _continues(replace(last, readings=(tail,)), gap, unscaled):
                value = last.value - tail + tail * number.scale + number.value
                found[-1] = replace(last, readings=(value,), end=number.end, scale=number.scale)
                continue
        if last and _continues(last, gap, number):
            found[-1] = replace(
                last, readings=(last.value + number.value,), end=number.end, scale=number.scale
            )
            continue
        if (
            last
            and last.spelled
            and number.spelled
            and gap.strip(" -") == "point"
            and number.value < 10 * number.scale
        ):
            value = last.value * number.scale + number.value / 10
            found[-1] = replace(last, readings=(value,), end=number.end, scale=number.scale, decimals=1)
            continue
        if last and RANGE.fullmatch(gap):
            if number.scale > last.scale == 1:  # 2 to 3 million
                found[-1] = replace(last, readings=(*last.readings, last.value * number.scale))
            elif 1000 < last.value < 2100 and number.value < 100:  # 1914-18
                number = replace(number, readings=(number.value, last.value // 100 * 100 + number.value))
        found.append(number)
    return tuple(found)


def _continues(first: Quantity, gap: str, second: Quantity) -> bool:
    """Say whether two numbers are one, as in "two hundred and ten", 1万5000 or 1½."""
    if gap in ("", " ") and second.value < 1 and second.end - second.start == 1 and second.decimals:
        return not first.decimals
    if not gap or (gap == " " and first.scale in (1e4, 1e8, 1e12) and second.scale in (1e4, 1e8)):
        return first.scale > second.value
    joined = gap in (" ", "-", " - ") or (gap == " and " and first.value >= 100)
    room = next((10**power for power in (9, 6, 3, 2, 1) if first.value % 10**power == 0), 0)
    return (
        first.spelled
        and second.spelled
        and joined
        and 0 < second.value < min(room, first.value)
        and first.value > 10
    )


def _scan(text: str, words: Vocabulary) -> Iterator[Quantity]:
    lower, position = plain(text), 0
    for match in _NUMBER.finditer(text):
        start, end = match.span()
        if start < position:
            continue
        kind, ordinal, decimals = match.lastgroup, False, 0
        if kind == "digits":
            readings, decimals = _read_digits(match[0], words.decimal_comma)
        elif kind == "han":
            readings, decimals = [_read_han(match[0])], len(match[0].partition("点")[2])
        elif kind == "part":
            readings, decimals = [unicodedata.numeric(match[0])], 2
        elif word := words.numbers.at(lower, start):
            (value, ordinal), end = word
            readings = [value]
        else:
            continue
        if not readings:
            # A date, a version or a list: its parts are numbers of their own.
            for part in re.finditer(r"\d+", match[0]):
                yield Quantity((float(part[0]),), start + part.start(), start + part.end())
            continue
        scale = 1.0
        while not ordinal and scale < 1e15 and (scaled := _scale_at(lower, end, words)):
            scale, end = scale * scaled[0], scaled[1]
        readings = [reading * scale for reading in readings]
        if kind == "digits" and scale == 1 and (letter := _LETTER_SCALE.match(lower, end)):
            large = [reading * _LETTER_SCALES[letter[1]] for reading in readings]
            money = _MONEY_BEFORE.match(text, max(0, start - 5), start) or _MONEY_AFTER.match(
                text, letter.end()
            )
            if money or letter[0] == "k" or text[end : letter.end()] in ("M", "B"):
                readings = large if money else large + readings
                scale, end = _LETTER_SCALES[letter[1]], letter.end()
            elif letter[0] == "m":  # 330m may be metres or millions.
                readings += large
        position = end
        yield Quantity(tuple(readings), start, end, kind in ("han", None), scale, decimals, ordinal)


def _scale_at(lower: str, end: int, words: Vocabulary) -> tuple[float, int] | None:
    """千 in 千米 is part of the unit."""
    start = end + lower.startswith(" ", end)
    scale = words.scales.at(lower, start)
    if scale and lower.startswith(". ", scale[1]) and not words.english and scale[1] - start <= 4:
        return scale[0], scale[1] + bool(words.units.at(lower, scale[1] + 2))  # 1,2 Mrd. Euro
    unit = scale and words.units.at(lower, start)
    return None if scale and unit and unit[1] > scale[1] else scale


def _read_digits(digits: str, decimal_comma: bool) -> tuple[list[float], int]:
    """Read a numeral with each convention for comma and full stop that fits it, the language's first."""
    marks = re.findall(r"[.,٫٬]", digits)
    parts = re.split(r"[.,٫٬]", re.sub(r"[^\d.,٫٬]", "", digits))
    if not marks:
        # 400 500 may be two cells of a table.
        apart = digits.split(" ") if re.fullmatch(r"\d+(?: [1-9]\d+)+", digits) else []
        return [float(parts[0]), *map(float, apart)], 0
    indian = len(parts) > 2 and len(parts[-1]) == 3 and all(len(part) == 2 for part in parts[1:-1])
    in_threes = all(len(part) == 3 for part in parts[1:]) and len(parts[0]) <= 3 and float(parts[0] or 0)
    whole = [float("".join(parts))] if len(set(marks)) == 1 and (indian or in_threes) else []
    if marks[-1] in marks[:-1] or not all(len(part) in (2, 3) for part in parts[1:-1]):
        return whole, 0
    decimal = float(f"{''.join(parts[:-1])}.{parts[-1]}")
    if whole and marks[-1] not in ("٫", "," if decimal_comma else "."):
        return [*whole, decimal], 0
    return [decimal, *whole], len(parts[-1])


def _read_han(numeral: str) -> float:
    whole, _, fraction = numeral.partition("点")
    total, digit = 0.0, 0.0
    for character in whole:
        if character in _HAN_UNITS:
            total, digit = total + (digit or 1) * _HAN_UNITS[character], 0
        else:
            digit = digit * 10 + _HAN_DIGITS[character]
    return total + digit + float("0." + "".join(str(_HAN_DIGITS[c]) for c in fraction))
