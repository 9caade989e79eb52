"""A language's phrasings and vocabulary, read from the data files, and its way to write numbers."""

import re
import tomllib
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from judge_training.generated.template import fill

_DATA = Path(__file__).parent / "data"


@cache
def read(name: str) -> dict[str, Any]:
    """The tables of `NAME.toml` and of every `NAME-*.toml`."""
    tables: dict[str, Any] = {}
    for path in [_DATA / f"{name}.toml", *sorted(_DATA.glob(f"{name}-*.toml"))]:
        _merge(tables, tomllib.loads(path.read_text(encoding="utf-8")))
    return tables


def _merge(tables: dict[str, Any], more: dict[str, Any]) -> None:
    for key, value in more.items():
        if key not in tables:
            tables[key] = value
        elif isinstance(value, dict):
            _merge(tables[key], value)
        else:
            raise ValueError(f"Two data files of one language define {key!r}.")


def codes() -> list[str]:
    return sorted(path.stem for path in _DATA.glob("??.toml"))


@dataclass(frozen=True)
class Language:
    """English has every domain and frame. Another language has some of them, under the same keys."""

    code: str

    def __getitem__(self, key: str) -> Any:
        return read(self.code)[key]

    def say(self, rng: Random, phrase: str, **slots: object) -> str:
        return fill(rng, rng.choice(self["phrases"][phrase]), **slots)

    def number(self, value: Decimal, grouped: bool = True) -> str:
        group, point = self["separators"]
        return f"{value.normalize():,f}".translate({ord(","): group if grouped else "", ord("."): point})

    def heading(self, label: str) -> str:
        """A label as a table has it: without its article, and with a capital."""
        label = re.sub(f"^(?:{read(self.code).get('articles', '')})", "", label)
        return label[0].upper() + label[1:]


ENGLISH = Language("en")


@dataclass(frozen=True)
class Voices:
    """The language of the evidence, and that of the claims."""

    source: Language
    answer: Language

    def names(self, rng: Random, pool: str, count: int) -> list[str]:
        """Up to `count` different names. Across languages they come from the pools that all share."""
        own = read(self.source.code).get("names", {}) if self.source == self.answer else {}
        patterns = (own.get(pool) or read("names")[pool]).split(";")
        drawn: dict[str, None] = {}
        for _ in range(count * 3 + 20):
            drawn[self._name(rng, rng.choice(patterns).strip())] = None
            if len(drawn) == count:
                break
        return list(drawn)

    def _name(self, rng: Random, pattern: str) -> str:
        pattern = re.sub(r"#", lambda _: str(rng.randint(1, 9)), pattern)
        return fill(rng, re.sub(r"@(\w+)", lambda match: self.names(rng, match[1], 1)[0], pattern))
