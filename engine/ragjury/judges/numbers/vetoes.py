"""Decides whether a number that the evidence lacks may be held against a claim."""

import re
from collections.abc import Sequence

from ragjury.evidence.statements import Statement
from ragjury.judges.languages import guess_language
from ragjury.judges.numbers.dates import months_named
from ragjury.judges.numbers.facts import Fact, stated_measure
from ragjury.judges.numbers.figures import COUNTABLE, Figure
from ragjury.judges.stems import stems

_LIST_MARK = re.compile(r"[\W_]*\d{1,2}(?:[.)、:]|$)(?!\d)")
_MARKER = re.compile(r"\[[\d,\s-]+\]")
_TOP_OF_SCALE = re.compile(r"(?:out of(?: a possible)?|\d ?/|\d von|\d sur|scale of \d to) ?$")


def is_asserted(figure: Figure, claim: str) -> bool:
    """The number of a list item, a citation marker and the 5 of "4 out of 5" assert nothing."""
    start, end = figure.span
    if figure.kind != "amount" or figure.unit:
        return True
    mark = _LIST_MARK.match(claim)
    if mark and end <= mark.end() < len(claim.rstrip(". ")):
        return False
    top = figure.value in (5, 10, 100) and _TOP_OF_SCALE.search(claim[max(0, start - 20) : start])
    return not top and not _MARKER.fullmatch(claim[claim.rfind("[", 0, start) : claim.find("]", end) + 1])


def counts_against(
    wanted: Figure, claim: str, facts: Sequence[Fact], statements: Sequence[Statement]
) -> bool:
    given = [fact.figure for fact in facts]
    if wanted.kind == "label":
        # The digits of a name count only against a rival: A380 against A350.
        return any(figure.kind == "label" and figure.noun == wanted.noun for figure in given)
    if wanted.kind == "quarter":
        return any(figure.kind == "quarter" for figure in given) and not any(figure.days for figure in given)
    if wanted.kind == "date":
        return not _parts_given(wanted, given, statements)
    if wanted.kind == "clock":
        parts = {float(part) for part in re.findall(r"\d+", wanted.written)}
        score = re.fullmatch(r"[\d:]+", wanted.written) and parts <= {figure.value for figure in given}
        return bool(parts) and not score
    if wanted.kind == "year":
        return True
    if _scale_unread(wanted, facts, statements):
        return False
    small = wanted.value <= COUNTABLE and wanted.grain == 1 and wanted.dimension in ("", "time")
    if wanted.spelled or small or (wanted.value <= 100 and not wanted.unit and _spelling_unread(statements)):
        return _has_rival(wanted, claim, facts)
    return True


def _has_rival(wanted: Figure, claim: str, facts: Sequence[Fact]) -> bool:
    """Say whether a statement on the claim's subject counts the same thing otherwise."""
    if wanted.ordinal or (wanted.spelled and (wanted.value <= 1 or wanted.dimension == "percent")):
        return False
    words = stems(claim)
    for fact in facts:
        given = fact.figure
        if given.kind != "amount" or given.ordinal or (given.spelled and given.value <= 1):
            continue
        same = given.unit == wanted.unit if wanted.unit else wanted.noun and given.noun == wanted.noun
        if same and 2 * len(fact.words & words) >= len(words):
            return True
    return False


def _parts_given(wanted: Figure, given: Sequence[Figure], statements: Sequence[Statement]) -> bool:
    """A date may be put together from "3 to 5 June" and a year in another sentence."""
    loose = {value for figure in given if not figure.days for value in figure.values}
    days = [day for figure in given for day in figure.days]
    years = loose | {day.year for day in days} | {0}
    months = {day.month for day in days}.union(*(months_named(s.text) for s in statements))
    for year, month, day in wanted.days:
        dated = any((d.month, d.day) == (month, day or d.day) and 0 in (d.year, year) for d in days)
        if year in years and (dated or (month in months and (day in loose or not day))):
            return True
    return False


def _scale_unread(wanted: Figure, facts: Sequence[Fact], statements: Sequence[Statement]) -> bool:
    """The digits are there, and their scale may be too: in a caption of a table that was not read as one,
    or in a word of a language that is not known.
    """
    for fact, value in [(f, value) for f in facts for value in f.figure.values if value]:
        given = fact.figure
        if given.kind not in ("amount", "year") or not fact.statement:
            continue
        ratio = round(wanted.values[0] / value, 6)
        if given.scale == 1 and ratio >= 1000:
            if ratio == wanted.scale and given.noun and _spelling_unread([fact.statement]):
                return True
            source = fact.statement.segment.source
            texts = (t for s in statements if s.segment.source == source for t in (s.heading, s.text))
            if ratio in (1e3, 1e4, 1e6, 1e8, 1e9) and any(stated_measure(t)[0] == ratio for t in texts):
                return True
    return False


def _spelling_unread(statements: Sequence[Statement]) -> bool:
    """Number words are inflected in many languages, and not every form of them is known."""
    languages = [guess_language(statement.text) for statement in statements[:20]]
    return 2 * sum(language not in (None, "en", "zh", "de", "fr", "es") for language in languages) > len(
        languages
    )
