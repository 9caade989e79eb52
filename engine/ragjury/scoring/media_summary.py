"""What a report says about media: support by modality, conflicts, and what could not be read."""

from collections.abc import Iterable, Iterator
from pathlib import PurePath

from ragjury.formats.answers.import_notes import sample
from ragjury.metrics import METRICS, parts_of
from ragjury.scoring.results import ModalitySupport
from ragjury.store import Transaction, sources, term_plans

READ_SOURCES = frozenset(part.name for part in parts_of(METRICS.values()) if "sources" in part.needs)
# The baselines ask about the same claims again, or about things that are not claims.
_OF_CLAIMS = frozenset(name for name in READ_SOURCES if METRICS[name].family == "MiRAGE")


class MediaSummary:
    def __init__(self, transaction: Transaction, judge: str) -> None:
        remarks = sources.index_remarks(transaction)
        counted = term_plans.support_by_modality(transaction, judge, _OF_CLAIMS) if remarks else []
        self.support = [
            ModalitySupport(system, metric, way, claims, claims / total)
            for system, metric, way, claims, total in counted
        ]
        self.conflicts = (
            term_plans.conflicts(transaction, judge, {*_OF_CLAIMS, "faithfulness"}) if remarks else {}
        )
        self.makers = "+".join(
            sorted({step for _, maker, _, _ in remarks if maker for step in maker.split("+")})
        )
        self.notes = tuple(
            _notes((PurePath(file).name, problem, notes) for file, _, problem, notes in remarks)
        )


def _notes(remarks: Iterable[tuple[str, str | None, list[str]]]) -> Iterator[str]:
    about: dict[str, list[str]] = {}
    for name, problem, notes in remarks:
        if problem:
            yield f"{name} could not be read in full: {problem}."
        for note in notes:
            about.setdefault(note, []).append(name)
    yield from (f"In {sample(names, 'file')}: {note.rstrip('.')}." for note, names in about.items())
