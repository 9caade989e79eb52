"""Decides whether a number that the evidence lacks may be held against a claim."""

import re
from collections.abc import Sequence
from itertools import pairwise, permutations

import regex

from ragjury.judges.numbers.dates import months_named
from ragjury.judges.numbers.evidence_figures import NumberFact
from ragjury.judges.numbers.figures import COUNTABLE, Figure, figures
from ragjury.judges.numbers.measures import stated_measure
from ragjury.judges.numbers.operands import sentences
from ragjury.judges.numbers.spellings import rounds_to
from ragjury.judges.numbers.vocabulary import YEAR, plain, vocabulary_of
from ragjury.text.language import guess_language
from ragjury.text.statements import Statement
from ragjury.text.stems import stems

_LIST_MARK = re.compile(r"[\W_]*\d{1,2}(?:[.)、:]|$)(?!\d)")
_MARKER = re.compile(r"\[[\d,\s-]+\]")
_TOP_OF_SCALE = re.compile(r"(?:out of(?: a possible)?|\d ?/|\d von|\d sur|scale of \d to) ?$")
# Percentages that a language has a word for, such as "half" and "a fifth".
_SHARES = (10, 20, 25, 33, 50, 67, 75)
_SCALES = (1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9)
_CONVERSIONS = {
    "time": (7, 12, 24, 60), "length": (10, 100, 1000), "mass": (1000,), "volume": (1000,), "data": (1000,),
}  # fmt: skip
_LONGEST_ROW = 8
_LETTERS = regex.compile(r"\p{L}[\p{L}\p{M}]*")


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
    wanted: Figure, claim: str, facts: Sequence[NumberFact], statements: Sequence[Statement]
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
    if _unit_unread(wanted, claim, facts):
        return False
    if wanted.kind == "year":
        return not _year_implied(wanted, claim, facts, statements)
    if _scale_unread(wanted, facts, statements) or _bound_met(wanted, claim, facts):
        return False
    if _in_unread_row(wanted, claim, facts):
        return False
    if wanted.dimension == "percent" and round(wanted.value) in _SHARES and _foreign(statements):
        return _has_rival(wanted, claim, facts) or _has_percent_beside(claim, facts)
    small = wanted.value <= COUNTABLE and wanted.grain == 1 and wanted.dimension in ("", "time")
    if wanted.spelled or small or (wanted.value <= 100 and not wanted.unit and _spelling_unread(statements)):
        return _has_rival(wanted, claim, facts)
    return True


def _has_rival(wanted: Figure, claim: str, facts: Sequence[NumberFact]) -> bool:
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


def _has_percent_beside(claim: str, facts: Sequence[NumberFact]) -> bool:
    """Say whether the closest statement gives digits to go by: a percentage, or the cells of a table."""
    closest = sentences(facts, stems(claim))
    return any(fact.cell or fact.figure.dimension == "percent" for fact in (closest[0] if closest else facts))


def _bound_met(wanted: Figure, claim: str, facts: Sequence[NumberFact]) -> bool:
    """A bound such as "under $470" is true of $420, however far off it is."""
    if wanted.bound not in ("over", "under"):
        return False
    side = 1 if wanted.bound == "over" else -1
    return any(
        side * (given.base - wanted.base) > 0
        for closest in sentences(facts, stems(claim))[:1]
        for given in (fact.figure for fact in closest)
        if given.kind == "amount" and given.dimension == wanted.dimension and not given.bound
        if wanted.unit or closest[0].cell or given.noun == wanted.noun
    )


