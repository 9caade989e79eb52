"""Claims that follow from two or more cells by one step of arithmetic, each beside a wrong step."""

from decimal import ROUND_HALF_UP, Decimal
from random import Random

from judge_training.generated.claim import Pair, pair
from judge_training.generated.layouts import Page
from judge_training.generated.sheet import Sheet
from judge_training.generated.spelling import spell
from judge_training.generated.template import capitalise, side

_SERIES_STEPS = ["trend", "change", "change", "growth", "growth", "from_to", "series_sum", "peak", "formula"]
_ROW_STEPS = ["compare", "compare", "difference", "difference", "sum", "ratio", "extreme", "bound", "mean"]
_WITHOUT_RESULT = {"trend", "from_to", "peak", "compare", "extreme", "bound"}
_WITHOUT_DIRECTION = {"series_sum", "sum", "ratio", "mean", "formula"}


def step_pair(rng: Random, sheet: Sheet, page: Page) -> Pair | None:
    """A right and a wrong step in one wording, or None if the cells that were drawn allow none.

    In a phrasing, row `e` has the value `x` and row `f` the value `y`, and `f` is the earlier period. The
    first side of a choice of meaning says "more".
    """
    language = sheet.voices.answer
    field = rng.choice(sheet.fields)
    column = {row: value for row in sheet.rows if isinstance(value := sheet.values[row, field.key], Decimal)}
    step = rng.choice(_SERIES_STEPS if sheet.is_series else _ROW_STEPS)
    if len(column) < 2 or step not in language["phrases"]:
        return None
    if field.unit == "%" and step not in _WITHOUT_RESULT:
        return None
    other, row = rng.sample([*column], 2)
    if sheet.is_series:
        other, row = sorted([other, row], key=sheet.rows.index)
    x, y = column[row], column[other]
    if x == y or not x * y:
        return None
    seed = rng.random()

    def say(less: bool, result: Decimal = x, name: str = row) -> str:
        style = Random(seed)

        def amount(value: Decimal) -> str:
            return spell(Random(seed), language, sheet, field, value)

        text = language.say(
            style,
            step,
            a=sheet.label(style, language, field),
            e=sheet.subject(Random(seed), language, name),
            f=sheet.subject(Random(seed), language, other),
            o=sheet.owner,
            x=amount(x),
            y=amount(y),
            high=amount(max(x, y)),
            low=amount(min(x, y)),
            v=amount(result),
            r=language.number(result),
        )
        return capitalise(side(text, less) + language["stop"])

    bearing = page.bearing[row, field.key] + page.bearing[other, field.key]
    if step in ("extreme", "peak"):
        least = rng.random() < 0.5
        ranked = sorted(column, key=column.__getitem__, reverse=not least)
        if len(column) < len(sheet.rows) or column[ranked[0]] == column[ranked[1]]:
            return None
        wrong = rng.choice([ranked[1], ranked[-1]])
        bearing = page.bearing[ranked[0], field.key] + page.bearing[wrong, field.key]
        return pair(say(least, name=ranked[0]), say(least, name=wrong), bearing)
    if step == "bound":
        bound = round(y, 1 - y.adjusted())
        if bound == x:
            return None
        return pair(say(x < bound, bound), say(x > bound, bound), page.bearing[row, field.key])
    result = _result(step, x, y)
    if step in _WITHOUT_RESULT or (step not in _WITHOUT_DIRECTION and rng.random() < 0.4):
        return pair(say(x < y, result), say(x > y, result), bearing) if result else None
    mistakes = [_result(step, x, z) for name, z in column.items() if name not in (row, other) and z]
    mistakes.append(round(result * Decimal(rng.choice(["0.6", "0.8", "1.25", "1.5"])), 1 - result.adjusted()))
    if step == "growth":
        mistakes.append(_result(step, y, x))
    elif step == "ratio":
        mistakes.append(_result(step, y, x) + 1)
    else:
        mistakes += [x + y, abs(x - y), x]
    mistakes = [wrong for wrong in mistakes if wrong and abs(wrong - result) > result * Decimal("0.12")]
    if not result or not mistakes or (step == "ratio" and x < y * Decimal("1.2")):
        return None
    return pair(say(x < y, result), say(x < y, rng.choice(mistakes)), bearing)


def _result(step: str, x: Decimal, y: Decimal) -> Decimal:
    match step:
        case "sum" | "series_sum":
            return x + y
        case "mean":
            return (x + y) / 2
        case "ratio":
            return (x / y).quantize(Decimal("0.1"), ROUND_HALF_UP)
        case "growth":
            return (abs(x - y) / y * 100).quantize(Decimal("0.1"), ROUND_HALF_UP)
    return abs(x - y)
