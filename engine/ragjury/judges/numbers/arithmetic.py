"""Finds the one step by which a claim's number follows from the evidence."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ragjury.judges.numbers.calculation_results import Result, Step, show, step
from ragjury.judges.numbers.durations import time_results
from ragjury.judges.numbers.evidence_figures import NumberFact, quotes, signed
from ragjury.judges.numbers.figures import Figure, figures
from ragjury.judges.numbers.operands import Operands, pointed
from ragjury.judges.numbers.spellings import round_place, rounds_to
from ragjury.judges.numbers.vocabulary import vocabulary_of
from ragjury.text.stems import stem, stems

THAN = re.compile(
    r"\b(?:than|below|above|als|dan|чем|(?:plus|moins|más|menos|mais|più|meno) (?:\S+ ){0,3}(?:que|che))\b"
    r"|比(?![赛例如率])|[高低大小多少]于",
    re.IGNORECASE,
)
_TIMES = re.compile(
    r"[ -]?(?:times|twice|x\b|×|fold|mal|fach|fois|veces|vezes|volte|раза?|倍|배)", re.IGNORECASE
)
_AVERAGE = re.compile(
    r"averag|\bavg|\bmean\b|schnitt|moyenn|promedio|\bm[eé]di[ao]|средн|平均|평균", re.IGNORECASE
)
_RELATIVE = "({1} − {0}) / {0}"

# The greatest chance that a wrong number fits one of the results tried, if the claim names the operands and
# if it does not. Results are taken to spread evenly over two orders of magnitude.
_CHANCE = {True: 0.5, False: 0.1}
# A fit that is too likely for a step still lifts the veto, up to this chance or among this few results.
_CHANCE_IN_PROSE, _FEW = 0.15, 16
_SPREAD = math.log(100)


@dataclass(frozen=True, slots=True)
class Derivation:
    """`possible` says that the evidence yields the number, but might by chance, and `misstep` that the number
    is a change in percent on the wrong base.
    """

    step: Step | None = None
    facts: tuple[NumberFact, ...] = ()
    possible: bool = False
    misstep: bool = False


def derive(wanted: Figure, claim: str, groups: Sequence[Operands]) -> Derivation:
    """Return the first step that yields the figure, unless so many were tried that one fits by chance."""
    years = {int(f.value) for f in figures(claim) if f.kind == "year" and f.span != wanted.span}
    width = (2 * round_place(wanted) if wanted.bound else wanted.grain) / (wanted.values[0] or math.inf)
    if wanted.kind != "amount":
        width = 0.1 if wanted.kind == "year" else 0.02
    tried, possible, misstep = 0, False, False
    for named in (True, False):
        results = [
            result
            for group in groups
            if group.named == named and _in_years(group.facts, years)
            for result in _results(wanted, claim, group.facts)
            if named or not _is_far_fetched(result)
        ]
        tried += len(results)
        for rank, result in enumerate(results, tried - len(results) + 1):
            if not _fits(result, wanted):
                continue
            misstep |= not result.text
            cited = all(_is_cited(fact, claim) for fact in result.facts)
            chance = tried * width / _SPREAD
            early = named and rank * width / _SPREAD <= _CHANCE[False]
            if result.text and (cited or early or chance <= _CHANCE[named]):
                return Derivation(_step(result, wanted, claim), result.facts)
            likely = _CHANCE[True] if all(fact.cell for fact in result.facts) else _CHANCE_IN_PROSE
            possible |= bool(result.text) and (chance <= likely or (named and tried <= _FEW))
        if misstep:
            break
    return Derivation(possible=possible and not misstep, misstep=misstep)


def alike(a: NumberFact, b: NumberFact) -> bool:
    """Say whether two figures measure one kind of thing, so that they can be added or compared."""
    first, second = a.figure, b.figure
    if first.ordinal or second.ordinal or not first.kind == second.kind == "amount":
        return False
    if a.cell and b.cell:
        # Accounts put the currency sign on their first row only.
        unsigned = (first.money and not second.unit) or (second.money and not first.unit)
        return first.dimension == second.dimension or (unsigned and a.implied == b.implied > 1)
    if first.dimension != second.dimension or any(f.spelled and f.value <= 1 for f in (first, second)):
        return False
    return bool(first.unit) or first.noun == second.noun or a.text == b.text or len(a.words & b.words) > 1


def _are_counts(facts: Sequence[NumberFact]) -> bool:
    """Sentences may name one count in different words. Small counts are too common to go by."""
    given = [fact.figure for fact in facts]
    return all(f.kind == "amount" and not (f.unit or f.small or f.ordinal) for f in given)


def in_time_order(a: NumberFact, b: NumberFact) -> tuple[NumberFact, NumberFact] | None:
    if a.period and b.period and a.period != b.period:
        return (a, b) if a.period < b.period else (b, a)
    if a.text == b.text and a.earlier != b.earlier:
        return (a, b) if a.earlier else (b, a)
    return None


def _is_far_fetched(result: Result) -> bool:
    """Of two things that a claim does not both name, a share is likely and a change in percent is not."""
    return result.formula == _RELATIVE and not in_time_order(*result.facts)


def _in_years(facts: Sequence[NumberFact], years: set[int]) -> bool:
    """A pair must be of the claim's years: both if it names two, and one if it names one."""
    dated = [fact.period[0] in years for fact in facts if fact.period and fact.period[0]]
    return not years or len(dated) != 2 or len(facts) > 2 or (all if len(years) > 1 else any)(dated)


