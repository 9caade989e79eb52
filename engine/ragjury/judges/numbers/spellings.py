"""Decides whether a figure of the evidence is the claim's in another spelling, scale, rounding or unit."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum

from ragjury.judges.numbers.calculation_results import Step, step
from ragjury.judges.numbers.dates import Day
from ragjury.judges.numbers.evidence_figures import NumberFact, excerpt, signed
from ragjury.judges.numbers.figures import Figure, Span
from ragjury.judges.numbers.vocabulary import vocabulary_of

# How far from a number a rounded one may be, and one that comes with "about" or with "over".
_ROUNDED, _ABOUT, _BEYOND = 0.05, 0.1, 1.5
_DECADE = re.compile(r"['’]?s\b|er\b|年代")
_CENTURY = re.compile(r"\w{0,3}\.?[ -]?(?:century|Jahrhundert|siècle|世纪|世紀)", re.IGNORECASE)


class Match(IntEnum):
    """What is only `POSSIBLE` is not held against a claim, and is not put to the model as a fact."""

    NONE = 0
    POSSIBLE = 1
    ROUNDED = 2
    RESPELLED = 3
    LITERAL = 4


def match(wanted: Figure, claim: str, fact: NumberFact) -> Match:
    given = fact.figure
    if wanted.days or given.days:
        return _match_date(wanted, claim, given)
    if "clock" in (wanted.kind, given.kind):
        return _match_clock(wanted, given)
    if "." in (wanted.noun, given.noun):
        return Match.LITERAL if f"{given.written}.".startswith(f"{wanted.written}.") else Match.NONE
    if "amount" == wanted.kind == given.kind:
        return _match_amount(wanted, claim, fact)
    if not any(_equal(a, b) or _equal(a * fact.implied, b) for a in wanted.values for b in given.values):
        return Match.POSSIBLE if given.kind == "year" and _era(wanted, claim, given.value) else Match.NONE
    if wanted.kind != given.kind:
        return Match.POSSIBLE
    same = _bare(wanted.written) == _bare(given.written) or wanted.kind == "label"
    return Match.LITERAL if same else Match.RESPELLED


def rewritten(claim: str, pairs: Sequence[tuple[Figure, NumberFact]]) -> Step:
    """Return one statement with the claim's spelling for each of the figures that are paired with it."""
    text, reasons = pairs[0][1].text, []
    first, last = len(text), 0
    for wanted, fact in sorted(pairs, key=lambda pair: pair[1].figure.span, reverse=True):
        (start, end), (a, b) = _exchange(wanted, claim, fact)
        if end <= first:
            reasons.append(f"{_with_scale(fact)} = {claim[a:b]}")
            text = text[:start] + claim[a:b] + text[end:]
            first, last = start, last + (b - a) - (end - start) if last else start + b - a
            if match(wanted, claim, fact) == Match.ROUNDED:
                reasons[-1] = reasons[-1].replace(" = ", " is " if wanted.bound else " ≈ ")
    return replace(step(excerpt(text, first, last), "; ".join(reversed(reasons)), pairs[0][1]), respells=True)


def rounds_to(exact: float, wanted: Figure, loosely: bool = False) -> bool:
    """Say whether the claim's figure may stand for `exact`. `loosely`, its last zeros may be rounding too."""
    value = wanted.values[0]
    if any(_equal(exact, reading) for reading in wanted.values):
        return True
    if wanted.bound == "over":
        return value < exact <= min(value * _BEYOND, value + 2 * round_place(wanted) + _ROUNDED * value)
    if wanted.bound == "under":
        return max(value / _BEYOND, value - 2 * round_place(wanted) - _ROUNDED * value) <= exact < value
    miss = abs(exact - value) * (1 - 1e-9)
    if wanted.bound == "about":
        place = round_place(wanted)
        rough = place > wanted.grain or wanted.grain > 1 or value < 100
        return miss <= wanted.grain / 2 or (rough and miss <= min(place, _ABOUT * value))
    place = round_place(wanted) if loosely else wanted.grain
    return miss <= place / 2 and (miss <= _ROUNDED * value or (wanted.grain < 1 and miss <= 0.2 * value))


def round_place(figure: Figure) -> float:
    """Return the worth of the last digit that is no trailing zero."""
    if figure.grain < figure.scale or not 0 < figure.values[0] < 1e18:
        return figure.grain
    digits = str(round(figure.values[0] / figure.grain))
    return figure.grain * 10 ** min(len(digits) - 1, len(digits) - len(digits.rstrip("0")))


def in_unit_of(wanted: Figure, base: float) -> float:
    return (base - wanted.unit.offset) / wanted.unit.factor if wanted.unit else base


def _bare(written: str) -> str:
    return re.sub(r"\s|(?<=[a-z])\.", "", written.lower())


def _equal(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=1e-12)


def _converts(wanted: Figure, given: Figure) -> bool:
    return wanted.dimension == given.dimension and wanted.unit != given.unit


