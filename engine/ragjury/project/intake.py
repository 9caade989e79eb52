"""The part of the facade that takes answers in, and drops them."""

import dataclasses
import gc
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext

from ragjury import jobs
from ragjury.annotation.exchange.label_import import store_labels
from ragjury.charsets import text_encoding
from ragjury.formats import Reading, Table, read_answers
from ragjury.imports.answer_import import ImportSummary, Mode, plan_import
from ragjury.imports.held_files import held_files
from ragjury.imports.media_copies import keep
from ragjury.imports.preview import apply_import
from ragjury.imports.reference_system import with_references
from ragjury.project.media_inventory import Inventory, take_inventory
from ragjury.records import CRITERIA, Answer, InputError, Progress, Source
from ragjury.records.remedies import Remedy
from ragjury.scoring import claim_carry_over
from ragjury.scoring.project_folder import ProjectFolder
from ragjury.store import answers, live_runs
from ragjury.store import sources as stored_sources

_OBJECTS_BETWEEN_COLLECTIONS = 200_000


@contextmanager
def _rare_collections() -> Iterator[None]:
    """An import keeps what it builds, so searching that for garbage again and again only takes time."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        if usual[0] != _OBJECTS_BETWEEN_COLLECTIONS:  # Else an import in another thread restores it.
            gc.set_threshold(*usual)


class Intake(ProjectFolder):
    @_rare_collections()
    def import_files(
        self,
        *files: Table,
        system: str | None = None,
        references: Table = None,
        reference_system: str | None = None,
        sources: Table = None,
        topics: Table = None,
        mapping: Mapping[str, str] | None = None,
        replace: bool = False,
        update: bool = False,
        citation_base: int | None = None,
        encoding: str | None = None,
        random_sample: bool = False,
        dry_run: bool = False,
        copy_media: bool = False,
        transcribe: bool | None = None,
        whisper: str | None = None,
        progress: Callable[[Progress], None] | None = None,
    ) -> ImportSummary:
        """Import every answer in `files`, or raise `InputError` and import none.

        Each of `files`, `references`, `topics` and `sources` is a path, a DataFrame or a list of dicts.
        `mapping` names the column of a field, as in {"answer": "Reply"}. The answers of
        `reference_system`, in the files or in the project, become the references of those that have none.

        Answers that differ from the stored ones need `update`, which changes only those, or `replace`,
        which also removes those that the files lack. References, sources, recordings and subtitles that
        come without answers join the project's.

        `encoding` is that of the files that are not UTF-8 or UTF-16; by default, it is detected.

        ARES's label columns become people's labels. `random_sample` says that the labelled rows were
        chosen uniformly at random, so that they calibrate a score even if the others have no label.

        `dry_run` reads and checks everything, and stores nothing. Media stay where they are, unless
        `copy_media` is set. `transcribe` and `whisper` apply to answers that are recordings; see `score`.
        """
        if replace and update:
            raise InputError(
                f"{Remedy.UPDATE} keeps the answers that the files lack, and {Remedy.REPLACE} does not. "
                "Choose one."
            )
        mode: Mode = "replace" if replace else "update" if update else "add"
        with text_encoding(encoding):
            reading = read_answers(
                files,
                system=system,
                references=_given(references),
                sources=_given(sources),
                topics=_given(topics),
                mapping=mapping,
                citation_base=citation_base,
                hearing=self.speech_options(transcribe, whisper),
                watch=jobs.Monitor(progress),
                held=self._queries,
                held_files=self._files,
                held_answers=self._answers,
                renew=mode != "add",
            )
        if random_sample and not reading.rated:
            raise InputError(
                f"{Remedy.RANDOM_SAMPLE} is for files with people's labels in ARES's columns, and these "
                "have none."
            )
        if reference_system:
            with self.database.read() if self.exists() else nullcontext() as stored:
                reading = with_references(reading, reference_system.strip(), stored)
        if dry_run:
            return self._preview(reading, mode, citation_base)
        material = [source for answer in reading.answers for source in answer.material if source.media]
        if reading.supplement and material:  # Media that have not come now stay where they are.
            with self.database.read() as transaction:
                placed = {s.media.file for s in stored_sources.all_media(transaction).values() if s.media}
            material = [source for source in material if source.media and source.media.file not in placed]
        if copy_media and material:
            self._preview(reading, mode, citation_base)  # A refused import copies nothing.
            material = keep(material, self.path)
        with self.create().database.write() as transaction:
            changes, summary = plan_import(reading, transaction, mode, citation_base)
            apply_import(transaction, changes)
            stored_sources.locate(transaction, material)
        if not reading.rated:
            return summary
        said = store_labels(self.database, reading.rated, None, None, random_sample, []).notes
        unsampled = () if random_sample else _partly_labelled(reading)
        return dataclasses.replace(summary, label_notes=(*said, *unsampled))

    def remove_system(self, system: str) -> None:
        """Drop a system's answers. Verdicts, labels and edits stay, and serve again if those come back."""
        with self.database.write() as transaction:
            ids = [heading.id for heading in answers.headings(transaction) if heading.system == system]
            if not ids and all(run.system != system for run in live_runs.listing(transaction)):
                raise InputError(f'{self.path} has no system "{system}".')
            claim_carry_over.carry_out(transaction, claim_carry_over.plan_removal(transaction, ids))
            answers.remove(transaction, ids)
            live_runs.remove(transaction, system)

    def inventory(self) -> Inventory:
        """Which media the project holds, and which of its sources cannot be read."""
        return take_inventory(self.database)

    def _queries(self) -> dict[str, str]:
        return {query.query_id: query.query for query in self.overview().queries} if self.exists() else {}

    def _files(self) -> dict[str, Source]:
        with self.database.read() if self.exists() else nullcontext() as stored:
            return held_files(stored) if stored else {}

    def _answers(self) -> list[Answer]:
        with self.database.read() if self.exists() else nullcontext() as stored:
            ids = [heading.id for heading in answers.headings(stored)] if stored else []
            loaded = answers.load(stored, ids) if stored else {}
        return [loaded[id] for id in ids]

    def _preview(self, reading: Reading, mode: Mode, base: int | None) -> ImportSummary:
        with self.database.read() if self.exists() else nullcontext() as stored:
            return plan_import(reading, stored, mode, base)[1]


def _partly_labelled(reading: Reading) -> tuple[str, ...]:
    answered = Counter(
        (answer.system, criterion)
        for answer in reading.answers
        for criterion in (CRITERIA[:1] if answer.retrieval_only else CRITERIA)
    )
    labelled = Counter((row.system, criterion) for row in reading.rated for criterion in row.labels)
    partly = dict.fromkeys(key[1] for key, count in labelled.items() if count < answered[key])
    if not partly:
        return ()
    return (
        f"Only some rows have a label for {', '.join(partly)}, so those labels change no score. If the rows "
        f"were chosen at random, import the file again {Remedy.WITH_RANDOM_SAMPLE}.",
    )


def _given(table: Table) -> Table:
    return None if isinstance(table, str) and not table else table
