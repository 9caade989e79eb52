"""Picks the figures that a claim's words point to, before anything is calculated from them."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice
from typing import TypeVar

from ragjury.judges.numbers.evidence_figures import NumberFact, periods_named, prose_facts
from ragjury.judges.numbers.vocabulary import vocabulary_of
from ragjury.text.stems import stems

K = TypeVar("K", bound=Hashable)

_MOST_SENTENCES, _MOST_FACTS, _MOST_GROUPS, _MOST_PAIRS = 4, 12, 150, 60


@dataclass(frozen=True, slots=True)
class Operands:
    """`named` says that the claim points to each of them, and not just to some or to their neighbours."""

    facts: tuple[NumberFact, ...]
    named: bool


@dataclass(frozen=True, slots=True)
class TableLine:
    """The cells of a row or a column. `chosen` are those whose other label the claim names."""

    facts: tuple[NumberFact, ...]
    chosen: tuple[NumberFact, ...]
    named: bool


def pointed(labels: Mapping[K, frozenset[str]], words: frozenset[str]) -> list[K]:
    """Return the labels that the words name, best first, but for those that another label outdoes.

    "Net income" outdoes "Other income" if both words are there, and "Revenue" outdoes "Cost of revenue"
    if only one is. Words that all the labels share name none of them.
    """
    shared = frozenset.intersection(*labels.values()) if len(labels) > 1 else frozenset()
    hits = {key: hit for key, label in labels.items() if (hit := label & words) - shared}
    fewest: dict[frozenset[str], int] = {}
    for key, hit in hits.items():
        fewest[hit] = min(fewest.get(hit, len(labels[key])), len(labels[key]))
    best = {hit for hit in fewest if not any(hit < other for other in fewest)}
    kept = [key for key, hit in hits.items() if hit in best and len(labels[key]) == fewest[hit]]
    return sorted(kept, key=lambda key: -len(hits[key]))


def lines(facts: Sequence[NumberFact], words: frozenset[str], asked: frozenset[str]) -> list[TableLine]:
    """Return the rows and columns that the claim names. Where it names none, the query may."""
    tables: dict[tuple[str, int], dict[tuple[str, str], NumberFact]] = {}
    for fact in facts:
        if fact.operand and fact.statement and (cell := fact.cell):
            table = tables.setdefault((fact.statement.segment.source, cell.table), {})
            table.setdefault((cell.row, cell.column), fact)
    found = []
    for table in tables.values():
        labels = [{place[axis]: stems(place[axis]) for place in table} for axis in (0, 1)]
        named = [pointed(axis, words) or pointed(axis, asked) for axis in labels]
        for axis in (0, 1):
            members: dict[str, dict[str, NumberFact]] = {}
            for place, fact in table.items():
                members.setdefault(place[axis], {})[place[1 - axis]] = fact
            for label in named[axis] or members:
                line = members[label]
                chosen = tuple(fact for other, fact in line.items() if other in named[1 - axis])
                if len(line) > 1:
                    found.append(
                        TableLine(tuple(line.values()), chosen, bool(named[axis]) or len(members) == 1)
                    )
    return sorted(found, key=lambda line: (not line.named, -min(len(line.chosen), 2)))


def sentences(facts: Sequence[NumberFact], words: frozenset[str]) -> list[list[NumberFact]]:
    """Return the facts of the statements that share most words with the claim, best first."""
    by_text: dict[str, list[NumberFact]] = {}
    for fact in facts:
        if fact.operand:
            by_text.setdefault(fact.text, []).append(fact)
    hits = {text: stems(text) & words for text in by_text}
    best = sorted((text for text in hits if hits[text]), key=lambda text: -len(hits[text]))
    return [by_text[text] for text in best[:_MOST_SENTENCES]]


def operands(
    facts: Sequence[NumberFact],
    cited: Sequence[NumberFact],
    periods: Sequence[NumberFact],
    words: frozenset[str],
    query: str,
) -> list[Operands]:
    """Return the pairs and groups to try. The claim repeats the `cited` facts, and brings `periods`."""
    users = prose_facts(query)
    found = [Operands(pair, True) for pair in combinations(cited[:_MOST_FACTS], 2)]
    if len(cited) > 2:
        found.append(Operands(tuple(cited), True))
    for line in lines(facts, words, stems(query)):
        found += islice(_of_line(line), _MOST_GROUPS - min(len(found), _MOST_GROUPS))
    best = sentences(facts, words) or sentences(facts, stems(query))
    found += _of_sentences(best, [*users, *cited][:_MOST_FACTS], words)
    if not best:
        # The claim may be in another language.
        amounts = [fact for fact in facts if fact.figure.kind == "amount" and not fact.cell]
        found += [Operands(pair, False) for pair in combinations(amounts[:_MOST_FACTS], 2)]
    found += [Operands((period, f), True) for period in periods for facts in best for f in facts if f.rate]
    found += [Operands(pair, True) for pair in combinations(users[:_MOST_FACTS], 2)]
    unique: dict[frozenset[int], Operands] = {}
    for group in sorted(found, key=lambda group: not group.named):
        key = frozenset(map(id, group.facts))
        percent = len(group.facts) == 1 and group.facts[0].figure.dimension == "percent"
        if len(key) > 1 or percent:
            unique.setdefault(key, group)
    return list(unique.values())


def dated_operands(facts: Sequence[NumberFact], claim: str, words: frozenset[str]) -> list[Operands]:
    """Return the pairs of amounts that sentences give for the two periods of a claim, the closest first."""
    periods = list(dict.fromkeys(periods_named(claim)))
    if len(periods) != 2:
        return []
    first, second = ([f for f in facts if f.period == period and not f.cell] for period in periods)
    pairs = [(a, b) for a in first[:_MOST_FACTS] for b in second[:_MOST_FACTS]]
    pairs.sort(key=lambda pair: -sum(len(fact.words & words) for fact in pair))
    return [Operands(pair, True) for pair in pairs if pair[0].figure.dimension == pair[1].figure.dimension]


def further_operands(facts: Sequence[NumberFact], words: frozenset[str]) -> list[Operands]:
    """Return pairs from the sentences that share a word with the claim, and from those that follow them.

    A sentence may put the claim's words otherwise, or leave its subject to the one before. Where the claim
    shares no word with the evidence, it may be in another language, and any sentence will do.
    """
    by_text: dict[str, list[NumberFact]] = {}
    for fact in facts:
        if fact.operand and not fact.cell and not fact.figure.ordinal and fact.figure.kind != "label":
            by_text.setdefault(fact.text, []).append(fact)
    texts = list(by_text)
    hits = [len(stems(text) & words) for text in texts]
    nearness = [max(hit, hits[i - 1] - 0.5 if i else 0) for i, hit in enumerate(hits)]
    best = sorted(range(len(texts)), key=lambda i: -nearness[i])[: 2 * _MOST_SENTENCES]
    best = [i for i in best if nearness[i] > 0] or best
    within = [pair for i in best for pair in combinations(by_text[texts[i]], 2)]
    shortened = [(a, _in_unit_of(a, b)) for a, b in within if _shares_unit(a, b)]
    named = [Operands(pair, True) for pair in shortened if pair[0].text == texts[best[0]]]
    pairs = [*within, *(pair for pair in shortened if pair[0].text != texts[best[0]])]
    for i, j in sorted(combinations(best, 2), key=lambda pair: -nearness[pair[0]] - nearness[pair[1]]):
        pairs += [(a, b) for a in by_text[texts[i]] for b in by_text[texts[j]] if _pair_apart(a, b)]
    return named + [Operands(pair, False) for pair in pairs[:_MOST_PAIRS]]


def _pair_apart(a: NumberFact, b: NumberFact) -> bool:
    """Round numbers multiply to round numbers, so only like amounts pair across sentences, and times."""
    first, second = a.figure, b.figure
    return first.dimension == second.dimension or not first.kind == second.kind == "amount"


def _shares_unit(a: NumberFact, b: NumberFact) -> bool:
    """The 7 of "18 minutes, against 7 for placebo" is in minutes. In English a noun of its own says not."""
    first, second = a.figure, b.figure
    bare = second.kind == "amount" and not second.unit and second.scale == 1
    own_noun = second.noun and vocabulary_of(b.text).english
    return bare and bool(first.unit) and first.value > first.spelled and not own_noun


def _in_unit_of(a: NumberFact, b: NumberFact) -> NumberFact:
    return replace(b, figure=replace(b.figure, unit=a.figure.unit))


def _of_line(line: TableLine) -> Iterator[Operands]:
    facts, chosen = line.facts, line.chosen
    if len(chosen) > 1:
        run = facts[facts.index(chosen[0]) : facts.index(chosen[-1]) + 1]
        yield from (Operands(group, True) for group in (chosen, run))
        yield from (Operands(pair, True) for pair in combinations(chosen, 2))
    elif chosen:
        (one,) = chosen
        before = max((f for f in facts if () < f.period < one.period), key=lambda f: f.period, default=None)
        for other in facts:
            yield Operands((one, other), line.named and (len(facts) == 2 or other is before))
        yield Operands(facts, False)
    else:
        yield Operands(facts, line.named)
        # A column may end in its own total.
        yield Operands(facts[:-1], False)
        if line.named:
            yield from (Operands(pair, False) for pair in combinations(facts, 2))


def _of_sentences(
    best: list[list[NumberFact]], others: Sequence[NumberFact], words: frozenset[str]
) -> Iterator[Operands]:
    """The best sentence pairs with itself, with its equals, and with one that adds a word of the claim."""
    if not best:
        return
    top = best[0][0].words & words
    tied = [fact for facts in best if facts[0].words & words == top for fact in facts][:_MOST_FACTS]
    rest = [fact for facts in best if facts[0].words & words != top for fact in facts][:_MOST_FACTS]
    yield from (Operands(pair, True) for pair in combinations(tied, 2) if not _one_table(*pair))
    for fact in tied:
        yield from (Operands((other, fact), True) for other in others)
        for other in rest:
            if not _one_table(fact, other):
                yield Operands((fact, other), bool(other.words & words - top))
    for dimension in dict.fromkeys(fact.figure.dimension for fact in best[0]):
        alike = tuple(f for f in best[0] if f.figure.dimension == dimension and f.figure.kind == "amount")
        yield Operands(alike, True)
    for fact in rest:
        yield from (Operands((other, fact), False) for other in others)


def _one_table(a: NumberFact, b: NumberFact) -> bool:
    """Two cells of a table pair only along its rows and columns."""
    first, second = a.statement, b.statement
    if not (first and second and a.cell and b.cell) or first is second:
        return False
    return (first.segment.source, a.cell.table) == (second.segment.source, b.cell.table)