def _match_amount(wanted: Figure, claim: str, fact: NumberFact) -> Match:
    given = fact.figure
    if _converts(wanted, given):
        return _match_converted(wanted, given)
    alike = wanted.unit == given.unit or not (wanted.unit and given.unit)
    # "Second" is not "two", and the "a" of "a year" is no number apart from its unit.
    alike &= wanted.ordinal == given.ordinal
    alike &= wanted.unit == given.unit or not any(f.unit and f.span == f.numeral for f in (wanted, given))
    if _equal(wanted.values[0], given.values[0]):
        same = _bare(claim[slice(*wanted.numeral)]) == _bare(fact.text[slice(*given.numeral)])
        if same and fact.implied == 1 and alike:
            return Match.LITERAL
        return Match.RESPELLED if alike else Match.POSSIBLE
    if any(_equal(a, b) for a in wanted.values for b in given.values):
        if wanted.written == given.written and fact.implied == 1:
            return Match.LITERAL
        # A cell is too short to show whether its 1.500 is German. The claim's language may.
        foreign = fact.cell and vocabulary_of(claim).decimal_comma and wanted.values[0] in given.values
        return Match.RESPELLED if foreign and alike else Match.POSSIBLE
    if fact.implied > 1 and any(_equal(value * fact.implied, given.values[0]) for value in wanted.values):
        return Match.LITERAL if not wanted.money or fact.per_item else Match.NONE
    if (wanted.dimension == "percent") != (given.dimension == "percent"):
        percent, plain = (wanted, given) if wanted.dimension == "percent" else (given, wanted)
        if not plain.unit and plain.grain < 1 and abs(plain.values[0] * 100 - percent.values[0]) < 0.5:
            return Match.RESPELLED
        if wanted.dimension != "percent" or not fact.cell:
            return Match.NONE
    if not alike:
        return Match.NONE
    if given.bound and given.bound != "about" and wanted.bound not in ("", "about"):
        implied = given.bound == wanted.bound and rounds_to(given.values[0], wanted)
        return Match.ROUNDED if implied else Match.NONE
    if rounds_to(given.values[0], wanted) and (wanted.bound or wanted.grain != 1 or wanted.unit):
        return Match.ROUNDED
    # A word for "about" or "over" may go unread in other languages.
    near = abs(given.values[0] - wanted.values[0]) <= min(round_place(wanted), _ABOUT * wanted.values[0])
    if near and round_place(wanted) > 1 and not wanted.bound and not vocabulary_of(claim).english:
        return Match.POSSIBLE
    return Match.POSSIBLE if rounds_to(given.values[0], wanted) else Match.NONE


def _match_converted(wanted: Figure, given: Figure) -> Match:
    value, exact = wanted.values[0], in_unit_of(wanted, given.base)
    if wanted.dimension == "temperature":
        close = abs(exact - wanted.value) <= max(wanted.grain, 0.03 * value * (value > 100))
        return Match.ROUNDED if close else Match.NONE
    exact = abs(exact)
    if _equal(exact, value):
        return Match.RESPELLED
    if wanted.dimension == "data" and wanted.unit and given.unit:
        steps = math.log10(given.unit.factor / wanted.unit.factor) / 3
        if _equal(given.values[0] * 1024**steps, value):
            return Match.RESPELLED
    # A month is 30 days and a year 52 weeks.
    customary = wanted.dimension == "time" and abs(exact - value) <= 0.02 * value
    return Match.ROUNDED if customary or rounds_to(exact, wanted, loosely=True) else Match.NONE


def _match_clock(wanted: Figure, given: Figure) -> Match:
    if wanted.kind != given.kind:
        clock, other = (wanted, given) if wanted.kind == "clock" else (given, wanted)
        hour, minute = divmod(clock.value, 60)
        # "From 9 to 5" has no mark of a time of day.
        bare = other.kind == "amount" and other.grain != 0.1 and other.dimension in ("", "time")
        if bare and other.value <= 24 and abs(other.value % 12 - hour % 12 - minute / 100) < 1e-6:
            return Match.POSSIBLE
        return Match.NONE
    if given.value in wanted.values:
        return Match.LITERAL if _bare(wanted.written) == _bare(given.written) else Match.RESPELLED
    near = any((a - b + 1) % 1440 <= 2 for a in wanted.values for b in given.values if a == b or not a * b)
    return Match.POSSIBLE if near else Match.NONE


def _match_date(wanted: Figure, claim: str, given: Figure) -> Match:
    if not wanted.days:
        day = given.days[0]
        if wanted.value == day.year or (wanted.kind == "year" and day.year in wanted.values):
            return Match.LITERAL
        part = not wanted.unit and any(wanted.value in (d.day, d.month) for d in given.days)
        return Match.POSSIBLE if (part and wanted.value) or _era(wanted, claim, day.year) else Match.NONE
    if not any(_within(a, b) for a in wanted.days for b in given.days):
        return Match.NONE
    return Match.LITERAL if _bare(wanted.written) in _bare(given.written) else Match.RESPELLED


def _within(claimed: Day, given: Day) -> bool:
    return all(part in (0, other) for part, other in zip(claimed, given, strict=True))


def _era(wanted: Figure, claim: str, year: float) -> bool:
    """Say whether the claim's figure is the decade or century of the year, or a bound near it."""
    value, end = wanted.value, wanted.numeral[1]
    if _DECADE.match(claim, end):
        return value <= (year if value > 99 else year % 100) < value + (10 if value % 100 else 100)
    return bool(_CENTURY.match(claim, end)) and (value - 1) * 100 <= year <= value * 100


def _exchange(wanted: Figure, claim: str, fact: NumberFact) -> tuple[Span, Span]:
    """Return what to replace in the statement, and with what. A unit that the evidence lacks is not added."""
    given = fact.figure
    if match(wanted, claim, fact) == Match.ROUNDED and wanted.bound:
        return given.phrase, wanted.phrase
    percent = "percent" in (wanted.dimension, given.dimension) and wanted.values[0] != given.values[0]
    if (wanted.unit and given.unit) or percent:
        if given.sign != wanted.sign and wanted.dimension == "temperature":
            return _with_sign(given), _with_sign(wanted)
        return given.span, wanted.span
    return given.numeral, wanted.numeral


def _with_sign(figure: Figure) -> Span:
    return figure.span[0] - (figure.sign < 0 and figure.span[0] > 0), figure.span[1]


def _with_scale(fact: NumberFact) -> str:
    return signed(fact) + (f" × {fact.implied:,.0f}" if fact.implied > 1 else "")
