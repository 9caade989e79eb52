"""Made-up facts about a few things of one domain, in no language and no layout yet."""

from dataclasses import dataclass
from datetime import date, time, timedelta
from decimal import Decimal
from random import Random

from judge_training.generated.language import ENGLISH, Language, Voices
from judge_training.generated.template import fill

Value = Decimal | bool | str | date | time | tuple[time, time] | None
Cell = tuple[str, str]
"""The name of a row and the key of a field."""

_CURRENCIES = [("$", "USD"), ("$", "USD"), ("€", "EUR"), ("€", "EUR"), ("£", "GBP")]


@dataclass(frozen=True)
class Field:
    """`kind` is number, flag, year, date, time, hours or a pool of names. `unit` ¤ is money, ¤¤ a lot."""

    key: str
    kind: str
    low: Decimal = Decimal(0)
    high: Decimal = Decimal(0)
    unit: str = ""

    @classmethod
    def parse(cls, key: str, spec: str) -> "Field":
        first, *rest = spec.split()
        if not rest:
            return cls(key, first)
        return cls(key, "number", Decimal(first), Decimal(rest[0]), " ".join(rest[1:]))


@dataclass(frozen=True)
class Sheet:
    """`spare` fields and the `absent` row belong to the domain, and are not in the evidence."""

    domain: str
    voices: Voices
    rows: list[str]
    absent: str
    fields: list[Field]
    spare: list[Field]
    values: dict[Cell, Value]
    currency: tuple[str, str]
    scale: int
    owner: str

    @property
    def is_series(self) -> bool:
        """Whether the rows are periods of time, the earliest first."""
        return bool(ENGLISH["domains"][self.domain]["rows"] == "period")

    def entry(self, language: Language, field: Field) -> list[str]:
        """The field's label, and then the sentences that state it."""
        entry: list[str] = language["domains"][self.domain]["fields"][field.key]
        return entry[1:] if language == ENGLISH else entry

    def label(self, rng: Random, language: Language, field: Field) -> str:
        return rng.choice(self.entry(language, field)[0].split("|"))

    def subject(self, rng: Random, language: Language, row: str) -> str:
        return fill(rng, language["domains"][self.domain].get("subject", "{n}"), n=row)

    def known(self, field: Field) -> list[str]:
        return [row for row in self.rows if self.values[row, field.key] is not None]


def draw_sheet(rng: Random, voices: Voices, rows: int, gaps: float = 0, series: bool | None = None) -> Sheet:
    """A sheet of up to `rows` rows, in which a share of `gaps` of the cells have no value."""
    shared = [key for key in voices.source["domains"] if key in voices.answer["domains"]]
    series = rng.random() < 0.22 if series is None else series
    domain = rng.choice([key for key in shared if (ENGLISH["domains"][key]["rows"] == "period") == series])
    specs = ENGLISH["domains"][domain]
    keys = [
        key
        for key in specs["fields"]
        if all(key in language["domains"][domain]["fields"] for language in (voices.source, voices.answer))
    ]
    fields = [Field.parse(key, specs["fields"][key][0]) for key in rng.sample(keys, len(keys))]
    width = rng.randint(
        min(2 if rows > 1 else 4, len(fields) - 1), min(len(fields) - 1, 5 if rows > 8 else 14)
    )
    names = _periods(rng, min(rows, 5) + 1) if series else voices.names(rng, specs["rows"], rows + 1)
    absent = names.pop(rng.choice([0, -1]))
    scale = rng.choice([10**3, 10**6, 10**6])
    values: dict[Cell, Value] = {}
    for field in fields[:width]:
        centre = draw_value(rng, voices, field, scale)
        for name in names:
            value = draw_value(rng, voices, field, scale)
            if series and isinstance(centre, Decimal):
                value = _near(rng, centre, field, scale)
            values[name, field.key] = None if rng.random() < gaps else value
    owner = voices.names(rng, "company", 1)[0]
    currency = rng.choice(_CURRENCIES)
    return Sheet(
        domain, voices, names, absent, fields[:width], fields[width:], values, currency, scale, owner
    )


def draw_value(rng: Random, voices: Voices, field: Field, scale: int) -> Value:
    match field.kind:
        case "number":
            step = _step(field)
            count = rng.randint(int(field.low / step), int(field.high / step))
            if count > 100 and rng.random() < 0.5:
                count = round(count, 2 - len(str(count)))
            return count * step * (scale if field.unit == "¤¤" else 1)
        case "flag":
            return rng.random() < 0.5
        case "year":
            return str(rng.randint(1975, 2025))
        case "date":
            return date(2022, 1, 1) + timedelta(days=rng.randrange(1600))
        case "time":
            return time(rng.randint(6, 22), rng.choice([0, 0, 15, 30, 45]))
        case "hours":
            return time(rng.randint(6, 11), rng.choice([0, 0, 30])), time(rng.randint(14, 23))
    return voices.names(rng, field.kind, 1)[0]


def _step(field: Field) -> Decimal:
    """Values have as many decimals as the lower bound is written with."""
    return Decimal(10) ** int(field.low.as_tuple().exponent)


def _near(rng: Random, centre: Decimal, field: Field, scale: int) -> Decimal:
    step = _step(field) * (scale if field.unit == "¤¤" else 1)
    value = max(1, round(float(centre / step) * rng.uniform(0.65, 1.35))) * step
    return min(value, field.high) if field.unit == "%" else value


def _periods(rng: Random, count: int) -> list[str]:
    year = rng.randint(2008, 2021)
    if rng.random() < 0.25:
        return [f"Q{index % 4 + 1} {year + index // 4}" for index in range(count)]
    prefix = rng.choice(["", "", "", "", "FY"])
    return [f"{prefix}{year + index}" for index in range(count)]
