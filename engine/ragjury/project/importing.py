"""Adds answers to a project without losing or silently mixing what it already holds."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from ragjury.formats import FileSummary, Reading
from ragjury.metrics import METRICS
from ragjury.records import Answer, InputError, Source
from ragjury.scoring.coverage import Coverage, coverage
from ragjury.store import Transaction, answers, extras, labels, runs
from ragjury.store.answers import Heading


@dataclass(frozen=True)
class ImportedSystem:
    """Of the `answers` read for a system, `stored` are new or changed; the rest were there already."""

    system: str
    answers: int
    stored: int


@dataclass(frozen=True)
class ImportSummary:
    """What was understood of the files, and what can be computed from the answers in them.

    `labels` counts people's labels in ARES's columns, and `label_notes` say what became of them.
    """

    files: tuple[FileSummary, ...]
    systems: tuple[ImportedSystem, ...]
    coverage: tuple[Coverage, ...]
    notes: tuple[str, ...]
    labels: int = 0
    label_notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Changes:
    add: list[Answer]
    remove: list[int]
    rename: dict[str, str]
    extras: dict[int, tuple[tuple[str, str], ...]]
    summary: ImportSummary


def plan_import(reading: Reading, transaction: Transaction | None, overwrite: bool) -> Changes:
    """Work out what an import changes, without changing it. `transaction` is None for an empty project."""
    stored = answers.headings(transaction) if transaction else []
    incoming, rename = _pair_by_text(reading.answers, stored)
    systems = Counter(answer.system for answer in incoming)
    ids = {(h.system, rename.get(h.query_id, h.query_id)): h.id for h in stored if h.system in systems}
    old = answers.load(transaction, ids.values()) if transaction else {}
    _refuse_names_of_runs(transaction, systems)
    if not overwrite:
        _refuse_accidental_name(reading, incoming, set(ids))

    add, final, kept, relabelled = [], [], set(), {}
    changed: Counter[str] = Counter()
    for answer in incoming:
        id = ids.get((answer.system, answer.query_id))
        if id is not None:
            earlier = replace(old[id], query_id=answer.query_id)
            answer = answer if overwrite else _merge(earlier, answer)
            if replace(answer, extras=earlier.extras) == earlier:
                kept.add(id)
                if answer.extras != earlier.extras:
                    relabelled[id] = answer.extras
        if id not in kept:
            add.append(answer)
        changed[answer.system] += id not in kept or id in relabelled
        final.append(answer)
    touched = ids if overwrite else {(answer.system, answer.query_id) for answer in add}
    remove = [id for key, id in ids.items() if key in touched and id not in kept]

    summary = ImportSummary(
        files=reading.files,
        systems=tuple(ImportedSystem(system, count, changed[system]) for system, count in systems.items()),
        coverage=coverage([Heading.of(answer) for answer in final], METRICS.values()),
        notes=(
            *reading.notes,
            *_labels_at_stake(transaction, remove),
            *_mismatched_queries(final, [h for h in stored if h.system not in systems]),
        ),
        labels=sum(len(row.labels) for row in reading.rated),
    )
    return Changes(add, remove, rename, relabelled, summary)


def apply_import(transaction: Transaction, changes: Changes) -> None:
    answers.remove(transaction, changes.remove)
    answers.rename_queries(transaction, changes.rename)
    answers.add(transaction, changes.add)
    extras.update(transaction, changes.extras)


def _pair_by_text(incoming: Sequence[Answer], stored: list[Heading]) -> tuple[list[Answer], dict[str, str]]:
    """Give a query that has no id of its own the id that its text has elsewhere, whichever came first."""
    named = {h.text_id: h.query_id for h in reversed(stored) if h.text_id}
    unnamed = {h.query_id for h in stored if h.query_id == h.text_id}
    taken = {h.query_id for h in stored}
    paired = []
    rename: dict[str, str] = {}
    for answer in incoming:
        by_text = Heading.of(answer).text_id
        if answer.query_id == by_text:
            answer = replace(answer, query_id=named.get(answer.query_id, answer.query_id))
        elif by_text in unnamed and answer.query_id not in taken and by_text not in (answer.group, None):
            rename.setdefault(str(by_text), answer.query_id)
        paired.append(answer)
    return [replace(a, query_id=rename[a.query_id]) if a.query_id in rename else a for a in paired], rename


def _refuse_accidental_name(reading: Reading, incoming: list[Answer], stored: set[tuple[str, str]]) -> None:
    """Two files can share a stem by chance, so such a name takes more answers only from a file that grew."""
    for system in reading.unnamed:
        old = {query for name, query in stored if name == system}
        new = {answer.query_id for answer in incoming if answer.system == system}
        if old - new and new - old:
            raise _taken(system, "answers to other queries")


def _refuse_names_of_runs(transaction: Transaction | None, systems: Collection[str]) -> None:
    for run in runs.listing(transaction) if transaction else ():
        if taken := next((name for name in (run.family, run.system) if name in systems), None):
            raise InputError(
                f'"{taken}" names the runs of a live system. '
                "Import these answers under another name with --system NAME."
            )


def _merge(old: Answer, new: Answer) -> Answer:
    """The same answer again may bring a reference or sources that it lacked, and loses none that it had.

    Its extra columns take their newest values.
    """
    where = f'for the query "{new.query_id}"'
    if old.text != new.text or (old.query and new.query and old.query != new.query):
        raise _taken(new.system, f"a different answer {where}")
    columns = tuple(sorted((dict(old.extras) | dict(new.extras)).items()))
    old, new = _completed(old, new, columns), _completed(new, old, columns)
    if _covers(old, new):
        return old
    if _covers(new, old):
        return new
    raise _taken(new.system, f"the same answer {where}, with other sources, claims, nuggets or reference")


def _completed(one: Answer, other: Answer, columns: tuple[tuple[str, str], ...]) -> Answer:
    """Take from `other` what `one` lacks, as far as that does not depend on the sources."""
    loose = other.reference if other.reference and not other.reference.attributed else None
    return replace(
        one,
        query=one.query or other.query,
        reference=one.reference or loose,
        nuggets=one.nuggets or other.nuggets,
        relevant=other.relevant if one.relevant is None else one.relevant,
        extras=columns,
    )


def _covers(one: Answer, other: Answer) -> bool:
    """Whether `one` holds everything that `other` does."""
    if other.sources is not None:
        held = {source.id: source for source in one.sources or ()}
        if one.sources is None or not all(_holds(held, source) for source in other.sources):
            return False
    # Markers resolve differently with and without sources, so only like is compared with like.
    if (one.sources is None) == (other.sources is None) and one.sentences != other.sentences:
        return False
    optional = ("query", "reference", "claims", "history", "group", "recording", "nuggets", "relevant")
    return all(getattr(other, name) in (None, "", (), getattr(one, name)) for name in optional)


def _holds(held: dict[str, Source], source: Source) -> bool:
    if source.problem:
        return source.id in held or source.path is None
    return source.id in held and held[source.id].digest == source.digest


def _taken(system: str, what: str) -> InputError:
    return InputError(
        f'The project already has a system "{system}" with {what}. Import these answers under another '
        "name with --system NAME, or put them in place of the stored ones with --replace."
    )


def _labels_at_stake(transaction: Transaction | None, leaving: list[int]) -> list[str]:
    count = (
        labels.orphans(transaction, leaving) - labels.orphans(transaction) if transaction and leaving else 0
    )
    if not count:
        return []
    return [
        f"Labels on the answers that this replaces: {count}. They are kept. After scoring, those whose claim "
        "and evidence are unchanged count again, and the report says how many are not."
    ]


def _mismatched_queries(incoming: list[Answer], others: list[Heading]) -> list[str]:
    texts = {heading.query_id: heading.query.split() for heading in others if heading.query}
    for answer in incoming:
        if answer.query and texts.setdefault(answer.query_id, answer.query.split()) != answer.query.split():
            return [
                f'The query id "{answer.query_id}" has different texts in different systems. '
                "Answers are paired by id all the same."
            ]
    return []
