"""Reads the evidence's figures, each with the scale, unit and period that its table or sentence gives."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from ragjury.judges.numbers.dates import months_named
from ragjury.judges.numbers.figures import Figure, figures
from ragjury.judges.numbers.measures import stated_measure
from ragjury.judges.numbers.vocabulary import YEAR, plain, vocabulary_of
from ragjury.text.statements import Statement, TableCell
from ragjury.text.stems import stems

_PER_ITEM = re.compile(r"\bper\b|/|\b[ED]PS\b|\b(?:pro|je|par|por) |每", re.IGNORECASE)
_PER = re.compile(r" ?/ ?| (?:an?|per|each|every|pro|im|par|al|por) |每")
_EARLIER = re.compile(r"\b(?:from|von|compared (?:to|with)|versus|vs\.?) $|[从由]$", re.IGNORECASE)
_LABELLED = re.compile(r"([^:=]+[)）\]])\W{0,3} ?[:=：]\W{0,3}?([\d.,\s]+)")
_AMBIGUOUS = re.compile(r"\d+[.,]\d{3}(?![.,]?\d)")
_QUOTED = 140
# A cell with more words than this is read as a sentence.
_LONGEST_VALUE = 7


@dataclass(frozen=True, slots=True)
class NumberFact:
    """A figure of a statement, or of the query if there is no statement.

    `implied` is the scale that a heading or label adds, and that `figure` includes. `operand` is false
    in the labels of a cell. A `period` sorts by time; `earlier` marks the 400 of "up from 400".
    """

    figure: Figure
    text: str
    statement: Statement | None
    cell: TableCell | None = None
    operand: bool = True
    implied: float = 1
    period: tuple[int, ...] = ()
    earlier: bool = False

    @property
    def words(self) -> frozenset[str]:
        return stems(self.text)

    @property
    def clause_words(self) -> frozenset[str]:
        """The words between the figures on either side."""
        start, end = self.figure.span
        spans = [f.span for f in figures(self.text) if f.kind == "amount"]
        opening = max((b for _, b in spans if b <= start), default=0)
        return stems(self.text[opening : min((a for a, _ in spans if a >= end), default=len(self.text))])

    @property
    def quote(self) -> str:
        """The fact in its own words, after the figure unless that is all of a cell."""
        words = excerpt(self.text, *self.figure.span).removesuffix(".").removesuffix("。")
        if self.text == self.figure.written:
            return self.text
        alone = self.cell and len(figures(self.cell.value)) == 1
        return f'"{words}"' if alone else f'{self.figure.written} ("{words}")'

    @property
    def rate(self) -> float:
        """The seconds that an amount is counted per, as in "$30 a month", or 0."""
        per = _PER.match(self.text, self.figure.span[1])
        unit = per and vocabulary_of(self.text).units.at(plain(self.text), per.end())
        return unit[0].factor if unit and unit[0].dimension == "time" else 0

    @property
    def per_item(self) -> bool:
        """A table "in millions" does not count what it gives per share in millions."""
        cell = self.cell
        cents = round(self.implied / self.figure.grain) == 100 and self.figure.values[0] < 100 * self.implied
        return bool(cell and (cents or _PER_ITEM.search(f"{cell.row} {cell.column}")))


def quotes(facts: Sequence[NumberFact]) -> tuple[str, list[str]]:
    """Return how a step opens and how it names each fact. A sentence that holds them all is quoted once."""
    text = facts[0].text
    if any(fact.text != text for fact in facts):
        return "", [fact.quote for fact in facts]
    words = excerpt(text, min(f.figure.span[0] for f in facts), max(f.figure.span[1] for f in facts))
    return f'In "{words.rstrip(".。")}": ', [signed(fact) for fact in facts]


def signed(fact: NumberFact) -> str:
    return ("−" if fact.figure.sign < 0 else "") + fact.figure.written


def excerpt(text: str, start: int, end: int) -> str:
    """Return the text, or of a long one the whole words around a span."""
    if len(text) <= _QUOTED + end - start:
        return text
    first = max(0, min(start - _QUOTED * 2 // 3, len(text) - _QUOTED - (end - start)))
    last = first + _QUOTED + end - start
    opening = max(first, text.find(" ", first, start) + 1) if first else 0
    closing = max(end, text.rfind(" ", end, last)) if last < len(text) and " " in text[end:last] else last
    return ("…" if first else "") + text[opening:closing] + ("…" if last < len(text) else "")


def read_facts(statements: Sequence[Statement]) -> list[NumberFact]:
    """Return the facts of the statements and their headings. 1950 among amounts in a column is no year."""
    facts = [fact for statement in statements for fact in _facts_of(statement)]
    counted = {_column(f) for f in facts if f.cell and f.operand and f.figure.kind == "amount"}
    for i, fact in enumerate(facts):
        if fact.figure.kind == "year" and fact.operand and _column(fact) in counted:
            facts[i] = replace(fact, figure=replace(fact.figure, kind="amount"))
    for heading, statement in {s.heading: s for s in reversed(statements) if s.heading}.items():
        facts += [NumberFact(figure, heading, statement, operand=False) for figure in figures(heading)]
    return facts


def reread(facts: Sequence[NumberFact], claim: str) -> list[NumberFact]:
    """Return the facts in their other reading: 1.500 by the claim's decimal mark, and 1989 as an amount."""
    comma = vocabulary_of(claim).decimal_comma
    found = []
    for fact in facts:
        figure, words = fact.figure, vocabulary_of(fact.text)
        if figure.kind == "year" and fact.operand and (fact.cell or figure.noun):
            figure = replace(figure, kind="amount")
        elif comma and words.unsure and len(figure.values) == 2 and fact.statement:
            done = fact.cell and _reads_otherwise(fact.statement, figure)
            if _AMBIGUOUS.match(fact.text, figure.numeral[0]) and not done:
                figure = _second_reading(figure)
        found.append(fact if figure is fact.figure else replace(fact, figure=figure))
    return found