def _is_cited(fact: NumberFact, claim: str) -> bool:
    return any(figure.values[0] == fact.figure.values[0] for figure in figures(claim))


def _fits(result: Result, wanted: Figure) -> bool:
    if wanted.kind != "amount":
        return result.value == wanted.value
    return rounds_to(abs(result.value), wanted) or (
        wanted.dimension in ("percent", "time")
        and wanted.grain == 1
        and round(abs(result.value)) == wanted.values[0] > 1
    )


def _step(result: Result, wanted: Figure, claim: str) -> Step:
    facts = result.facts
    spelling = claim[slice(*wanted.phrase)]
    if result.points and wanted.dimension == "percent":
        spelling = f"{claim[slice(*wanted.numeral)]} percentage points"
    elif not wanted.unit and result.unit_name:
        spelling = f"{spelling} {result.unit_name}"
    opening, names = quotes(facts)
    few = names if len(names) <= 4 else [*names[:2], f"{len(names) - 3} more", names[-1]]
    listed = f"{', '.join(few[:-1])} and {few[-1]}"
    text = result.text.format(*names, all=listed, result=spelling)
    exact = wanted.kind != "amount" or math.isclose(abs(result.value), wanted.values[0])
    minus = "−" if result.value < 0 and wanted.sign > 0 else "−" * (wanted.sign < 0 > result.value)
    shown = spelling if not wanted.bound else wanted.written
    terms = [f"({signed(fact)})" if fact.figure.sign < 0 else fact.figure.written for fact in facts]
    reason = f"{result.formula.format(*terms)} {'=' if exact else '≈'} {minus}{shown}"
    return step(opening + text, reason, *facts)


def _results(wanted: Figure, claim: str, facts: Sequence[NumberFact]) -> Iterator[Result]:
    if len(facts) == 2 and facts[0].text == facts[0].figure.written and not facts[0].statement:
        # The claim's own period only says how often a rate is counted.
        if wanted.kind == "amount" and facts[1].rate:
            yield from _products(wanted, facts[1], facts[0])
        return
    if len(facts) == 2:
        yield from time_results(wanted, *facts)
    if wanted.kind != "amount":
        return
    if len(facts) == 1:
        if wanted.dimension == "percent" and 0 < facts[0].figure.value < 100:
            yield Result(
                100 - facts[0].figure.value, "100% less {0} is {result}.", "100% − {0}", tuple(facts)
            )
    elif all(alike(facts[0], fact) for fact in facts[1:]) or (len(facts) == 2 and _are_counts(facts)):
        # Prose often says one thing twice.
        if not facts[0].cell and len({fact.figure.base for fact in facts}) == 1:
            return
        yield from _totals(wanted, claim, facts)
        if len(facts) == 2:
            yield from _differences(wanted, *facts)
            yield from _ratios(wanted, claim, *facts)
    elif len(facts) == 2 and all(f.figure.kind == "amount" and f.figure.value > 0 for f in facts):
        yield from _products(wanted, *facts)
        yield from _products(wanted, *reversed(facts))


def _as_wanted(base: float, wanted: Figure, like: NumberFact) -> float | None:
    """Return a value of the same kind as a fact in the claim's unit, if that can measure it."""
    given = like.figure
    if wanted.unit and wanted.dimension == given.dimension:
        return base / wanted.unit.factor
    if (
        (wanted.unit and given.unit)
        or wanted.dimension in ("percent", "points")
        or given.dimension == "percent"
    ):
        return None
    if not like.cell and (
        bool(wanted.unit) != bool(given.unit) or not (wanted.unit or _same_noun(wanted, like))
    ):
        return None
    unscaled = not wanted.money and wanted.scale == 1
    return base / (given.unit.factor if given.unit else 1) / (like.implied if unscaled else 1)


def _same_noun(wanted: Figure, like: NumberFact) -> bool:
    """A bare number is of a sentence's kind if the sentence has its noun. A large one needs none."""
    nouns = (stem("more"), stem("fewer"), like.figure.noun, *like.words)
    return not wanted.small or (bool(wanted.noun) and wanted.noun in nouns)


