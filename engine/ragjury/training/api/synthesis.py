"""Synthetic examples: making them from passages, reviewing a sample, and exporting them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from threading import Event

from ragjury import jobs
from ragjury.formats import Table
from ragjury.formats.answers.ares import read_triples
from ragjury.formats.answers.import_notes import quoted
from ragjury.formats.output_files import Output
from ragjury.formats.sources.corpus import read_corpus
from ragjury.formats.tables.reader import path_of
from ragjury.imports.document_corpus import heard
from ragjury.jobs.usage import RunEstimate, UsageRecord, destinations
from ragjury.question_writers.few_shot import Shot, shots_of
from ragjury.question_writers.writer_job import load_writer
from ragjury.records import Cancelled, InputError, Progress, Source, StoreError, Watcher
from ragjury.records.remedies import Remedy
from ragjury.scoring.media_job import numbered
from ragjury.scoring.project_folder import PathLike, ProjectFolder
from ragjury.store import answers
from ragjury.training.examples import Example, ExampleSet
from ragjury.training.synthesis import export, review
from ragjury.training.synthesis.files import Shelf
from ragjury.training.synthesis.passage_sample import passages_of, sample
from ragjury.training.synthesis.pipeline import Run
from ragjury.training.synthesis.results import MARKS, Mark, ReviewItem, ReviewTally, SyntheticSet

__all__ = ["MARKS", "Mark", "ReviewItem", "ReviewTally", "Synthesis", "SyntheticSet"]


class Synthesis:
    def __init__(self, folder: ProjectFolder) -> None:
        self._folder = folder

    def synthesize(
        self,
        *paths: Table,
        passages: int | None = None,
        model: str | None = None,
        examples: Table | None = None,
        column: str | None = None,
        seed: int = 0,
        progress: Callable[[Progress], None] | None = None,
        cancel: Event | None = None,
        receipt: UsageRecord | None = None,
        announce: Callable[[str], None] | None = None,
    ) -> SyntheticSet:
        """Make labelled examples from these tables, files and folders, or else from the project's sources.

        It samples so many `passages`, by default 500. `model` is a text-to-text model or an LLM, and is shown
        the rows of the few-shot table `examples`. The new set takes the place of the last one once it is
        whole; `announce` is told so first. After `cancel` or an error the last one stays, and the next run
        reuses what was written.
        """
        try:
            with jobs.monitor(progress, cancel, receipt) as watch:
                run = self._synthesis(paths, passages, model, examples, column, seed, watch)
                if announce and (displaced := self.displaced_by_synthesis()):
                    announce(displaced)
                watch.will_use([run.writer], lambda: _forecast(run))
                run.write(watch)
                run.finish(watch)
        except Cancelled:
            return SyntheticSet(model or "", seed, cancelled=True)
        return _tallied(self._synthetic_shelf, *self._synthetic_set())

    def synthesize_estimate(
        self,
        *paths: Table,
        passages: int | None = None,
        model: str | None = None,
        examples: Table | None = None,
        column: str | None = None,
        seed: int = 0,
        progress: Callable[[Progress], None] | None = None,
    ) -> RunEstimate:
        """The passages still to write about, as `checks`, and an LLM's tokens. It sends no request."""
        watch = jobs.Monitor(progress)
        run = self._synthesis(paths, passages, model, examples, column, seed, watch)
        return replace(_forecast(run), notes=tuple(filter(None, [self.displaced_by_synthesis()])))

    def displaced_by_synthesis(self) -> str:
        """What a new set would replace, or "" if there is no set that can be read."""
        with suppress(StoreError):
            if made := self.synthetic():
                return (
                    f"Once the new set is whole, it replaces the {made.examples:,} stored examples. "
                    "Any marks stay, and count for an example that comes again."
                )
        return ""

    def synthetic(self) -> SyntheticSet | None:
        """The stored set with its review so far, or None. It loads no model."""
        stored = self._synthetic_shelf.load()
        return _tallied(self._synthetic_shelf, *stored) if stored else None

    def examples(self) -> ExampleSet:
        """The stored examples, with those marked wrong flipped and those marked drop left out.

        Each has a label for one criterion. Those that share a document, directly or through others, make a
        block of about four documents, so a split by such blocks loses none.
        """
        return review.reviewed(*self._synthetic_set(), self._synthetic_shelf.marks())

    def examples_to_review(self, count: int = 20) -> tuple[ReviewItem, ...]:
        """A random sample of the examples that have no mark. It is the same until some are marked."""
        if count < 1:
            raise InputError(f"Review 1 example or more, not {count}.")
        return review.unmarked(self._synthetic_set()[1], self._synthetic_shelf.marks(), count)

    def review_examples(self, marks: Mapping[str, Mark]) -> ReviewTally:
        """Mark examples by id: their label is "right" or "wrong", or "drop" them. A later mark wins."""
        _, examples = self._synthetic_set()
        if unknown := sorted(marks.keys() - {example.id for example in examples}):
            raise InputError(f"The synthetic set has no example {quoted(unknown)}. Nothing was marked.")
        if others := sorted({str(mark) for mark in marks.values() if mark not in MARKS}):
            raise InputError(f"A mark is one of {quoted(MARKS)}, not {quoted(others)}. Nothing was marked.")
        self._synthetic_shelf.mark(marks)
        return review.tally(examples, self._synthetic_shelf.marks())

    def export_examples(self, file: PathLike, *, overwrite: bool = False) -> int:
        """Write `examples()` to a .tsv file as ARES's synthetic table, or to .jsonl. Return how many."""
        examples = self.examples().examples
        export.write(
            Output(file, "an export of examples", overwrite), examples, self._synthetic_shelf.marks()
        )
        return len(examples)

    @property
    def _synthetic_shelf(self) -> Shelf:
        return Shelf(self._folder.path)

    def _synthetic_set(self) -> tuple[SyntheticSet, list[Example]]:
        if stored := self._synthetic_shelf.load():
            return stored
        raise InputError(f"{self._folder.path} has no synthetic examples. Make them {Remedy.SYNTHESIZE}")

    def _synthesis(
        self,
        paths: Sequence[Table],
        passages: int | None,
        model: str | None,
        examples: Table | None,
        column: str | None,
        seed: int,
        watch: Watcher,
    ) -> Run:
        notes: list[str] = []
        shots = [] if examples is None else _shots(examples, notes)
        watch(Progress("Reading documents", 0, 1))
        sources = [source for path in paths for source in read_corpus(path, notes, column)]
        read = self._heard(sources if paths else self._own_sources(), notes, watch)
        available = passages_of(read, seed)
        chosen = sample(available, passages)
        writer = load_writer(model, shots, seed)
        return Run(self._synthetic_shelf, writer, chosen, available, seed, len(shots), notes)

    def _own_sources(self) -> list[Source]:
        """An id may be only a place in one answer's list, so a document is known by its file or content."""
        if not self._folder.exists():
            raise InputError(
                f"There is no project in {self._folder.path}. Name files or folders of passages."
            )
        with self._folder.database.read() as transaction:
            stored = answers.load(transaction, [heading.id for heading in answers.headings(transaction)])
        found = {source.digest: source for answer in stored.values() for source in answer.sources or ()}
        return [replace(s, id=s.path or f"source {s.digest[:12]}") for s in found.values() if s.has_content]

    def _heard(self, sources: Sequence[Source], notes: list[str], watch: Watcher) -> Iterator[Source]:
        hearing = self._folder.speech_options()
        unread = [source for source in sources if source.media and source.index is None]
        yield from (source for source in sources if not source.media or source.index)
        for number, source in enumerate(unread, 1):
            yield heard(source, notes, hearing, numbered(watch, number, len(unread)))


def _shots(examples: Table, notes: list[str]) -> list[Shot]:
    if shots := shots_of(read_triples(examples, notes)):
        return shots
    raise InputError(
        f"{path_of(examples) or 'The table of examples'}: no row has an answer and only labels that say Yes. "
        'Add a few such rows, with "Query", "Document" and "Answer".'
    )


def _forecast(run: Run) -> RunEstimate:
    return RunEstimate(len(run.job), jobs.estimate(run.job), destinations([run.writer]))


def _tallied(shelf: Shelf, summary: SyntheticSet, examples: Sequence[Example]) -> SyntheticSet:
    return replace(summary, review=review.tally(examples, shelf.marks()))