def _in_unread_row(wanted: Figure, claim: str, facts: Sequence[NumberFact]) -> bool:
    """A table that was not read as one is a run of numbers. Any two of the closest may be the operands."""
    for closest in sentences(facts, stems(claim))[:1]:
        amounts = [fact.figure for fact in closest if fact.figure.kind == "amount" and not fact.cell]
        runs: list[tuple[float, ...]] = [
            (a.values[0], b.values[0])
            for a, b in pairwise(amounts)
            if closest[0].text[a.span[1] : b.span[0]].isspace()
        ]
        # 345 380 361 is read as one number, and as its parts.
        runs += [figure.values[1:] for figure in amounts if len(figure.values) > 2]
        values = list(dict.fromkeys(value for run in runs for value in run if value))[:_LONGEST_ROW]
        for a, b in permutations(values, 2):
            if wanted.dimension == "percent":
                results = [100 * (b - a) / a]
            else:
                results = [result * scale for result in (b - a, a + b) for scale in (1, 1e3, 1e6)]
            if any(rounds_to(abs(result), wanted) for result in results):
                return True
    return False


def _year_implied(
    wanted: Figure, claim: str, facts: Sequence[NumberFact], statements: Sequence[Statement]
) -> bool:
    """The year may be "the year after" another, or a decade in a language whose word for one is not known."""
    years = [(fact, year) for fact in facts if (year := _year(fact.figure))]
    decade = wanted.value % 10 == 0 and guess_language(claim) not in (None, "en", "de", "zh", "ja")
    if decade and any(0 < year - wanted.value < 10 for fact, year in years if not fact.cell):
        return True
    beside = {fact.text for fact, year in years if abs(year - wanted.value) == 1 and not fact.cell}
    texts = [statement.text for statement in statements]
    dated = {fact.text for fact, _ in years}
    return any(_says_year(text) for before, text in pairwise(texts) if before in beside and text not in dated)


def _year(figure: Figure) -> float:
    return figure.days[0].year if figure.days else figure.value if figure.kind == "year" else 0


def _says_year(text: str) -> bool:
    """Say whether the word for a year stands apart from any number."""
    lower, units = plain(text), vocabulary_of(text).units
    spans = [figure.span for figure in figures(text)]
    return any(
        (unit := units.at(lower, word.start()))
        and unit[0] == YEAR
        and len(word[0]) > 2
        and not any(start - 4 <= word.end() and word.start() <= end + 1 for start, end in spans)
        for word in _LETTERS.finditer(lower)
    )


def _unit_unread(wanted: Figure, claim: str, facts: Sequence[NumberFact]) -> bool:
    """One of two amounts has a unit, and the other may have one that is not known, by which they agree."""
    unknown = bool(wanted.noun) and not wanted.unit and not vocabulary_of(claim).english
    for fact in facts:
        given = fact.figure
        if not (fact.operand and given.kind == "amount" and given.value and wanted.value):
            continue
        unread = fact.cell or (given.noun and not vocabulary_of(fact.text).english)
        if (unknown and given.unit) or (wanted.unit and not given.unit and unread):
            ratio = abs(wanted.value / given.value)
            if round(max(ratio, 1 / ratio), 6) in _CONVERSIONS.get(wanted.dimension or given.dimension, ()):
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


def _scale_unread(wanted: Figure, facts: Sequence[NumberFact], statements: Sequence[Statement]) -> bool:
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
            labels = f"{fact.statement.heading} {fact.text}"
            if fact.cell and fact.operand and ratio in _SCALES and not vocabulary_of(labels).english:
                return True
            source = fact.statement.segment.source
            texts = (t for s in statements if s.segment.source == source for t in (s.heading, s.text))
            if ratio in _SCALES and any(stated_measure(t)[0] == ratio for t in texts):
                return True
    return False


def _foreign(statements: Sequence[Statement]) -> bool:
    return 2 * sum(not vocabulary_of(s.text).english for s in statements[:20]) > len(statements[:20])


def _spelling_unread(statements: Sequence[Statement]) -> bool:
    """Number words are inflected in many languages, and not every form of them is known."""
    languages = [guess_language(statement.text) for statement in statements[:20]]
    return 2 * sum(language not in (None, "en", "zh", "de", "fr", "es") for language in languages) > len(
        languages
    )