def _totals(wanted: Figure, claim: str, facts: Sequence[NumberFact]) -> Iterator[Result]:
    total = sum(fact.figure.base for fact in facts)
    formula = " + ".join(["{}"] * len(facts))
    if (value := _as_wanted(total, wanted, facts[0])) is not None and wanted.dimension != "temperature":
        yield Result(value, "The total of {all} is {result}.", formula, tuple(facts))
        # Any number between two close ones is near their mean, so a claim has to say that it gives one.
        if _AVERAGE.search(claim) or (facts[0].cell and not vocabulary_of(claim).english):
            mean = f"({formula}) / {len(facts)}"
            yield Result(value / len(facts), "The average of {all} is {result}.", mean, tuple(facts))
    elif wanted.dimension == "percent" and not any(fact.period != facts[0].period for fact in facts):
        words = stems(claim)
        labels = {i: fact.words for i, fact in enumerate(facts) if fact.figure.base > 0}
        for i in pointed(labels, words)[:2] if len(labels) == len(facts) else ():
            text, parts = f"{{{i}}} is {{result}} of the total of {{all}}.", range(len(facts))
            share = f"{{{i}}} / ({' + '.join(f'{{{part}}}' for part in parts)})"
            yield Result(100 * facts[i].figure.base / total, text, share, tuple(facts))


def _differences(wanted: Figure, a: NumberFact, b: NumberFact) -> Iterator[Result]:
    points = a.figure.dimension == "percent"
    ordered = in_time_order(a, b)
    a, b = ordered or sorted((a, b), key=lambda fact: fact.figure.base)
    gap = b.figure.base - a.figure.base
    in_points = points and wanted.unit and wanted.dimension == "points"
    value = gap / wanted.unit.factor if in_points and wanted.unit else _as_wanted(gap, wanted, a)
    if value and ordered:
        yield Result(value, _change(gap), "{1} − {0}", (a, b), points)
    elif value:
        yield Result(value, "{1} is {result} more than {0}.", "{1} − {0}", (a, b), points)


def _change(gap: float) -> str:
    return f"From {{0}} to {{1}} is {'an increase' if gap > 0 else 'a decrease'} of {{result}}."


def _ratios(wanted: Figure, claim: str, a: NumberFact, b: NumberFact) -> Iterator[Result]:
    ordered = in_time_order(a, b)
    named = _base_after_than(claim, a, b)
    for base, other in ((a, b), (b, a)):
        old, new = base.figure.base, other.figure.base
        if old <= 0 or old == new or base.figure.dimension == "temperature":
            continue
        pair = (base, other)
        if not wanted.unit and (
            _TIMES.match(claim, wanted.span[1]) or _TIMES.match(wanted.written) or wanted.grain < 1
        ):
            yield Result(new / old, "{1} is {result} times {0}.", "{1} / {0}", pair)
        if wanted.dimension != "percent":
            continue
        text = f"{{1}} is {{result}} {'more' if new > old else 'less'} than {{0}}."
        if ordered and ordered[0] is base and named is not other:
            text = _change(new - old)
        elif named is other or (ordered and named is not base):
            text = ""
        yield Result(100 * (new - old) / old, text, _RELATIVE, pair)
        if not ordered and new < old and base.figure.dimension != "percent":
            yield Result(100 * new / old, "{1} is {result} of {0}.", "{1} / {0}", pair)


def _base_after_than(claim: str, a: NumberFact, b: NumberFact) -> NumberFact | None:
    if not (than := THAN.search(claim)):
        return None
    after = stems(claim[than.end() :])
    first, second = bool(after & a.words - b.words), bool(after & b.words - a.words)
    return None if first == second else a if first else b


def _products(wanted: Figure, a: NumberFact, b: NumberFact) -> Iterator[Result]:
    """`a` is the amount, and `b` a percentage of it or a count: of items, or of months or hours."""
    amount, factor = a.figure, b.figure
    value = _as_wanted(amount.base, wanted, a)
    if value is None or amount.dimension == "percent" or factor.ordinal or amount.ordinal:
        return
    if factor.dimension == "percent":
        if not (a.cell or wanted.unit or wanted.noun in ("", amount.noun, *a.words)):
            return
        share = factor.value / 100
        yield Result(value * share, "{1} of {0} is {result}.", "{1} × {0}", (a, b))
        yield Result(value * (1 + share), "{0} plus {1} is {result}.", "{0} × (1 + {1})", (a, b))
        yield Result(value * (1 - share), "{0} less {1} is {result}.", "{0} × (1 − {1})", (a, b))
    elif a.rate and factor.dimension == "time":
        if (times := factor.base / a.rate) > 1:
            times = round(times) if abs(times - round(times)) < 0.02 * times else times
            yield Result(value * times, "{0} for {1} is {result}.", f"{show(times)} × {{0}}", (a, b))
    elif (
        amount.unit
        and amount.value > amount.spelled
        and factor.value > 1
        and not factor.money
        and (amount.money or not factor.unit)
    ):
        yield Result(value * factor.value, "{1} times {0} is {result}.", "{1} × {0}", (a, b))
        yield Result(value / factor.value, "{0} divided by {1} is {result}.", "{0} / {1}", (a, b))
