"""Finds dates, quarters and times of day."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from ragjury.judges.numbers.numerals import Quantity
from ragjury.judges.numbers.vocabulary import plain, vocabulary_of


class Day(NamedTuple):
    """A part that the text does not give is 0."""

    year: int
    month: int
    day: int


_YEAR_FIRST = re.compile(
    r"(?<![\d.])(\d{4})([-/.])(\d\d?)\2(\d\d?)(?!\d)"
    r"|(?<!\d)(?:(\d{4}) ?[年년] ?)?(\d\d?) ?[月월](?: ?(\d\d?) ?[日일号])?"
)
_YEAR_LAST = re.compile(r"(?<![\d./-])(\d\d?)([-/.])(\d\d?)\2(\d{4}|(?<=/)\d\d)(?![\d/])")
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_DAY_BEFORE = regex.compile(r"(?r)(?<![\d.,:$])(\d\d?)(?:st|nd|rd|th|er|\.|º)? (?:of |de )?")
_DAY_AFTER = re.compile(r"\.? (?:the )?(\d\d?)(?:st|nd|rd|th)?(?![\w%]|[.,:]\d(?!\d{3}))")
_YEAR_AFTER = re.compile(r"\.? ?,? ?(?:of |del? )?([12]\d{3})(?!\d)")
_HALF_DAY = r"[ap]\. ?m\.(?= (?-i:[a-z])|,)|[ap]\.? ?m\b|in the (?:morning|afternoon|evening)"
_CLOCK = re.compile(
    rf"(?P<before>上午|早上|凌晨|下午|晚上?|午前|午後|오전|오후)? ?(?<![\d.,$])(?<!\d:)(?P<hour>\d\d?)"
    rf"(?::(?P<minute>\d\d?)(?::\d\d)?(?!\d)|(?:\.|h(?=\d\d))(?P<dotted>\d\d)(?!\d))?"
    rf"(?: ?(?P<after>{_HALF_DAY})| ?(?P<word>uhr\b|o'clock|[点時时시](?![间間간]))"
    r"(?:(?P<late>\d\d?)[分분]|(?P<half>半))?"
    rf"|(?= ?(?:[-–]|to|and) ?\d\d?(?::\d\d)? ?(?P<shared>{_HALF_DAY})))?",
    re.IGNORECASE,
)
_NAMED_TIME = re.compile(r"\b(?:12 )?(?:(noon|midday)|midnight)\b", re.IGNORECASE)
_AFTERNOON = re.compile(r"p|.*(?:afternoon|evening)|下午|晚|午後|오후", re.IGNORECASE)


def dates(text: str, numbers: Sequence[Quantity]) -> Iterator[tuple[tuple[int, int], tuple[Day, ...]]]:
    """Yield the span of each date with its readings: 3/4/2021 has two. A month needs a day or a year."""
    if not numbers:
        return
    for match in _YEAR_FIRST.finditer(text):
        parts = match.group(1, 3, 4) if match[1] else match.group(5, 6, 7)
        if days := _valid(Day(*(int(part or 0) for part in parts))):
            yield match.span(), days
    for match in _YEAR_LAST.finditer(text):
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        year += 0 if year > 99 else 2000 if year < 50 else 1900
        both = (Day(year, first, second), Day(year, second, first))
        if days := _valid(*(both[1:] if match[2] == "." else both)):
            yield match.span(), days
    lower, words = plain(text), vocabulary_of(text)
    for match in _WORD.finditer(lower):
        start = match.start()
        named = words.months.at(lower, start)
        if not named or (words.english and text.startswith(("may", "march"), start, named[1])):
            continue
        (month, end), day, year = named, 0, 0
        before = _DAY_BEFORE.match(lower, max(0, start - 9), start)
        after = _DAY_AFTER.match(lower, end)
        if after and (not before or words.english):
            day, end = int(after[1]), after.end()
        elif before:
            day, start = int(before[1]), before.start()
        if later := _YEAR_AFTER.match(lower, end):
            year, end = int(later[1]), later.end()
        if (day or year) and (days := _valid(Day(year, month, day))):
            yield (start, end), days


def months_named(text: str) -> set[int]:
    lower, months = plain(text), vocabulary_of(text).months
    return {named[0] for word in _WORD.finditer(lower) if (named := months.at(lower, word.start()))}


def quarters(text: str, numbers: Sequence[Quantity]) -> Iterator[tuple[tuple[int, int], int]]:
    for number in numbers:
        if number.value in (1, 2, 3, 4):
            for start in range(max(0, number.start - 1), number.start + 1):
                opening = plain(text[start : start + 30])
                named = vocabulary_of(text).quarters.at(opening, 0)
                if named and not (start and text[start - 1].isascii() and text[start - 1].isalpha()):
                    yield (start, start + named[1]), named[0]
                    break


def clock_times(text: str) -> Iterator[tuple[tuple[int, int], tuple[int, ...]]]:
    """Yield each time in minutes. 5:30 may also be in the afternoon, unless the text counts to 24."""
    matches = [
        match
        for match in _CLOCK.finditer(text)
        if int(match["hour"]) <= 24
        and (match["minute"] or match["after"] or match["word"] or match["shared"] or "h" in match[0])
    ]
    counts_to_24 = any(int(m["hour"]) > 12 or m["hour"][0] == "0" or m["minute"] == "0" for m in matches)
    for match in matches:
        hour = int(match["hour"])
        minute = int(match["minute"] or match["dotted"] or match["late"] or (30 if match["half"] else 0))
        if minute > 59:
            continue
        half = match["after"] or match["before"] or match["shared"]
        if half and hour <= 12:
            hour = hour % 12 + (12 if _AFTERNOON.match(half) else 0)
        time = hour % 24 * 60 + minute
        unsure = match["shared"] or not (half or counts_to_24)
        start = match.start("before" if match["before"] else "hour")
        yield (start, match.end()), (time, (time + 720) % 1440) if unsure else (time,)
    for match in _NAMED_TIME.finditer(text):
        yield match.span(), (720 if match[1] else 0,)


def _valid(*days: Day) -> tuple[Day, ...]:
    return tuple(day for day in days if 1 <= day.month <= 12 and day.day <= 31)
