"""The time between two dates, years or times of day, and the point that lies a given time after one."""

from calendar import monthrange
from collections.abc import Iterator
from datetime import date, timedelta

from ragjury.judges.numbers.calculation_results import Result
from ragjury.judges.numbers.evidence_figures import NumberFact
from ragjury.judges.numbers.figures import Figure
from ragjury.judges.numbers.vocabulary import DAY, YEAR

_BETWEEN = "From {0} to {1} is {result}."


def time_results(wanted: Figure, a: NumberFact, b: NumberFact) -> Iterator[Result]:
    if wanted.kind != "amount":
        yield from _later(wanted, a, b)
        yield from _later(wanted, b, a)
    elif wanted.dimension == "time" or not (wanted.unit or wanted.small or wanted.noun):
        yield from _between(wanted, a, b)


def _between(wanted: Figure, a: NumberFact, b: NumberFact) -> Iterator[Result]:
    unit = wanted.unit or YEAR
    if a.figure.kind == b.figure.kind == "clock":
        if wanted.unit and unit.factor < DAY and a.text == b.text:
            minutes = (b.figure.value - a.figure.value) % 1440
            yield Result(minutes * 60 / unit.factor, _BETWEEN, "{1} − {0}", (a, b))
        return
    first, second = _date(a.figure, b.figure), _date(b.figure, a.figure)
    if not first or not second or first == second:
        return
    if second < first:
        a, b, first, second = b, a, second, first
    days = all(fact.figure.days and fact.figure.days[0].day for fact in (a, b))
    months = all(fact.figure.days for fact in (a, b))
    gap = 12 * (second.year - first.year) + second.month - first.month + (second.day - first.day) / 31
    if unit.factor >= YEAR.factor:
        value = (gap // 12 if months else second.year - first.year) * YEAR.factor / unit.factor
    elif unit.factor > 7 * DAY and months:
        value = gap
    elif days:
        value = (second - first).days * DAY / unit.factor
    else:
        return
    yield Result(value, _BETWEEN, "{1} − {0}", (a, b), unit_name="years")
    if unit.factor == DAY:
        yield Result(value + 1, "From {0} to {1} is {result}, counting both.", "{1} − {0} + 1", (a, b))


def _later(wanted: Figure, point: NumberFact, length: NumberFact) -> Iterator[Result]:
    """A result that is a date has the claim's value if it is the claim's date, since dates have no number."""
    start, time = point.figure, length.figure
    if time.dimension != "time" or not time.unit or not 0 < time.base < 1000 * YEAR.factor:
        return
    for sign, text, formula in ((1, "after", "{0} + {1}"), (-1, "before", "{0} − {1}")):
        value = -1.0
        if wanted.kind == start.kind == "clock":
            value = (start.value + sign * time.base / 60) % 1440
        elif wanted.kind == "year" and time.unit.factor >= YEAR.factor and (day := _date(start, start)):
            value = day.year + sign * time.base / YEAR.factor
        elif wanted.days and start.days and time.unit.factor >= DAY and (day := _date(start, wanted)):
            moved = 1001 < day.year < 8999 and _moved(day, sign * time.base, time.unit.factor > 7 * DAY)
            if moved == _date(wanted, start):
                value = wanted.value
        else:
            return
        yield Result(value, f"{{1}} {text} {{0}} is {{result}}.", formula, (point, length))


def _moved(day: date, seconds: float, in_months: bool) -> date:
    if not in_months:
        return day + timedelta(days=round(seconds / DAY))
    year, month = divmod(12 * day.year + day.month - 1 + round(12 * seconds / YEAR.factor), 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def _date(figure: Figure, other: Figure) -> date | None:
    """A date without a year is taken to be in the other's."""
    if figure.kind == "year":
        return date(int(figure.value), 1, 1) if 0 < figure.value < 9999 else None
    if not figure.days or (not figure.days[0].year and not other.days):
        return None
    year, month, day = figure.days[0]
    try:
        return date(year or other.days[0].year or 2001, month, day or 1)
    except ValueError:
        return None
