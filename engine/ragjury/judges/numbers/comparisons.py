"""Says which is greater, where a claim compares things or applies a limit to the user's case."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from ragjury.judges.numbers.arithmetic import THAN, alike, in_time_order
from ragjury.judges.numbers.calculation_results import Step, step
from ragjury.judges.numbers.evidence_figures import NumberFact, quotes, signed
from ragjury.judges.numbers.figures import Figure
from ragjury.judges.numbers.numerals import RANGE
from ragjury.judges.numbers.operands import TableLine, lines, sentences
from ragjury.text.language import guess_language
from ragjury.text.stems import stems

_ADJECTIVES = "high|low|larg|small|bigg|cheap|long|short|great|old|young|fast|slow|heavi|light|tall"
# An English claim compares only if it has such a word. In other languages the evidence's structure decides.
_COMPARING = re.compile(
    r"\b(?:than|more|less|fewer|most|least|same|equal|exceed\w*|(?:in|de)creas\w+|declin\w+|dropp?\w*|r[io]sen?"
    r"|lost|gain\w*|f[ae]ll\w*|gr[eo]w\w*|shr[aiu]nk|improv\w+|up|down|"
    rf"(?:{_ADJECTIVES})e(?:r|st))\b",
    re.IGNORECASE,
)
_EXTREME = re.compile(rf"\b(?:most|least|top|best|worst|(?:{_ADJECTIVES})est)\b", re.IGNORECASE)
# A claim that opens so puts a case, and a rule has one of these words before or after its limit.
_CASE = re.compile(
    r"\W*(?:(?:an?|any|if|for an?|with an?|at|[a-z]{3,}ing|eine?[mnrs]?|wenn|bei|une?|una|uma?|s[ie]|con|avec"
    r"|com|если|при|यदि|अगर|إذا)\b|如果|若|假如|もし|만약)",
    re.IGNORECASE,
)
_MOST_WORDS_BEFORE = 4
_LIMIT_BEFORE = re.compile(
    r"\b(?:up to|within|at most|before|after|until|max\w*|min\w*m|limit\w*|bis(?: zu)?|ab|höchstens|innerhalb"
    r"|jusqu['’]à|hasta|até|fino a|máximo|до|свыше|более|менее)(?: of| von| de)? $"
    r"|(?:最多|至少|最高|最低)\D{0,3}$",
    re.IGNORECASE,
)
_LIMIT_AFTER = re.compile(
    r" (?:or|and) (?:later|above|older|less|fewer|under)|以[上下内內]|까지| ?이[상하내]| तक"
)


def against_limit(
    users: Sequence[NumberFact], facts: Sequence[NumberFact], words: frozenset[str], query: str
) -> Iterator[tuple[NumberFact, Step]]:
    """Compare each amount of the query with the one of its kind in the statement that the claim is about."""
    about = words if len(words) > 2 else words | stems(query)
    best = sentences([fact for fact in facts if fact.text not in query], about)
    for user in users:
        if not (user.figure.unit or user.figure.noun) or (user.figure.spelled and user.figure.value < 1):
            continue
        for statement in best:
            if 2 * len(statement[0].words & about) <= len(best[0][0].words & about):
                break
            limits = [fact for fact in statement if _same_measure(user, fact)]
            for limit in limits[:2]:
                yield user, _compared(user, limit, signed(user), signed(limit))
            if limits:
                break


def against_rule(
    wanted: Figure, claim: str, facts: Sequence[NumberFact], words: frozenset[str]
) -> Step | None:
    """Compare the case that a claim puts, as in "A £60 table ships free", with the limit of a rule."""
    opens = _CASE.match(claim) and len(stems(claim[: wanted.span[0]])) <= _MOST_WORDS_BEFORE
    if not opens or _is_limit(wanted, claim) or wanted.kind not in ("amount", "year"):
        return None
    case = NumberFact(wanted, claim, None)
    limits = [
        fact
        for fact in facts
        if (fact.figure.kind, fact.figure.dimension) == (wanted.kind, wanted.dimension)
        and (wanted.unit or wanted.kind == "year" or wanted.noun in fact.words)
        and _is_limit(fact.figure, fact.text)
    ]
    limit = max(limits, key=lambda fact: len(fact.words & words), default=None)
    return _compared(case, limit, signed(case), signed(limit)) if limit else None


def _is_limit(figure: Figure, text: str) -> bool:
    start, end = figure.span
    worded = _LIMIT_BEFORE.search(text[max(0, start - 20) : start]) or _LIMIT_AFTER.match(text, end)
    return figure.bound in ("over", "under") or bool(worded)


def between_cited(claim: str, cited: Sequence[NumberFact]) -> Iterator[Step]:
    """Compare the two amounts that a claim both gives and compares."""
    pairs = [pair for pair in combinations(cited[:6], 2) if alike(*pair) and pair[0] is not pair[1]]
    if len(pairs) == 1 and THAN.search(claim) and not any(fact.figure.bound for fact in pairs[0]):
        yield _compared(*pairs[0], *map(signed, pairs[0]))


def between_named(
    claim: str, facts: Sequence[NumberFact], words: frozenset[str], query: str
) -> Iterator[Step]:
    """Compare the things that a claim names without their amounts."""
    english = guess_language(claim) in ("en", None)
    cued = bool(_COMPARING.search(claim) or _EXTREME.search(claim))
    if english and not cued:
        return
    extreme = bool(_EXTREME.search(claim))
    tried = lines(facts, words, stems(query))
    both_named = [line for line in tried if len(line.chosen) == 2]
    ranked = [line for line in tried if extreme and line.chosen and not _is_dated(line)]
    found = [
        made for line in (both_named or ranked or tried)[:4] if (made := _along(line, extreme or not english))
    ]
    if found:
        yield from found[:2]
    elif not english or _COMPARING.search(claim):
        prose = [fact for fact in facts if fact.figure.kind == "amount" and not fact.cell]
        yield from _in_prose(sentences(prose, words), words, english or bool(THAN.search(claim)))


def _same_measure(user: NumberFact, fact: NumberFact) -> bool:
    a, b = user.figure, fact.figure
    if not a.kind == b.kind == "amount" or a.ordinal or b.ordinal or a.dimension != b.dimension:
        return False
    if (b.spelled and b.span == b.numeral and b.unit) or not 0.001 < abs(a.base / (b.base or 1)) < 1000:
        return False
    return bool(a.unit) or (a.noun == b.noun and not a.spelled and a.noun in user.words)


def _is_dated(line: TableLine) -> bool:
    return len({fact.period for fact in line.facts}) > 1


def _along(line: TableLine, extreme: bool) -> Step | None:
    facts = [
        fact for fact in line.facts if alike(fact, (line.chosen or line.facts)[0]) and not fact.figure.spelled
    ]
    chosen = [fact for fact in line.chosen if fact in facts]
    if len(facts) < 2 or not (line.named or len(chosen) > 1 or (chosen and extreme)):
        return None
    if len(chosen) == 2:
        return _pair(*chosen)
    dated = sorted(
        {fact.period: fact for fact in facts if fact.period}.values(), key=lambda fact: fact.period
    )
    if len(dated) == len(facts) and not (extreme and len(facts) > 2):
        last = dated.index(chosen[-1]) if chosen else len(dated) - 1
        return _pair(dated[max(last, 1) - 1], dated[max(last, 1)])
    if len(facts) == 2:
        return _pair(*facts) if chosen else None
    if not chosen or not extreme:
        return None
    ranked = sorted(facts, key=lambda fact: fact.figure.base)
    low, high = ranked[0], ranked[-1]
    if low.figure.base == high.figure.base:
        return None
    text = f"Of the {len(ranked)}, the highest is {high.quote} and the lowest is {low.quote}."
    return step(text, f"highest {signed(high)}, lowest {signed(low)}", high, low)


def _in_prose(best: list[list[NumberFact]], words: frozenset[str], cued: bool) -> Iterator[Step]:
    """Two amounts compare if they are one thing at two times, or like things that the claim names both of."""
    facts = [fact for statement in best[:2] for fact in statement[:6]]
    pairs = []
    for a, b in combinations(facts, 2):
        if not alike(a, b) or not (a.figure.unit or a.figure.noun == b.figure.noun != ""):
            continue
        if not cued and not in_time_order(a, b):
            continue
        if (
            a.text == b.text
            and not a.period
            and RANGE.fullmatch(a.text, a.figure.span[1], b.figure.numeral[0])
        ):
            continue
        if a.text == b.text:
            told_apart = a.clause_words & words - b.clause_words and b.clause_words & words - a.clause_words
            fitting = len(best[0][0].words & words) * 2 >= len(words) and a in best[0]
            related = fitting and (told_apart or (a.period and in_time_order(a, b)))
        else:
            parallel = 2 * len(a.words & b.words) >= min(len(a.words), len(b.words))
            related = parallel and a.words & words - b.words and b.words & words - a.words
        if related:
            pairs.append((len(a.clause_words & b.clause_words & words), a, b))
    most = max((shared for shared, _, _ in pairs), default=0)
    yield from [_pair(a, b) for shared, a, b in pairs if shared == most][:2]


def _pair(a: NumberFact, b: NumberFact) -> Step:
    ordered = in_time_order(a, b)
    if not ordered or a.figure.base == b.figure.base:
        a, b = sorted((a, b), key=lambda fact: -fact.figure.base)
        opening, names = quotes((a, b))
        compared = _compared(a, b, *names)
        return replace(compared, text=opening + compared.text)
    a, b = ordered
    opening, (first, second) = quotes(ordered)
    rose = b.figure.base > a.figure.base
    text = f"{opening}From {first} to {second} is {'an increase' if rose else 'a decrease'}."
    return step(text, f"{signed(b)} {'>' if rose else '<'} {signed(a)}", a, b)


def _compared(a: NumberFact, b: NumberFact, first: str, second: str) -> Step:
    gap = a.figure.base - b.figure.base
    words, sign = ("more than", ">") if gap > 0 else ("less than", "<") if gap else ("the same as", "=")
    return step(f"{first} is {words} {second}.", f"{signed(a)} {sign} {signed(b)}", a, b)
