"""Reads a text's numbers with what they stand for: an amount in a unit, a year, a date or a time of day."""

import math
import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import regex

from ragjury.judges.numbers.dates import Day, clock_times, dates, quarters
from ragjury.judges.numbers.numerals import RANGE, Quantity, quantities
from ragjury.judges.numbers.vocabulary import CURRENCIES, PERCENT, YEAR, Unit, plain, vocabulary_of
from ragjury.text.language import FUNCTION_WORDS, guess_language
from ragjury.text.stems import UNSPACED, stem

Kind = Literal["amount", "year", "date", "clock", "quarter", "label"]
Span = tuple[int, int]

# Up to here a bare number may count things that the evidence only lists, or number a step or a passage.
COUNTABLE = 12

_BOUNDS_BEFORE = {
    "about": r"about|around|approximately|approx\.|roughly|some|nearly|almost|close to|estimated|[~≈]|etwa"
    r"|rund|ca\.|circa|ungefähr|fast|knapp|environ|près de|presque|unos|cerca de|casi|大?约为?|約|[将接]?近",
    "over": "(?:just |well )?(?:over|above)|(?:more|greater|higher) than|at least|exceed(?:s|ed|ing)?|>|über"
    "|mehr als|mindestens|plus de|au moins|más de|超过?了?|逾|突破",
    "under": "(?:just )?(?:under|below)|(?:less|fewer|lower) than|<|unter|weniger als"
    "|moins de|menos de|不[到足]",
}
_BOUND_BEFORE = regex.compile(
    "(?ri)(?<![a-z])(?:" + "|".join(f"(?P<{k}>{v})" for k, v in _BOUNDS_BEFORE.items()) + ") ?(?:an? )?"
)
_BOUND_AFTER = re.compile(r"(?P<over>\+(?! ?\d)|[多余]|以上| or more)|(?P<about>左右| or so)")
_SIGN_BEFORE = regex.compile(rf"(?r)(?:(?:US|[AC])?(\p{{Sc}})|\b({'|'.join(CURRENCIES)})|(%|百分之|yüzde)) ?")
_OF = re.compile(r"d[ei] |d['’]")
_MINUS = regex.compile(r"(?r)(?<![\w%)°]|[\d%)] )[-−]")
_NAME_BEFORE = regex.compile(r"(?r)(?:\p{Lu}\p{Latin}*-|\p{Latin}|_)")
_FISCAL = regex.compile(r"(?ri)\b(?:FY|CY|fiscal(?: year)?) ?['’]?|(?<!\w)['’]")
_NOUN = regex.compile(rf" ?([{UNSPACED}])|[ -](\p{{L}}+)")
_ORDINAL = re.compile(r"(?:st|nd|rd|th|e|er|ème|º|ª)\b")
_FRACTION = re.compile(r"(?<![\d/.,])(?:(\d{1,2})[ -])?([1-9])[/⁄]([2-9]|10|16)(?![\d/])")
_VERSION = re.compile(r"(?<![\d.])\d+(?:\.\d+){2,}")
_UNCOUNTED = re.compile(r"\b(?:(half)(?: an?)?|an?|per|every|each) |(半)")
_SHARES = {"half": 50, "halve": 50, "third": 100 / 3, "quarter": 25, "fifth": 20}
_SHARE = re.compile(r"\b(?:(a|one|two|three|four) (third|quarter|fifth)s?(?= of)|half)\b|一半")


@dataclass(frozen=True, slots=True)
class Figure:
    """`span` holds the number with its unit, `numeral` the number alone, and `phrase` also its `bound`.

    `values` are the readings, the likeliest first and all without sign; those of a time of day are minutes.
    `grain` is the worth of the last digit written. `noun` is the stem of the word that follows, if
    that is no function word.
    A label is a number inside a name, as in A380 or 3.12.1, and its `noun` is the name.
    """

    kind: Kind
    values: tuple[float, ...]
    span: Span
    numeral: Span
    phrase: Span
    written: str
    unit: Unit | None = None
    scale: float = 1
    grain: float = 1
    sign: int = 1
    bound: str = ""
    noun: str = ""
    spelled: bool = False
    ordinal: bool = False
    days: tuple[Day, ...] = ()

    @property
    def value(self) -> float:
        return self.sign * self.values[0]

    @property
    def dimension(self) -> str:
        return self.unit.dimension if self.unit else ""

    @property
    def money(self) -> bool:
        return len(self.dimension) == 1

    @property
    def small(self) -> bool:
        """A small bare number occurs by chance in most texts."""
        return self.kind == "amount" and not self.unit and self.grain == 1 and self.values[0] <= COUNTABLE

    @property
    def base(self) -> float:
        """The value in the base unit of its dimension."""
        return self.value * self.unit.factor + self.unit.offset if self.unit else self.value


