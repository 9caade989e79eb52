"""Whose imported labels are: one person is never counted as two, nor two as one."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ragjury.formats.labels.label_rows import LabelEntry, choice_name
from ragjury.records import VOTES, Label, digest
from ragjury.records.labels import UNNAMED
from ragjury.records.remedies import Remedy
from ragjury.store import Transaction, label_imports, labels


def keep_first_names(
    transaction: Transaction, items: Sequence[LabelEntry], annotator: str | None, notes: list[str]
) -> list[LabelEntry]:
    """Labels whose events are stored keep the name that they have, and so do their author's newer ones.

    A file in which some of those labels were changed is another person's work on the same checks, if it
    comes under another name.
    """
    evented = [item for item in items if item.row.event_id and item.row.check_id and not item.annotation]
    stored: dict[str, list[Label]] = {}
    for label in labels.history(transaction, (item.row.check_id for item in evented)) if evented else ():
        stored.setdefault(label.check_id, []).append(label)
    known: dict[tuple[Path, str], list[tuple[LabelEntry, Label]]] = {}
    for item in evented:
        twins = [label for label in stored.get(item.row.check_id, ()) if _same_event(item, label)]
        known.setdefault(_author(item), []).extend((item, label) for label in twins)
    names = {}
    events: dict[str, str] = {}
    for author, pairs in known.items():
        wanted = (annotator or author[1] or UNNAMED).casefold()
        unchanged = all(
            choice_name(i.row.label or "", label.subject.kind) == label.choice for i, label in pairs
        )
        if pairs and unchanged and all(label.annotator.casefold() != wanted for _, label in pairs):
            names[author] = pairs[0][1].annotator
            events |= {item.row.event_id: label.event_id for item, label in reversed(pairs)}
    notes += [
        f'These labels are already here as those of "{name}", and keep that name. To change it, take their '
        "first import back."
        for name in sorted(set(names.values()))
    ]

    def renamed(item: LabelEntry, name: str) -> LabelEntry:
        row = item.row
        fresh = row.event_id if name == row.annotator else digest(row.event_id, name, row.origin)
        update = {"annotator": name, "event_id": row.event_id and events.get(row.event_id, fresh)}
        return replace(item, row=row.model_copy(update=update), signed=True)

    return [renamed(item, names[_author(item)]) if _author(item) in names else item for item in items]


def require_names(transaction: Transaction, made: Sequence[tuple[LabelEntry, Label]]) -> None:
    """Refuse nameless labels on checks that have a nameless label from another file.

    They may be a second person's or the first one's corrections, and either guess can be wrong. Only
    samples and ARES's tables meet by chance, so those may agree.
    """
    nameless = [
        (item, label)
        for item, label in made
        if label.annotator == UNNAMED and label.choice and (item.signed or not item.row.annotator)
    ]
    if not nameless:
        return
    files = label_imports.files_by_event(transaction, UNNAMED)
    held = {
        label.check_id: (label.choice, files.get(label.event_id, []))
        for label in labels.current(transaction, (label.check_id for _, label in nameless))
        if label.annotator == UNNAMED and label.origin in VOTES
    }
    paths = {path: str(path.resolve()) for path in {item.entry.path for item, _ in nameless}}
    for item, label in nameless:
        path = item.entry.path
        choice, earlier = held.setdefault(label.check_id, (label.choice, [paths[path]]))
        if paths[path] in earlier:
            continue
        names = [Path(file).name for file in earlier]
        by_chance = item.signed or label.origin == "sample"
        if choice != label.choice or (names and path.name not in names and not by_chance):
            raise item.entry.error(
                "this check already has a label with no annotator's name, from "
                f"{', '.join(names) or 'an earlier file'}. If these labels are another person's, give that "
                f'name{Remedy.SEE_ANNOTATOR}. If they correct the earlier ones, give the name "{UNNAMED}".'
            )


def _author(item: LabelEntry) -> tuple[Path, str]:
    return item.entry.path, item.row.annotator


def _same_event(item: LabelEntry, label: Label) -> bool:
    """An event that is imported under another name gets an id made from its own and that name."""
    row = item.row
    return (
        label.event_id in (row.event_id, digest(row.event_id, label.annotator, label.origin))
        or digest(label.event_id, row.annotator, row.origin) == row.event_id
    )
