"""Accounts for each number of a claim: the evidence gives it, yields it by one step, or lacks it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ragjury.judges.numbers.arithmetic import Derivation, alike, derive
from ragjury.judges.numbers.arithmetic_errors import refutation
from ragjury.judges.numbers.calculation_results import Step, Working, step
from ragjury.judges.numbers.calculations import Equation, equations
from ragjury.judges.numbers.comparisons import against_limit, against_rule, between_cited, between_named
from ragjury.judges.numbers.evidence_figures import NumberFact, prose_facts, read_facts, reread
from ragjury.judges.numbers.figures import Figure, figures
from ragjury.judges.numbers.operands import Operands, dated_operands, further_operands, operands
from ragjury.judges.numbers.spellings import Match, match, rewritten
from ragjury.judges.numbers.unsupported_numbers import counts_against, is_asserted
from ragjury.records import Segment
from ragjury.text.statements import Statement
from ragjury.text.stems import stems

_MOST_STEPS, _MOST_DERIVED = 4, 8
# What a written calculation may use without evidence: counts, percent, thousands and the calendar.
_CONSTANTS = (*range(13), 24, 52, 60, 100, 360, 365, 1000)


@dataclass
class _Search:
    """`best` gives the claim's figure in the statement closest to the claim, and `others` in the rest."""

    wanted: Figure
    match: Match
    found: bool
    best: NumberFact | None = None
    others: list[NumberFact] = field(default_factory=list)
    misstep: bool = False


def work_out(claim: str, statements: Sequence[Statement], query: str = "") -> Working:
    """Return the steps from the evidence to the claim's numbers, and the numbers that there is none to.

    Numbers in `query` may be operands, or one side of a comparison.
    """
    facts = read_facts(statements)
    users = prose_facts(query)
    words = _pointing_words(claim)
    searches = [
        _search(wanted, claim, facts, words) for wanted in figures(claim) if is_asserted(wanted, claim)
    ]
    cited = [s.best for s in searches if s.best and s.best.operand and not _is_incidental(s.wanted)]

    compared = []
    for user, comparison in against_limit(users, facts, words, query) if users else ():
        compared.append(comparison)
        _accept(searches, claim, [user])

    derived = []
    if unsettled := [s for s in searches if _needs_step(s, words) and not _gives(users, s.wanted, claim)]:
        periods = [
            NumberFact(s.wanted, s.wanted.written, None) for s in searches if s.wanted.dimension == "time"
        ]
        groups = operands(facts, cited, periods, words, query)
        for search in unsettled[:_MOST_DERIVED]:
            derivation = _derive(search, claim, groups)
            if not (derivation.step or search.found or search.wanted.small):
                for further in _further_groups(claim, facts, words, query, derivation.misstep):
                    attempt = _derive(search, claim, further)
                    derivation = attempt if attempt.step or attempt.possible else derivation
                    if attempt.step or attempt.misstep:
                        break
            search.misstep = derivation.misstep
            search.found |= derivation.possible
            if derivation.step:
                derived.append(derivation.step)
                search.found, search.best = True, None
                _accept(searches, claim, [fact for fact in derivation.facts if not fact.statement])

    for search in [s for s in searches if not _is_incidental(s.wanted)][:1]:
        if not search.found and (ruled := against_rule(search.wanted, claim, facts, words)):
            compared.append(ruled)
            search.found = True

    wrong = refutation(claim, statements)
    for equation in equations(claim):
        derived += _follow(equation, claim, searches, facts, users)
        if not equation.holds and not any(equation.left in s.text for s in statements):
            wrong = wrong or f"{equation.left} is {equation.value}, not {equation.right}."

    if not derived and not compared:
        amounts = any(s.wanted.kind == "amount" and not _is_incidental(s.wanted) for s in searches)
        compared += between_cited(claim, cited) if amounts else between_named(claim, facts, words, query)
    steps = dict.fromkeys([*derived, *compared, *_respellings(claim, searches, words)])
    lacking = (s.wanted for s in searches if not s.found)
    unfound = dict.fromkeys(f.written for f in lacking if counts_against(f, claim, facts, statements))
    return Working(tuple(steps)[:_MOST_STEPS], tuple(unfound), wrong)


def unstated_numbers(claim: str, text: str) -> tuple[str, ...]:
    """Return what is unfound with a plain text for evidence."""
    return work_out(claim, [Statement(text, Segment("", text, 0, len(text)))]).unfound


def _pointing_words(claim: str) -> frozenset[str]:
    """Years and the digits of names point to rows and columns, and amounts and currencies do not."""
    text = list(claim)
    years = set()
    for figure in figures(claim):
        if figure.kind == "amount" and not _is_incidental(figure):
            start, end = figure.span if figure.money else figure.numeral
            text[start:end] = " " * (end - start)
        elif figure.kind in ("year", "quarter"):
            years.add(f"{figure.value:.0f}")
    return stems("".join(text)) | years


def _is_incidental(figure: Figure) -> bool:
    """A claim is seldom about its "one of", "first" or "a day"."""
    return figure.ordinal or (figure.spelled and figure.value <= 1) or figure.kind in ("label", "quarter")


