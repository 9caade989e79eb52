"""Decides which annotations of a Label Studio export hold, whose they are, and which are a valid sample."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from ragjury.formats.labels.label_rows import LabelEntry
from ragjury.formats.labels.label_studio import Annotation
from ragjury.records import VOTES, Label, digest
from ragjury.store import Transaction, labels, sessions

_EARLIEST = datetime.min.replace(tzinfo=UTC)


def settle(
    transaction: Transaction, items: Sequence[LabelEntry], annotator: str | None, notes: list[str]
) -> list[LabelEntry]:
    """Return the items with those from Label Studio named, and without those that newer ones replace."""
    own = [(item, item.annotation) for item in items if item.annotation]
    if not own:
        return list(items)
    people = {one.annotator: item for item, one in own}
    if annotator and len(people) > 1:
        raise own[0][0].entry.error(
            f"this export has the labels of {len(people)} people, so one name cannot be given for them."
        )
    mentioned = {id for _, one in own for id in (one.task.check_id, *one.task.after.split())}
    votes = [label for label in labels.current(transaction, mentioned) if label.origin in VOTES]
    answered = {label.check_id for label in votes} | {item.row.check_id for item in items}
    # A check that no answer asks any more will never be labelled, and holds nothing up.
    asked = {id for id, subject in labels.subjects(transaction, mentioned).items() if subject.metric}
    early = _out_of_turn([one for _, one in own], asked - answered)

    # One export knows a person by a number, and another by their address.
    known = {label.event_id.partition("-")[0]: label.annotator for label in votes}
    names = {one.annotator: known[_identity(one)] for _, one in own if _identity(one) in known}
    if annotator and (kept := set(names.values()) - {annotator}):
        notes.append(f'These labels were first imported as those of "{min(kept)}", and keep that name.')
    held = {(label.check_id, label.annotator.casefold()): label for label in votes}
    latest: dict[tuple[str, str], LabelEntry] = {}
    for item, one in sorted(own, key=lambda pair: (pair[1].choice is not None, pair[1].updated or _EARLIEST)):
        name = names.get(one.annotator) or annotator or one.annotator
        origin = "pack" if one.task.holder and one.task.check_id not in early else "import"
        event_id = f"{_identity(one)}-{digest(item.row.created, item.row.label, item.row.note, origin)}"
        row = item.row.model_copy(update={"annotator": name, "origin": origin, "event_id": event_id})
        latest[row.check_id, name.casefold()] = replace(item, row=row)
    fresh = [item for slot, item in latest.items() if not _is_stale(item, held.get(slot))]

    for holder in {one.task.holder for _, one in own}:
        sessions.release(
            transaction, holder, (one.task.check_id for _, one in own if one.task.holder == holder)
        )
    notes += _notes(latest.values(), early)
    return [item for item in items if not item.annotation] + fresh


def _identity(one: Annotation) -> str:
    return digest(one.task.check_id, one.identity)


def _out_of_turn(annotations: Iterable[Annotation], open: Collection[str]) -> set[str]:
    """The checks that come after one with no label. People may have passed it over for what it says."""
    following: dict[str, set[str]] = {}
    for one in annotations:
        for earlier in one.task.after.split():
            following.setdefault(earlier, set()).add(one.task.check_id)
    found: set[str] = set()
    waiting = list(open)
    while waiting:
        later = following.pop(waiting.pop(), set())
        found |= later
        waiting += later
    return found


def _is_stale(item: LabelEntry, held: Label | None) -> bool:
    """An old or partial export undoes nothing, and nor does skipping a task that came round twice."""
    one = item.annotation
    if held is None or one is None:
        return False
    if one.choice is None and not held.event_id.startswith(_identity(one)):
        return True
    try:
        then = datetime.fromisoformat(held.created)
    except ValueError:
        return False
    then = then if then.tzinfo else then.replace(tzinfo=UTC)
    if one.updated is None or one.updated > then:
        return False
    return one.updated < then or (held.origin, item.row.origin) == ("pack", "import")


def _notes(items: Collection[LabelEntry], early: Collection[str]) -> list[str]:
    notes = []
    if skips := sum(item.annotation is not None and item.annotation.choice is None for item in items):
        notes.append(f'Skips, which count as "can\'t tell" and so widen the interval: {skips}.')
    if waiting := sum(item.row.check_id in early for item in items):
        notes.append(
            f"Labels that may not calibrate yet, since a check before them has no label: {waiting}. Label or "
            "skip every task, and export as JSON: JSON-MIN and CSV leave skips out."
        )
    return notes
