"""Takes an import of labels back, or says what that would change."""

from dataclasses import dataclass
from pathlib import Path

from ragjury.records import InputError
from ragjury.records.wording import count
from ragjury.store import Database, Transaction, draws, label_imports, labels
from ragjury.store.label_imports import ImportRecord


@dataclass(frozen=True)
class ImportUndo:
    """`removed` labels stop counting, and `restored` ones, which the import had replaced, count again.

    `message` says so, and which samples go.
    """

    id: int
    removed: int
    restored: int
    message: str


def undo_import(database: Database, id: int | None, dry_run: bool) -> ImportUndo:
    with database.write() as transaction:
        record = _find(transaction, id)
        held, drawn = _events(transaction), draws.scores(transaction)
        label_imports.undo(transaction, record.id)
        left = _events(transaction)
        samples = sorted(drawn - draws.scores(transaction))
        if dry_run:
            transaction.discard()
    removed, restored = len(held - left), len(left - held)
    whose = f" by {', '.join(record.annotators)}" if record.annotators else ""
    files = ", ".join(Path(file).name for file in record.files)
    sentences = [f"Taking back import {record.id} ({files}) removes {count(removed, 'label')}{whose}."]
    if restored:
        sentences.append(f"It brings back {count(restored, 'earlier label')}.")
    if samples:
        listed = ", ".join(f"{system} for {metric}" for system, metric in samples)
        sentences.append(f"The sample of {listed} goes with it.")
    return ImportUndo(record.id, removed, restored, " ".join(sentences))


def _find(transaction: Transaction, id: int | None) -> ImportRecord:
    standing = {record.id: record for record in label_imports.load(transaction)}
    if not standing:
        raise InputError("The project has no import of labels to take back.")
    if id is not None and id not in standing:
        raise InputError(f"There is no import {id} to take back. There are: {', '.join(map(str, standing))}.")
    return standing[max(standing) if id is None else id]


def _events(transaction: Transaction) -> set[str]:
    return {label.event_id for label in labels.current(transaction)}
