"""Claims that read a cell of a sheet, each beside a way to misread it."""

from dataclasses import replace
from decimal import Decimal
from random import Random

from judge_training.generated.claim import Claim, Pair, pair
from judge_training.generated.language import ENGLISH
from judge_training.generated.layouts import Page
from judge_training.generated.sentences import Wording
from judge_training.generated.sheet import Field, Sheet, Value, draw_value
from judge_training.generated.spelling import SMALLER_UNITS
from judge_training.generated.template import capitalise

FORMS = {"plain": 14, "hedged": 2, "question": 2, "fields": 2}


def cell_pair(rng: Random, sheet: Sheet, page: Page, forms: dict[str, int] = FORMS) -> Pair | None:
    """A true and a false claim in one wording, or None if the cell that was drawn allows none."""
    field = rng.choice(sheet.fields)
    if not sheet.known(field):
        return None
    row = rng.choice(sheet.known(field))
    wording = Wording(sheet, sheet.voices.answer, rng.random(), rng.choices([*forms], [*forms.values()])[0])
    misread = rng.choices([_wrong_value, _wrong_scale, _two_cells, _not_given], [10, 3, 4, 4])[0]
    return misread(rng, wording, page, row, field)


def _wrong_value(rng: Random, wording: Wording, page: Page, row: str, field: Field) -> Pair | None:
    true = wording.sheet.values[row, field.key]
    false = _other_value(rng, wording.sheet, row, field)
    return pair(
        wording.state(row, field, true), wording.state(row, field, false), page.bearing[row, field.key]
    )


def _wrong_scale(rng: Random, wording: Wording, page: Page, row: str, field: Field) -> Pair | None:
    value = wording.sheet.values[row, field.key]
    if not isinstance(value, Decimal):
        return None
    if field.unit == "¤¤":
        true, false = value, rng.choice([value * 1000, value / 1000, value / wording.sheet.scale])
    elif field.unit in SMALLER_UNITS:
        unit, factor = SMALLER_UNITS[field.unit]
        field, true = replace(field, unit=unit), value * factor
        false = rng.choice([value, true * 10, true + factor, true + factor * 2])
    else:
        return None
    return pair(
        wording.state(row, field, true), wording.state(row, field, false), page.bearing[row, field.key]
    )


def _two_cells(rng: Random, wording: Wording, page: Page, row: str, field: Field) -> Pair | None:
    """Two cells of one row or one column. The false claim has one of them wrong, or swaps them."""
    sheet, language = wording.sheet, wording.language
    other_row, other = rng.choice([(rng.choice(sheet.rows), field), (row, rng.choice(sheet.fields))])
    true = [sheet.values[row, field.key], sheet.values[other_row, other.key]]
    if (other_row, other) == (row, field) or true[1] is None:
        return None
    false = rng.choice(
        [
            [_other_value(rng, sheet, row, field), true[1]],
            [true[0], _other_value(rng, sheet, other_row, other)],
            *([true[::-1]] if other == field else []),
        ]
    )
    first, seed = wording.named(), rng.random()
    follows = other_row == row and language == ENGLISH
    second = Wording(sheet, language, rng.random(), "follow" if follows else "plain")

    def both(values: list[Value]) -> str:
        if wording.form == "fields":
            parts = wording.clause(row, field, values[0]), wording.clause(other_row, other, values[1])
            return "; ".join(dict.fromkeys("; ".join(parts).split("; ") if other_row == row else parts))
        x, y = first.clause(row, field, values[0]), second.clause(other_row, other, values[1])
        return capitalise(language.say(Random(seed), "both", x=x, y=y) + language["stop"])

    return pair(both(true), both(false), page.bearing[row, field.key] + page.bearing[other_row, other.key])


def _not_given(rng: Random, wording: Wording, page: Page, row: str, field: Field) -> Pair | None:
    """The false claim is about an empty cell, or a row or a field that the evidence lacks."""
    sheet = wording.sheet
    value = sheet.values[row, field.key]
    true = Claim(wording.state(row, field, value), True, page.bearing[row, field.key])
    empty = [(name, other) for other in sheet.fields for name in sheet.rows if name not in sheet.known(other)]
    if empty and rng.random() < 0.7:
        name, other = rng.choice(empty)
    else:
        name, other = rng.choice([(sheet.absent, field), (row, rng.choice(sheet.spare))])
    if (other.kind, other.unit) != (field.kind, field.unit) or (other != field and rng.random() < 0.3):
        value = draw_value(rng, sheet.voices, other, sheet.scale)
    return true, Claim(wording.state(name, other, value), False, page.bearing.get((name, other.key), ()))


def _other_value(rng: Random, sheet: Sheet, row: str, field: Field) -> Value:
    """A value that the cell does not have: mostly that of a neighbouring row, or of a like column."""
    true = sheet.values[row, field.key]
    if isinstance(true, bool):
        return not true
    index = sheet.rows.index(row)
    nearby = [sheet.values[name, field.key] for name in sheet.rows[max(0, index - 2) : index + 3]]
    alike = [other for other in sheet.fields if (other.kind, other.unit) == (field.kind, field.unit)]
    choices = [*nearby, *(sheet.values[row, other.key] for other in alike)]
    choices = [value for value in choices if value not in (None, true)]
    if choices and rng.random() < 0.85:
        return rng.choice(choices)
    while (value := draw_value(rng, sheet.voices, field, sheet.scale)) == true:
        pass
    return value
