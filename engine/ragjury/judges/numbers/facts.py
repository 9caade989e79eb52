"""Reads the evidence's figures, each with the scale, unit and period that its table or sentence gives."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import regex

from ragjury.evidence.statements import Cell, Statement
from ragjury.judges.numbers.dates import months_named
from ragjury.judges.numbers.figures import Figure, figures
from ragjury.judges.numbers.numerals import quantities
from ragjury.judges.numbers.vocabulary import CURRENCIES, PERCENT, Unit, plain, vocabulary_of
from ragjury.judges.stems import UNSPACED, stems

_WORD_START = regex.compile(rf"[{UNSPACED}]|(?<!\p{{L}})\p{{L}}")
_CURRENCY = regex.compile(rf"\p{{Sc}}|(?<![A-Z])(?:{'|'.join(CURRENCIES)})(?![A-Z])|(?<![美欧日港])元")
_SHORT_SCALE = regex.compile(r"(?:\p{Sc}|\b[A-Z]{3}) ?(?i:([kmb])m?)\b|(?<![\d,.])(000)(?!\d)")
_SHORT_SCALES = {"k": 1e3, "m": 1e6, "b": 1e9, "000": 1e3}
_LABEL_UNIT = regex.compile(r"[(（\[]([^()（）\[\]]+)[)）\]]|[ _](\p{L}{2,})$")
_PER_ITEM = re.compile(r"\bper\b|/|\b[ED]PS\b|\b(?:pro|je|par|por) |每", re.IGNORECASE)
_PER = re.compile(r" ?/ ?| (?:an?|per|each|every|pro|im|par|al|por) |每")
_EARLIER = re.compile(r"\b(?:from|von|compared (?:to|with)|versus|vs\.?) $|[从由]$", re.IGNORECASE)
_QUOTED = 140
# A cell with more words than this is read as a sentence.
_LONGEST_VALUE = 7


@dataclass(frozen=True, slots=True)
class Fact:
    """A figure of a statement, or of the query if there is no statement.

    `implied` is the scale that a heading or label adds, and that `figure` includes. `operand` is false
    in the labels of a cell. A `period` sorts by time; `earlier` marks the 400 of "up from 400".
    """

    figure: Figure
    text: str
    statement: Statement | None
    cell: Cell | None = None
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


def quotes(facts: Sequence[Fact]) -> tuple[str, list[str]]:
    """Return how a step opens and how it names each fact. A sentence that holds them all is quoted once."""
    text = facts[0].text
    if any(fact.text != text for fact in facts):
        return "", [fact.quote for fact in facts]
    words = excerpt(text, min(f.figure.span[0] for f in facts), max(f.figure.span[1] for f in facts))
    return f'In "{words.rstrip(".。")}": ', [signed(fact) for fact in facts]


def signed(fact: Fact) -> str:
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


def read_facts(statements: Sequence[Statement]) -> list[Fact]:
    """Return the facts of the statements and their headings. 1950 among amounts in a column is no year."""
    facts = [fact for statement in statements for fact in _facts_of(statement)]
    counted = {_column(f) for f in facts if f.cell and f.operand and f.figure.kind == "amount"}
    for i, fact in enumerate(facts):
        if fact.figure.kind == "year" and fact.operand and _column(fact) in counted:
            facts[i] = replace(fact, figure=replace(fact.figure, kind="amount"))
    for heading, statement in {s.heading: s for s in reversed(statements) if s.heading}.items():
        facts += [Fact(figure, heading, statement, operand=False) for figure in figures(heading)]
    return facts


def _column(fact: Fact) -> tuple[str, int, str] | None:
    if not fact.statement or not fact.cell:
        return None
    return fact.statement.segment.source, fact.cell.table, fact.cell.column


@lru_cache(maxsize=16_384)
def _facts_of(statement: Statement) -> tuple[Fact, ...]:
    text, cell = statement.text, statement.cell
    if not cell or (text == cell.value and " " in text) or len(stems(cell.value)) > _LONGEST_VALUE:
        return prose_facts(text, statement)
    start = text.rfind(cell.value)
    period = _period(cell.column) or _period(cell.row)
    scale, unit = 1.0, None
    for label in (statement.heading, cell.row, cell.column):
        label_scale, label_unit = stated_measure(label)
        if label_unit and label_unit != unit and len(label_unit.dimension) > 1:
            scale = 1
        scale, unit = label_scale if label_scale > 1 else scale, label_unit or unit
    found = []
    for figure in figures(text):
        if figure.span[1] <= start:
            found.append(Fact(figure, text, statement, cell, operand=False))
            continue
        implied = 1.0
        if len(figure.values) == 2 and _reads_otherwise(statement, figure):
            grain = figure.scale if figure.grain < figure.scale else figure.scale / 1000
            figure = replace(figure, values=figure.values[::-1], grain=grain)
        alone = len(figures(cell.value)) == 1
        if alone and (figure.kind == "amount" or (figure.kind == "year" and (scale > 1 or period))):
            if figure.scale == 1 and (not figure.unit or figure.money):
                implied = scale
            figure = replace(
                figure,
                kind="amount",
                values=tuple(value * implied for value in figure.values),
                scale=figure.scale * implied,
                grain=figure.grain * implied,
                unit=figure.unit or unit,
                sign=-1 if cell.value.lstrip("$€£ ").startswith("(") else figure.sign,
            )
        found.append(Fact(figure, text, statement, cell, implied=implied, period=period))
    return tuple(found)


def _reads_otherwise(statement: Statement, figure: Figure) -> bool:
    """A cell is too short to show whether its 1.500 is German. The heading may."""
    ambiguous = re.fullmatch(r"\d+[.,]\d{3}", statement.text[slice(*figure.numeral)])
    in_heading, in_cell = (vocabulary_of(text).decimal_comma for text in (statement.heading, statement.text))
    return bool(ambiguous) and in_heading and not in_cell


def prose_facts(text: str, statement: Statement | None = None) -> tuple[Fact, ...]:
    """Amounts of one unit take the sentence's years in order, if there are as many of each."""
    found = figures(text)
    years = [(int(f.value),) for f in found if f.kind == "year"]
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
        Fact(
            figure,
            text,
            statement,
            period=periods.get(figure.span, ()),
            earlier=bool(_EARLIER.search(text[max(0, figure.phrase[0] - 16) : figure.phrase[0]])),
        )
        for figure in found
    )