@lru_cache(maxsize=8192)
def figures(text: str) -> tuple[Figure, ...]:
    """Return the text's figures in order. They do not overlap."""
    found: list[Figure] = []
    taken = bytearray(len(text))

    def add(figure: Figure) -> None:
        start, end = figure.numeral
        if not any(taken[start:end]) and math.isfinite(figure.value):
            start, end = figure.span
            taken[start:end] = b"\1" * (end - start)
            found.append(figure)

    def whole(kind: Kind, span: Span, *values: float) -> Figure:
        return Figure(kind, values, span, span, span, text[span[0] : span[1]])

    numbers, lower = quantities(text), plain(text)
    for span, days in dates(text, numbers):
        add(replace(whole("date", span, 0), days=days))
    for span, minutes in clock_times(text):
        add(whole("clock", span, *minutes))
    for span, quarter in quarters(text, numbers):
        add(whole("quarter", span, quarter))
    if numbers:
        for match in _VERSION.finditer(text):
            if not any((n.start, n.end) == match.span() for n in numbers):
                add(replace(whole("label", match.span(), 0), noun="."))
        for match in _FRACTION.finditer(text):
            if (part := int(match[2]) / int(match[3])) < 1:
                readings = (int(match[1] or 0) + part, float(match[2]), float(match[3]))
                add(_amount(text, lower, Quantity(readings, *match.span(), decimals=2)))
    for match in _SHARE.finditer(lower):
        if not _UNCOUNTED.match(lower, match.start()) or not _uncounted(text, lower, match.start()):
            share = _SHARES[match[2] or "half"] * {"two": 2, "three": 3, "four": 4}.get(match[1], 1)
            add(_bounded(text, replace(whole("amount", match.span(), share), unit=PERCENT, spelled=True)))
    for number in numbers:
        add(_amount(text, lower, number))
    for match in _UNCOUNTED.finditer(lower):
        if figure := _uncounted(text, lower, match.start()):
            add(figure)
    found.sort(key=lambda figure: figure.span)
    for i in range(len(found) - 2, -1, -1):
        first, second = found[i : i + 2]
        if second.kind == first.kind == "amount" and RANGE.fullmatch(text, first.span[1], second.numeral[0]):
            found[i] = _opening_range(first, second)
            if first.money and not second.unit:
                found[i + 1] = replace(second, unit=first.unit)
    return tuple(found)


def _opening_range(first: Figure, second: Figure) -> Figure:
    """The first number of "2 to 3 million km" has the scale and unit of the second."""
    first = replace(first, unit=first.unit or second.unit, noun=second.noun)
    if second.scale > first.scale == 1 and first.values[0] * second.scale <= second.values[0]:
        values = (first.values[0] * second.scale, *first.values)
        return replace(first, values=values, scale=second.scale, grain=first.grain * second.scale)
    return first


def _uncounted(text: str, lower: str, start: int) -> Figure | None:
    """Read "a year" and "half an hour"."""
    match = _UNCOUNTED.match(lower, start)
    unit = match and vocabulary_of(text).units.at(lower, match.end())
    if not match or not unit or len(unit[0].dimension) == 1 or (unit[1] - match.end() < 3 and not match[2]):
        return None
    span, value = (start, unit[1]), 0.5 if match[1] or match[2] else 1.0
    return Figure("amount", (value,), span, span, span, text[start : unit[1]], unit[0], spelled=True)


def _amount(text: str, lower: str, number: Quantity) -> Figure:
    start, end = numeral = number.start, number.end
    digits, values = text[start:end], number.readings
    unit = None
    after = end + (lower[end : end + 1] in (" ", "多", "余"))
    if before := _SIGN_BEFORE.match(text, max(0, start - 6), start):
        sign = before[1] or CURRENCIES.get(before[2])
        if sign or not text[: before.start()][-2:].strip()[-1:].isdigit():
            unit, start = Unit(sign.replace("￥", "¥")) if sign else PERCENT, before.start()
    decade = digits.endswith("0") and lower[end : end + 1] == "s"
    if not unit and not decade and (named := vocabulary_of(text).units.at(lower, after)):
        unit, end = named
    elif not unit and (of := _OF.match(lower, after)):  # 3 millones de euros
        named = vocabulary_of(text).units.at(lower, of.end())
        if named and (number.scale > 1 or len(named[0].dimension) == 1):
            unit, end = named
    following = _NOUN.match(text, end)
    noun = following[1] or following[2] if following else ""
    common = FUNCTION_WORDS.get(guess_language(text) or "en", frozenset())
    figure = Figure(
        "amount", values, (start, end), numeral, (start, end), text[start:end], unit, number.scale,
        grain=number.scale / 10 ** min(number.decimals, 15),
        sign=-1 if start and _MINUS.match(text, max(0, start - 3), start) else 1,
        noun=stem(noun) if noun.lower() not in common else "",
        spelled=number.spelled,
        ordinal=number.ordinal or bool(_ORDINAL.match(text, end)) or text[start - 1 : start] == "第",
    )  # fmt: skip
    if not digits.isdigit() or number.spelled:
        return _bounded(text, figure)
    fiscal = _FISCAL.match(text, max(0, start - 13), start) if len(digits) in (2, 4) else None
    if fiscal and not unit:
        year = values[0] if len(digits) == 4 else 2000 + values[0]
        span = (fiscal.start(), end)
        return Figure("year", (year, *values, 1900 + values[0]), span, span, span, text[span[0] : end])
    counted = unit and (unit != YEAR or vocabulary_of(text).english) and not text.startswith("г.", after)
    if len(digits) == 4 and 1000 <= values[0] <= 2100 and not counted:
        return Figure("year", values, numeral, numeral, numeral, digits, noun=figure.noun)
    if not unit and (name := _NAME_BEFORE.match(text, max(0, start - 12), start)):
        letters = regex.search(r"\p{Latin}*[-_]?$", text[max(0, start - 12) : name.end()])[0]
        return replace(figure, kind="label", noun=letters.lower().rstrip("-_") or "_")
    return _bounded(text, figure)


def _bounded(text: str, figure: Figure) -> Figure:
    start, end = figure.span
    if match := _BOUND_BEFORE.match(text, max(0, start - 20), start):
        return replace(figure, bound=match.lastgroup or "", phrase=(match.start(), end))
    if match := _BOUND_AFTER.match(text, figure.numeral[1]) or _BOUND_AFTER.match(text, end):
        return replace(figure, bound=match.lastgroup or "", phrase=(start, max(end, match.end())))
    return figure
