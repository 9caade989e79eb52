"""What a surrogate knows of a project's systems: their features, query by query."""

import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from ragjury.arena.features import FEATURES, FeatureTable
from ragjury.arena.features.catalog import select as select_features
from ragjury.records import digest
from ragjury.store import Database, answers

LENGTH = "answer_length"
PUBLISHED = "the imported file"
AGAINST_REFERENCE = ("answer_rougeL", "answer_bleu", "answer_overlap_score")

_HASH_LENGTH = 10

# One system's values, by feature and query. What failed or does not apply is absent.
Values = dict[str, dict[str, float]]


@dataclass(frozen=True)
class Measures:
    """The systems in one language, and what measured each feature."""

    makers: Mapping[str, str]
    systems: dict[str, Values] = field(default_factory=dict)


def select(names: str | Iterable[str] | None) -> tuple[str, ...] | None:
    """Beside MIRAGE-Bench's features, a forest may be told the length."""
    if names is None:
        return None
    given = [name.strip() for name in (names.split(",") if isinstance(names, str) else names)]
    others = [name for name in given if name.casefold() != LENGTH]
    if len(others) == len(given):
        return select_features(others)
    return (*(select_features(others) if others else ()), LENGTH)


def gather(database: Database, table: FeatureTable) -> tuple[dict[str, Measures], dict[str, Measures]]:
    """By language, what was measured here, and what the imported files say in columns of the same names.

    A query is known by its text, since ids mean nothing in another project. For a feature that compares
    with the reference, another reference makes another query.
    """
    with database.read() as transaction:
        headings = {(h.system, h.query_id): h for h in answers.headings(transaction)}
        outlined = answers.outlines(transaction)
    makers = ({name: table.makers[name] for name in table.names}, dict.fromkeys(FEATURES, PUBLISHED))
    found: tuple[dict[str, Measures], dict[str, Measures]] = ({}, {})
    for row in table.rows:
        if (heading := headings.get((row.system, row.query_id))) is None:
            continue
        length, reference = outlined[heading.id]
        query = heading.text_id or heading.query_id
        plain, referenced = (digest(query, key)[:_HASH_LENGTH] for key in ("", reference))
        measured = {name: value for name, value in row.values.items() if value is not None}
        for languages, by, values in zip(found, makers, (measured, _published(heading.extras)), strict=True):
            measures = languages.setdefault(row.language, Measures(by | {LENGTH: "characters"}))
            own = measures.systems.setdefault(row.system, {})
            for name, value in (values | {LENGTH: length} if values else {}).items():
                own.setdefault(name, {})[referenced if name in AGAINST_REFERENCE else plain] = value
    return found


def _published(extras: Iterable[tuple[str, str]]) -> dict[str, float]:
    values = {}
    for name, text in extras:
        with suppress(ValueError):
            if name in FEATURES and math.isfinite(value := float(text)) and abs(value) < 1e30:
                values[name] = value
    return values
