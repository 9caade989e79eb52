"""Finds a detail that a claim shares with its evidence, and another to put in its place.

This shares no code with the judge's own reading of numbers and names, so that its faults are not theirs.
"""

import calendar
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex

from judge_training.excerpts import terms

_MONTHS = list(calendar.month_name)[1:]
_COUNTS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_DATE = re.compile(rf"(?<![\d.,])(?:1[5-9]\d\d|20\d\d)(?![\da-z]|[.,]\d)|\b(?:{'|'.join(_MONTHS)})(?= \d)")
_NUMBER = re.compile(
    rf"(?<![\dA-Za-z.,])[1-9][0-9]*(?:[.,][0-9]+)*(?![\dA-Za-z]|[.,]\d)|\b(?:{'|'.join(_COUNTS)})\b"
)
# With another number, a bound or an estimate may well stay true.
_BOUND = re.compile(
    r"\b(?:than|over|under|least|most|up to|about|around|nearly|approximately|almost|before|after|by"
    r"|passages?|als|über|etwa|rund|bis zu|(?:plus|moins|près) d[e']|environ"
    r"|более|менее|около|свыше|zaidi ya|أكثر من)"
    r"\W{0,3}$|(?:超过|超過|约|約|近|至少)$",
    re.IGNORECASE,
)
_CAPITALISED = regex.compile(r"(?<=[\p{Ll},] )\p{Lu}[\p{L}-]{2,}(?: \p{Lu}[\p{L}-]+)*")
_UNCASED_NAME = regex.compile(
    r"[\p{Katakana}ー・]{4,}|(?<=[《「『“])[\p{Han}\p{Katakana}]{2,10}(?=[》」』”])"
)
# A verb with the word beside it, so that only this use of the verb is changed, and its denial.
_NEGATIONS = {
    "en": [
        (r"\b(is|are|was|were|will|can|should|has|have|had) not (\w+)", r"\1 \2"),
        (r"\b(is|are|was|were|will|should|(?:has|have|had)(?= been| \w+ed\b)) (?!no|nev)(\w+)", r"\1 not \2"),
        (r"\bcan (?!not\b)(\w+)", r"cannot \1"),
    ],
    "de": [
        (r"\b(ist|sind|war|waren) (ein|eine)\b", r"\1 k\2"),
        (r"\b(ist|sind|war|waren|wurde|wurden|wird) (der|die|das|von|im|in|am|als|mit)\b", r"\1 nicht \2"),
    ],
    "fr": [
        (r"(?<= )(est|était|a|ont) (?!pas)(\w+)", r"n'\1 pas \2"),
        (r"\b(sont|fut) (?!pas)(\w+)", r"ne \1 pas \2"),
    ],
    "ru": [(r"(?<!не )\b(был[аои]?|явля[ею]тся|стал[аои]?|име[ею]т|находится) (\w+)", r"не \1 \2")],
    "ar": [(r"\bكان (\w+)", r"لم يكن \1"), (r"\bكانت (\w+)", r"لم تكن \1"), (r"\bتم (\w+)", r"لم يتم \1")],
    "ja": [
        (r"(\w\w)である。", r"\1ではない。"),
        (r"(\w\w)された。", r"\1されなかった。"),
        (r"(\w\w)ている。", r"\1ていない。"),
    ],
    "zh": [(r"(?<![不但于於或还還就只而])是(\w\w)", r"不是\1"), (r"(?<!不)可以(\w\w)", r"不可以\1")],
    "sw": [(r"\bni (\w+)", r"si \1"), (r"\b([iay])likuwa (\w+)", r"ha\1kuwa \2")],
}


@dataclass(frozen=True)
class Swap:
    """Two details that change places. A claim and its evidence still agree if both are changed."""

    old: str
    new: str

    def apply(self, text: str) -> str:
        either = "|".join(_whole(detail) for detail in sorted((self.old, self.new), key=len, reverse=True))
        return regex.sub(either, lambda match: self.new if match[0] == self.old else self.old, text)


def occurs(detail: str, text: str) -> bool:
    return detail in text and regex.search(_whole(detail), text) is not None


def number_swaps(claim: str, evidence: str, draw: random.Random) -> Iterator[Swap]:
    others = [number for number in _numbers(evidence) if number not in claim]
    for old in _numbers(claim):
        alike = [n for n in others if n.isalpha() == old.isalpha() and abs(len(n) - len(old)) <= 2]
        yield Swap(old, draw.choice(alike) if alike and draw.random() < 0.6 else _other_number(old, draw))


def date_swaps(claim: str, evidence: str, draw: random.Random) -> Iterator[Swap]:
    others = [date for date in _DATE.findall(evidence) if date not in claim]
    for old in _exact(_DATE, claim):
        made_up = _MONTHS if old in _MONTHS else [str(int(old) + step) for step in (-9, -3, -2, -1, 1, 2, 5)]
        alike = [date for date in others if date.isalpha() == old.isalpha()]
        yield Swap(old, draw.choice(alike if alike and draw.random() < 0.6 else made_up))


def name_swaps(
    own: Sequence[str], nearby: Sequence[str], elsewhere: Sequence[str], evidence: str, draw: random.Random
) -> Iterator[Swap]:
    """Swap one of the claim's names, unless the evidence also calls its bearer by a part of it."""
    for old in own:
        pool = nearby if nearby and draw.random() < 0.6 else draw.sample(elsewhere, min(20, len(elsewhere)))
        others = [n for n in pool if not terms(n) & terms(old) and n not in old and old not in n]
        if others and not terms(old) & terms(evidence.replace(old, " ")):
            yield Swap(old, min(others, key=lambda n: (abs(n.count(" ") - old.count(" ")), draw.random())))


def negation_swaps(claim: str, language: str) -> Iterator[Swap]:
    for pattern, denial in _NEGATIONS.get(language, ()):
        for match in re.finditer(pattern, claim):
            yield Swap(match[0], match.expand(denial))


def names(text: str, language: str) -> list[str]:
    """Return what is written as a name. German capitalises every noun, so a name there has two words."""
    found = _CAPITALISED.findall(text) + _UNCASED_NAME.findall(text)
    return [n for n in dict.fromkeys(found) if n not in _MONTHS and (language != "de" or " " in n)]


def _whole(detail: str) -> str:
    """Return a pattern for the detail where it is no part of a longer word or number."""
    if detail[0].isdigit():
        return rf"(?<![\dA-Za-z]|\d[.,]){regex.escape(detail)}(?![\dA-Za-z]|[.,]\d)"
    letter = r"[\p{Latin}\p{Cyrillic}\p{Arabic}]"
    return rf"(?<!{letter}){regex.escape(detail)}(?!{letter})"


def _exact(pattern: re.Pattern[str], text: str) -> list[str]:
    return [
        m[0] for m in pattern.finditer(text) if not _BOUND.search(text[max(0, m.start() - 20) : m.start()])
    ]


def _numbers(text: str) -> list[str]:
    return [number for number in _exact(_NUMBER, text) if number != "1" and not _DATE.fullmatch(number)]


def _other_number(old: str, draw: random.Random) -> str:
    """Change the leading digits, which no rounding does. A day or a month stays one."""
    if old in _COUNTS:
        return draw.choice([count for count in _COUNTS if count != old])
    if old.isdigit() and int(old) <= 31:
        return str(draw.choice([n for n in range(2, 13 if int(old) <= 12 else 29) if n != int(old)]))
    return draw.choice([digit for digit in "123456789" if digit != old[0]]) + old[1:]
