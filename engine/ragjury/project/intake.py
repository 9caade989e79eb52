"""The part of the facade that takes answers in, and drops them."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import nullcontext

from ragjury.annotation.exchange import store_labels
from ragjury.formats import Reading, Table, read_answers
from ragjury.project.folder import Folder, watcher
from ragjury.project.importing import ImportSummary, apply_import, plan_import
from ragjury.project.inventory import Inventory, take_inventory
from ragjury.project.keeping import keep
from ragjury.project.references import with_references
from ragjury.records import CRITERIA, InputError, Progress
from ragjury.store import answers, runs
from ragjury.store import sources as stored_sources


class Intake(Folder):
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
        citation_base: int | None = None,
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

        ARES's label columns become people's labels. `random_sample` says that the labelled rows were
        chosen uniformly at random, so that they calibrate a score even if the others have no label.

        `dry_run` reads and checks everything, and stores nothing. Media stay where they are, unless
        `copy_media` is set. `transcribe` and `whisper` apply to answers that are recordings; see `score`.
        """
        reading = read_answers(
            files,
            system=system,
            references=_given(references),
            sources=_given(sources),
            topics=_given(topics),
            mapping=mapping,
            citation_base=citation_base,
            hearing=self._hearing(transcribe, whisper),
            watch=watcher(progress, None),
            held=self._queries,
        )
        if random_sample and not reading.rated:
            raise InputError(
                "--random-sample is for files with people's labels in ARES's columns, and these have none."
            )
        if reference_system:
            with self._database.read() if self.exists() else nullcontext() as stored:
                reading = with_references(reading, reference_system.strip(), stored)
        if dry_run:
            return self._preview(reading, replace)
        material = [source for answer in reading.answers for source in answer.material if source.media]
        if copy_media and material:
            self._preview(reading, replace)  # An import that will be refused should copy nothing.
            material = keep(material, self.path)
        with self.create()._database.write() as transaction:
            changes = plan_import(reading, transaction, replace)
            apply_import(transaction, changes)
            stored_sources.locate(transaction, material)
        if not reading.rated:
            return changes.summary
        said = store_labels(self._database, reading.rated, None, None, random_sample, []).notes
        unsampled = () if random_sample else _partly_labelled(reading)
        return dataclasses.replace(changes.summary, label_notes=(*said, *unsampled))

    def remove_system(self, system: str) -> None:
        """Drop a system's answers. Verdicts and labels stay, and serve again if the answers come back."""
        with self._database.write() as transaction:
            ids = [heading.id for heading in answers.headings(transaction) if heading.system == system]
            if not ids and all(run.system != system for run in runs.listing(transaction)):
                raise InputError(f'{self.path} has no system "{system}".')
            answers.remove(transaction, ids)
            runs.remove(transaction, system)

    def inventory(self) -> Inventory:
        """Which media the project holds, and which of its sources cannot be read."""
        return take_inventory(self._database)

    def _queries(self) -> dict[str, str]:
        return {query.query_id: query.query for query in self.overview().queries} if self.exists() else {}

    def _preview(self, reading: Reading, replace: bool) -> ImportSummary:
        if not self.exists():
            return plan_import(reading, None, replace).summary
        with self._database.read() as transaction:
            return plan_import(reading, transaction, replace).summary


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
        "were chosen at random, import the file again with --random-sample.",
    )


def _given(table: Table) -> Table:
    return None if isinstance(table, str) and not table else table
