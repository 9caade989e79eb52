"""Accounts for each number of a claim: the evidence gives it, yields it by one step, or lacks it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ragjury.evidence.statements import Statement
from ragjury.judges.numbers.arithmetic import derive
from ragjury.judges.numbers.calculations import Equation, equations
from ragjury.judges.numbers.comparisons import against_limit, between_cited, between_named
from ragjury.judges.numbers.facts import Fact, prose_facts, read_facts
from ragjury.judges.numbers.figures import Figure, figures
from ragjury.judges.numbers.operands import operands
from ragjury.judges.numbers.spellings import Match, match, rewritten
from ragjury.judges.numbers.steps import Step, Working, step
from ragjury.judges.numbers.vetoes import counts_against, is_asserted
from ragjury.judges.stems import stems
from ragjury.records import Segment

_MOST_STEPS, _MOST_DERIVED = 4, 8
# What a written calculation may use without evidence: percent, thousands and the calendar.
_CONSTANTS = (24, 52, 60, 100, 360, 365, 1000)


@dataclass
class _Search:
    """`best` gives the claim's figure in the statement closest to the claim, and `others` in the rest."""

    wanted: Figure
    match: Match = Match.NONE
    best: Fact | None = None
    others: list[Fact] = field(default_factory=list)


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
    found = {s.wanted for s in searches if s.match}
    cited = [s.best for s in searches if s.best and s.best.operand and not _is_incidental(s.wanted)]

    compared: list[Step] = []
    for user, comparison in against_limit(users, facts, words, query) if users else ():
        compared.append(comparison)
        found.update(s.wanted for s in searches if match(s.wanted, claim, user) >= Match.RESPELLED)

    derived: list[Step] = []
    missteps = set()
    asked = {s.wanted for s in searches if any(match(s.wanted, claim, u) > Match.ROUNDED for u in users)}
    open_searches = [s for s in searches if _needs_step(s, words) and s.wanted not in asked]
    periods = [Fact(s.wanted, s.wanted.written, None) for s in searches if s.wanted.dimension == "time"]
    groups = operands(facts, cited, periods, words, query) if open_searches else []
    for search in open_searches[:_MOST_DERIVED]:
        own = [group for group in groups if not any(fact is search.best for fact in group.facts)]
        own = [group for group in own if group.named or not search.best]
        derivation = derive(search.wanted, claim, own)
        if search.wanted.kind == "year" and not derivation.step:  # A total of 1950 looks like a year.
            derivation = derive(replace(search.wanted, kind="amount"), claim, [g for g in own if g.named])
        if derivation.step:
            derived.append(derivation.step)
            found.add(search.wanted)
            search.match, search.best = Match.POSSIBLE, None
            used = [fact for fact in derivation.facts if not fact.statement]
            found.update(
                s.wanted for s in searches if any(match(s.wanted, claim, u) > Match.ROUNDED for u in used)
            )
        elif derivation.possible:
            found.add(search.wanted)
        elif derivation.misstep:
            missteps.add(search.wanted)

    wrong = ""
    for equation in equations(claim):
        if not equation.holds and not any(equation.left in s.text for s in statements):
            wrong = wrong or f"{equation.left} is {equation.value}, not {equation.right}."
        derived += _follow(equation, claim, searches, users, found, missteps)

    if not derived and not compared:
        amounts = [s for s in searches if s.wanted.kind == "amount" and not _is_incidental(s.wanted)]
        compared += between_cited(claim, cited) if amounts else between_named(claim, facts, words, query)
    steps = dict.fromkeys([*derived, *compared, *_respellings(claim, searches, words)])
    unfound = (
        s.wanted.written
        for s in searches
        if s.wanted not in found and counts_against(s.wanted, claim, facts, statements)
    )
    return Working(tuple(steps)[:_MOST_STEPS], tuple(dict.fromkeys(unfound)), wrong)


def unstated_numbers(claim: str, text: str) -> tuple[str, ...]:
    """Return what is unfound with a plain text for evidence."""
    return work_out(claim, [Statement(text, Segment("", text, 0, len(text)))]).unfound


def _pointing_words(claim: str) -> frozenset[str]:
    """Years and the digits of names point to rows and columns, and amounts do not."""
    text = list(claim)
    years = set()
    for figure in figures(claim):
        if figure.kind == "amount" and not _is_incidental(figure):
            text[slice(*figure.numeral)] = " " * (figure.numeral[1] - figure.numeral[0])
        elif figure.kind in ("year", "quarter"):
            years.add(f"{figure.value:.0f}")
    return stems("".join(text)) | years


def _is_incidental(figure: Figure) -> bool:
    """ "One of", "first" and "a day" are seldom what a claim is about."""
    return figure.ordinal or (figure.spelled and figure.value <= 1) or figure.kind in ("label", "quarter")


def _search(wanted: Figure, claim: str, facts: Sequence[Fact], words: frozenset[str]) -> _Search:
    matches = [(how, fact) for fact in facts if (how := match(wanted, claim, fact))]
    sure = [(how, fact) for how, fact in matches if how > Match.POSSIBLE]
    if not sure:
        return _Search(wanted, Match.POSSIBLE if matches else Match.NONE)
    how, best = max(sure, key=lambda pair: (_closeness(wanted, pair[1], words), pair[0]))
    return _Search(wanted, how, best, [fact for other, fact in sure if other == how and fact is not best])


def _closeness(wanted: Figure, fact: Fact, words: frozenset[str]) -> int:
    given = fact.figure
    same_measure = wanted.dimension == given.dimension if wanted.unit else wanted.noun == given.noun
    return len(fact.words & words) + same_measure * (3 if wanted.small and wanted.noun else 1)


def _counts_alike(wanted: Figure, fact: Fact, words: frozenset[str]) -> bool:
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


def _follow(
    equation: Equation,
    claim: str,
    searches: Sequence[_Search],
    users: Sequence[Fact],
    found: set[Figure],
    missteps: set[Figure],
) -> list[Step]:
    """Add the results of a true calculation to `found`, if its operands are there."""
    found.update(
        figure
        for figure in equation.operands
        if (not figure.money and (figure.value in _CONSTANTS or figure.value in range(13)))
        or any(match(figure, claim, user) > Match.ROUNDED for user in users)
    )
    new = set(equation.results) - found - missteps
    if not equation.holds or not new or not found.issuperset(equation.operands):
        return []
    found.update(s.wanted for s in searches if any(s.wanted.values == figure.values for figure in new))
    used = [s.best for s in searches if s.best and s.wanted in equation.operands]
    text = f"{equation.left} = {equation.right}"
    return [step(f"{text}.", text, *used)]


def _respellings(claim: str, searches: Sequence[_Search], words: frozenset[str]) -> list[Step]:
    """Rewrite the closest statement for each figure, and each cell that adds a word of the claim."""
    by_text: dict[str, list[tuple[Figure, Fact]]] = {}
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
