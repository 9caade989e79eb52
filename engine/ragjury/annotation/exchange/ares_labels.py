"""Finds the checks that the label columns of ARES's tables are about."""

from collections import Counter
from collections.abc import Sequence

from ragjury.formats.answers.ares import Rated
from ragjury.formats.labels.label_rows import LabelEntry, LabelRow
from ragjury.metrics import METRICS, parts_of
from ragjury.records import CRITERIA, Criterion, InputError
from ragjury.records.remedies import Remedy
from ragjury.scoring.term_builder import build_terms
from ragjury.store import Database, answers, term_plans

Key = tuple[str, ...]
# For each system, the query id and the check of each key. The check is None where code decides.
Places = dict[str, dict[Key, tuple[str, str | None]]]


def label_entries(
    database: Database, rows: Sequence[Rated], system: str | None, annotator: str, notes: list[str]
) -> list[LabelEntry]:
    """Rows are matched by their query, passage and answer, white space aside."""
    if not rows:
        return []
    places = _places(database, rows)
    system = system or ("" if all(row.system for row in rows) else _likeliest(places, rows))
    found: list[tuple[Rated, LabelRow]] = []
    unmatched, decided = [], 0
    for row in rows:
        name = row.system or system
        for criterion, label in row.labels.items():
            query_id, check_id = places.get(name, {}).get(_key(row, criterion), (None, None))
            if check_id:
                cells = {"check_id": check_id, "system": name, "query_id": query_id, "metric": criterion}
                found.append((row, LabelRow.model_validate(cells | {"label": label})))
            elif query_id is None:
                unmatched.append(row)
            else:
                decided += 1
    if unmatched:
        first = unmatched[0].entry.error("no answer in the project has this query, document and answer")
        if not found:
            raise InputError(f"{first}, nor those of any other row. Import the file {Remedy.IMPORT_ANSWERS}.")
        notes.append(f"Labels that fit no answer were left out: {len(unmatched)}, first {first}.")
    if decided:
        notes.append(
            f"Labels on refusals, empty answers and empty documents were left out: {decided}. Those are "
            "scored by rule."
        )
    _sign([label for _, label in found], annotator, notes)
    return [LabelEntry(row.entry, label, signed=True) for row, label in found]


def _places(database: Database, rows: Sequence[Rated]) -> Places:
    asked = {_tidy(row.query) for row in rows}
    with database.read() as transaction:
        ids = {heading.id for heading in answers.headings(transaction) if _tidy(heading.query) in asked}
    criteria = [criterion for criterion in CRITERIA if any(criterion in row.labels for row in rows)]
    build_terms(database, parts_of(METRICS[criterion] for criterion in criteria), only=ids)
    with database.read() as transaction:
        held = answers.load(transaction, ids).values()
        checks = {
            (system, query_id, criterion): id
            for criterion in criteria
            for system, query_id, _, _, id, _ in term_plans.asked_about(transaction, criterion)
        }
    places: Places = {}
    for answer in held:
        for criterion in criteria:
            place = answer.query_id, checks.get((answer.system, answer.query_id, criterion))
            key = _key(Rated.of(rows[0].entry, answer, {}), criterion)
            places.setdefault(answer.system, {}).setdefault(key, place)
    return places


def _likeliest(places: Places, rows: Sequence[Rated]) -> str:
    """The system whose answers fit most labels."""
    keys = [_key(row, criterion) for row in rows if not row.system for criterion in row.labels]
    fitting = Counter({system: sum(key in own for key in keys) for system, own in places.items()})
    ranked = (+fitting).most_common(2)
    if len(ranked) == 2 and ranked[0][1] == ranked[1][1]:
        raise rows[0].entry.error(
            f'these rows fit both "{ranked[0][0]}" and "{ranked[1][0]}". Say which {Remedy.WITH_SYSTEM}.'
        )
    return ranked[0][0] if ranked else ""


def _sign(labels: Sequence[LabelRow], annotator: str, notes: list[str]) -> None:
    """Rows that ask one check and agree are one vote. If they disagree, each is a vote of its own."""
    by_check: dict[str, list[LabelRow]] = {}
    for label in labels:
        label.annotator = annotator
        by_check.setdefault(label.check_id, []).append(label)
    disputed = [own for own in by_check.values() if len({label.label for label in own}) > 1]
    for own in disputed:
        for number, label in enumerate(own[1:], 2):
            label.annotator = f"{annotator} {number}"
    if disputed:
        notes.append(
            f"Checks that repeated rows label differently: {len(disputed)}. Each such row counts as a vote, "
            f'by "{annotator}", "{annotator} 2" and so on.'
        )


def _key(row: Rated, criterion: Criterion) -> Key:
    answer = "" if criterion == "context_relevance" else row.answer
    return criterion, *map(_tidy, (row.query, row.passage, answer))


def _tidy(text: str) -> str:
    return " ".join(text.split())
