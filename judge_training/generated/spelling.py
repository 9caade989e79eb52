"""The ways to write a value: in a cell, in a sentence, and in another scale or unit."""

from datetime import date, time
from decimal import Decimal
from random import Random

from judge_training.generated.language import ENGLISH, Language
from judge_training.generated.sheet import Field, Sheet, Value

SMALLER_UNITS = {
    "kg": ("g", 1000),
    "km": ("m", 1000),
    "m": ("cm", 100),
    "cm": ("mm", 10),
    "l": ("ml", 1000),
    "g": ("mg", 1000),
    "kW": ("W", 1000),
    "hours": ("minutes", 60),
    "minutes": ("seconds", 60),
    "weeks": ("days", 7),
    "years": ("months", 12),
}


def spell(rng: Random, language: Language, sheet: Sheet, field: Field, value: Value) -> str:
    """The value as a sentence has it. The same state of `rng` gives the same style for any value."""
    match value:
        case Decimal():
            return _amount(rng, language, sheet, field.unit, value)
        case bool():
            return str(language["yes_no"][not value])
        case date():
            month = language["months"].split()[value.month - 1]
            return language.say(rng, "date", d=value.day, month=month, y=value.year)
        case time():
            return _clock(value, language == ENGLISH and rng.random() < 0.6)
        case (start, end):
            twelve = language == ENGLISH and rng.random() < 0.7
            return language.say(rng, "span", x=_clock(start, twelve), y=_clock(end, twelve))
    return str(value)


def bare(language: Language, sheet: Sheet, field: Field, value: Value, grouped: bool) -> str:
    """The value as a cell has it, under a heading that gives the unit."""
    match value:
        case Decimal():
            return language.number(value / sheet.scale if field.unit == "¤¤" else value, grouped)
        case bool():
            return str(language["yes_no"][not value])
        case time():
            return _clock(value, twelve=False)
        case (start, end):
            return f"{_clock(start, twelve=False)}-{_clock(end, twelve=False)}"
    return str(value)


def unit_name(language: Language, sheet: Sheet, field: Field) -> str:
    if field.unit == "¤¤":
        return str(language["in_scale"][sheet.scale == 10**6].format(sheet.currency[1]))
    return sheet.currency[1] if field.unit == "¤" else str(language["units"].get(field.unit, field.unit))


def _amount(rng: Random, language: Language, sheet: Sheet, unit: str, value: Decimal) -> str:
    style, share = Random(rng.random()), rng.random()
    number = language.number(value, grouped=share < 0.85)
    if unit == "¤¤":
        fitting = [scale for scale in language["scales"] if 1 <= value / scale[0] < 10_000]
        if fitting and share > 0.1:
            size, pattern = fitting[int(share * 997) % len(fitting)]
            number = pattern.format(language.number(value / size))
    if unit.startswith("¤"):
        if unit == "¤" and value % 1:
            number = language.number(value // 1) + language["separators"][1] + f"{value % 1:.2f}"[2:]
        phrase = "money" if unit == "¤" or "big_money" not in language["phrases"] else "big_money"
        return language.say(style, phrase, n=number, sign=sheet.currency[0], code=sheet.currency[1])
    if unit == "%":
        return language.say(style, "percent", n=number)
    name = language["units"].get(unit, unit)
    if language == ENGLISH and value in range(2, 21) and share < 0.2 and (name.endswith("s") or not name):
        number = ENGLISH["number_words"].split()[int(value)]
    if language == ENGLISH and value == 1 and len(name) > 3:
        name = name.removesuffix("s")
    return f"{number}{language['space']}{name}".strip()


def _clock(value: time, twelve: bool) -> str:
    if not twelve:
        return f"{value.hour}:{value.minute:02}"
    minutes = f":{value.minute:02}" if value.minute else ""
    return f"{(value.hour - 1) % 12 + 1}{minutes} {'AM' if value.hour < 12 else 'PM'}"