def _second_reading(figure: Figure) -> Figure:
    grain = figure.scale if figure.grain < figure.scale else figure.scale / 1000
    return replace(figure, values=figure.values[::-1], grain=grain)


def _column(fact: NumberFact) -> tuple[str, int, str] | None:
    if not fact.statement or not fact.cell:
        return None
    return fact.statement.segment.source, fact.cell.table, fact.cell.column


@lru_cache(maxsize=16_384)
def _facts_of(statement: Statement) -> tuple[NumberFact, ...]:
    text, cell = statement.text, statement.cell
    if cell and not (text == cell.value and " " in text) and len(stems(cell.value)) <= _LONGEST_VALUE:
        row, column, value = cell.row, cell.column, cell.value
    elif not cell and (line := _LABELLED.fullmatch(text)):  # Weight (kg) = 5.6
        row, column, value = "", line[1], line[2]
    else:
        return prose_facts(text, statement)
    start = text.rfind(value)
    period = _period(column) or _period(row)
    scale, unit = 1.0, None
    for label in (statement.heading, row, column):
        label_scale, label_unit = stated_measure(label)
        if label_unit and label_unit != unit and len(label_unit.dimension) > 1:
            scale = 1
        scale, unit = label_scale if label_scale > 1 else scale, label_unit or unit
    counted = scale > 1 or period or any(stated_measure(s)[1] not in (None, YEAR) for s in (row, column))
    found = []
    for figure in figures(text):
        if figure.span[1] <= start:
            found.append(NumberFact(figure, text, statement, cell, operand=False))
            continue
        implied = 1.0
        if len(figure.values) == 2 and _reads_otherwise(statement, figure):
            figure = _second_reading(figure)
        alone = len(figures(value)) == 1
        if alone and (figure.kind == "amount" or (figure.kind == "year" and counted)):
            if figure.scale == 1 and (not figure.unit or figure.money):
                implied = scale
            figure = replace(
                figure,
                kind="amount",
                values=tuple(reading * implied for reading in figure.values),
                scale=figure.scale * implied,
                grain=figure.grain * implied,
                unit=figure.unit or unit,
                sign=-1 if value.lstrip("$€£ ").startswith("(") else figure.sign,
            )
        found.append(NumberFact(figure, text, statement, cell, implied=implied, period=period))
    return tuple(found)


def _reads_otherwise(statement: Statement, figure: Figure) -> bool:
    """A cell is too short to show whether its 1.500 is German. The heading may."""
    ambiguous = _AMBIGUOUS.match(statement.text, figure.numeral[0])
    in_heading, in_cell = (vocabulary_of(text).decimal_comma for text in (statement.heading, statement.text))
    return bool(ambiguous) and in_heading and not in_cell


def periods_named(text: str) -> list[tuple[int, ...]]:
    """Return a sentence's years in order, each with the last month of its quarter if all have one."""
    years = [int(figure.value) for figure in figures(text) if figure.kind == "year"]
    months = [3 * int(figure.value) for figure in figures(text) if figure.kind == "quarter"]
    return list(zip(years, months, strict=True)) if len(years) == len(months) else [(y,) for y in years]


def prose_facts(text: str, statement: Statement | None = None) -> tuple[NumberFact, ...]:
    """Amounts of one unit take the sentence's years in order, if there are as many of each."""
    found = figures(text)
    years = periods_named(text)
    alike: dict[str, list[Figure]] = {}
    for figure in found:
        if figure.kind == "amount" and (figure.unit or not figure.spelled):
            alike.setdefault(figure.dimension, []).append(figure)
    periods = {
        figure.span: year
        for amounts in alike.values()
        if len(amounts) == len(years)
        for figure, year in zip(amounts, years, strict=True)
    }
    return tuple(
        NumberFact(
            figure,
            text,
            statement,
            period=periods.get(figure.span, ()),
            earlier=bool(_EARLIER.search(text[max(0, figure.phrase[0] - 16) : figure.phrase[0]])),
        )
        for figure in found
    )


@lru_cache(maxsize=4096)
def _period(label: str) -> tuple[int, ...]:
    """Return the year, month and day of a label, as far as it has them. A quarter is its last month."""
    year = month = day = 0
    for figure in figures(label):
        if figure.days:
            year, month, day = figure.days[0]
        elif figure.kind == "year":
            year = int(figure.value)
        elif figure.kind == "quarter":
            month = 3 * int(figure.value)
    if not month and len(label.split()) == 1:
        month = min(months_named(label), default=0)
    return (year, month, day) if year or month else ()