def _search(wanted: Figure, claim: str, facts: Sequence[NumberFact], words: frozenset[str]) -> _Search:
    matches = [(how, fact) for fact in facts if (how := match(wanted, claim, fact))]
    sure = [(how, fact) for how, fact in matches if how > Match.POSSIBLE]
    if not sure:
        return _Search(wanted, Match.POSSIBLE if matches else Match.NONE, bool(matches))
    how, best = max(sure, key=lambda pair: (_closeness(wanted, pair[1], words), pair[0]))
    return _Search(
        wanted, how, True, best, [fact for other, fact in sure if other == how and fact is not best]
    )


def _closeness(wanted: Figure, fact: NumberFact, words: frozenset[str]) -> int:
    given = fact.figure
    same_measure = wanted.dimension == given.dimension if wanted.unit else wanted.noun == given.noun
    return len(fact.words & words) + same_measure * (3 if wanted.small and wanted.noun else 1)


def _counts_alike(wanted: Figure, fact: NumberFact, words: frozenset[str]) -> bool:
    """A small number is the same count if it counts the same noun, or is in a cell that the claim names."""
    if fact.cell:
        labels = stems(f"{fact.cell.row} {fact.cell.column}")
        return fact.operand and 2 * len(labels & words) > len(labels)
    return bool(wanted.noun) and wanted.noun == fact.figure.noun


def _needs_step(search: _Search, words: frozenset[str]) -> bool:
    """A number that is there only by chance, in a statement about something else, may still be derived."""
    wanted = search.wanted
    if _is_incidental(wanted) or (wanted.kind != "amount" and search.best):
        return False
    if not search.best or search.match == Match.ROUNDED:
        return True
    return all(word.isdigit() for word in search.best.words & words)


def _gives(facts: Sequence[NumberFact], wanted: Figure, claim: str) -> bool:
    return any(match(wanted, claim, fact) >= Match.RESPELLED for fact in facts)


def _accept(searches: Sequence[_Search], claim: str, used: Sequence[NumberFact]) -> None:
    """A number that is not the evidence's is found once a step has used it."""
    for search in searches:
        search.found |= _gives(used, search.wanted, claim)


def _derive(search: _Search, claim: str, groups: Sequence[Operands]) -> Derivation:
    others = [group for group in groups if not any(fact is search.best for fact in group.facts)]
    named = [group for group in others if group.named]
    derivation = derive(search.wanted, claim, named if search.best else others)
    if search.wanted.kind == "year" and not derivation.step:
        # A total of 1950 looks like a year.
        return derive(replace(search.wanted, kind="amount"), claim, named)
    return derivation


def _further_groups(
    claim: str, facts: Sequence[NumberFact], words: frozenset[str], query: str, misstep: bool
) -> Iterator[list[Operands]]:
    """What to try in turn before a number is called unfound."""
    yield dated_operands(facts, claim, words)
    if misstep:
        return
    users = [user for user in prose_facts(query) if user.figure.unit]
    limits = [fact for fact in facts if fact.operand and fact.text not in query]
    yield [Operands((user, limit), True) for user in users for limit in limits if alike(user, limit)]
    yield further_operands(facts, words)
    others = reread(facts, claim)
    changed = {id(new) for new, old in zip(others, facts, strict=True) if new is not old}
    if changed:
        groups = [*dated_operands(others, claim, words), *operands(others, (), (), words, query)]
        yield [group for group in groups if not changed.isdisjoint(map(id, group.facts))]


def _follow(
    equation: Equation,
    claim: str,
    searches: Sequence[_Search],
    facts: Sequence[NumberFact],
    users: Sequence[NumberFact],
) -> list[Step]:
    """Take the results of a true calculation as found, if its operands are, with or without their scale."""
    inputs = [search for search in searches if search.wanted in equation.operands]
    for search in inputs:
        constant = not search.wanted.money and search.wanted.value in _CONSTANTS
        bare = search.wanted.scale == 1 and not search.wanted.unit
        unscaled = bare and any(
            math.isclose(f.figure.values[0] / f.figure.scale, search.wanted.values[0]) for f in facts
        )
        search.found |= constant or unscaled or _gives(users, search.wanted, claim)
    new = {s.wanted.values for s in searches if s.wanted in equation.results and not (s.found or s.misstep)}
    if not equation.holds or not new or not all(search.found for search in inputs):
        return []
    for search in searches:
        search.found |= search.wanted.values in new
    text = f"{equation.left} = {equation.right}"
    return [step(f"{text}.", text, *(search.best for search in inputs if search.best))]


def _respellings(claim: str, searches: Sequence[_Search], words: frozenset[str]) -> list[Step]:
    """Rewrite the closest statement for each figure, and each cell that adds a word of the claim."""
    by_text: dict[str, list[tuple[Figure, NumberFact]]] = {}
    for search in searches:
        wanted, best = search.wanted, search.best
        if not best or search.match == Match.LITERAL:
            continue
        if wanted.small and not _counts_alike(wanted, best, words):
            continue
        if wanted.kind == "amount" and _is_incidental(wanted) and _closeness(wanted, best, words) < 3:
            continue
        covered: frozenset[str] = frozenset()
        for fact in (best, *search.others):
            if fact is best or (fact.cell and fact.operand and fact.words & words - covered):
                covered |= fact.words
                by_text.setdefault(fact.text, []).append((wanted, fact))
    ranked = sorted(by_text.values(), key=lambda pairs: -len(pairs) - len(pairs[0][1].words & words))
    return [rewritten(claim, pairs) for pairs in ranked[:_MOST_STEPS]]