@lru_cache(maxsize=4096)
def stated_measure(label: str) -> tuple[float, Unit | None]:
    """Return the scale and unit that a text states apart from any number: "(USD millions)", "size_gb"."""
    lower, words = plain(label), vocabulary_of(label)
    counted = [(n.start, n.end) for n in quantities(label) if not n.spelled or n.scale > 1]
    scale = 1.0
    for word in _WORD_START.finditer(lower):
        named = words.scales.at(lower, word.start())
        if named and named[0] >= 1000 and not any(a <= word.start() < b for a, b in counted):
            unit = words.units.at(lower, word.start())
            scale = 1 if unit and unit[1] > named[1] else named[0]
            unit = words.units.at(lower, len(lower) - len(lower[named[1] :].lstrip(". ")))
            if scale > 1 and unit and len(unit[0].dimension) == 1:
                return scale, unit[0]
            break
    if short := _SHORT_SCALE.search(label):
        scale = _SHORT_SCALES[(short[1] or short[2]).lower()]
    money = _CURRENCY.search(label)
    if money and (short or not label[money.end() :][:1].isdigit()):
        return scale, Unit("¥" if money[0] == "元" else CURRENCIES.get(money[0], money[0]))
    if re.search(r"(?<![\d ])%|(?<!\d) %", label):
        return 1, PERCENT
    for match in _LABEL_UNIT.finditer(lower):
        name = (match[1] or match[2]).removeprefix("in ")
        if (unit := words.units.at(name, 0)) and unit[1] == len(name):
            return scale, unit[0]
    return scale, None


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
