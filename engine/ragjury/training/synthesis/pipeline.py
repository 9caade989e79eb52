"""One run: a model writes drafts, the round trip and an NLI model sift them, and the rest are paired."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from ragjury import jobs
from ragjury.claims.short_answers import split_polar
from ragjury.formats.answers.ares import read_triples
from ragjury.formats.sources.corpus import read_corpus
from ragjury.formats.tables.reader import Table, path_of
from ragjury.imports.document_corpus import heard
from ragjury.jobs.usage import RunEstimate, destinations
from ragjury.question_writers.drafts import Written, WrittenQuery, stands_alone
from ragjury.question_writers.few_shot import FewShotExample, shots_of
from ragjury.question_writers.writer_job import WriterJob, load_writer
from ragjury.records import CRITERIA, InputError, ModelError, Progress, Source, Watcher, digest
from ragjury.records.remedies import Remedy
from ragjury.retrieval.vectors import import_faiss
from ragjury.scoring.media_job import numbered
from ragjury.scoring.project_folder import ProjectFolder
from ragjury.store import answers
from ragjury.text.language import guess_language
from ragjury.text.words import words
from ragjury.training.examples import Example, Making
from ragjury.training.synthesis.example_pairs import PairMaker, PassageFact
from ragjury.training.synthesis.files import SyntheticFiles
from ragjury.training.synthesis.label_filters import EmbeddingJob, LabelChecker, SupportJob, round_trip
from ragjury.training.synthesis.passage_sample import SampledPassage, passages_of, sample, subjects
from ragjury.training.synthesis.results import SyntheticSet

_MAKINGS: tuple[Making, ...] = ("positive", "weak", "strong")
_FEW_PAIRS = 100


class SynthesisRun:
    """Its `job` writes about the chosen passages that no earlier run has written about."""

    def __init__(
        self,
        folder: ProjectFolder,
        paths: Sequence[Table],
        passages: int | None,
        model: str | None,
        examples: Table | None,
        column: str | None,
        seed: int,
        watch: Watcher,
    ) -> None:
        self._notes: list[str] = []
        shots = [] if examples is None else _shots(examples, self._notes)
        self._available = passages_of(read_documents(folder, paths, column, self._notes, watch), seed)
        self._chosen = sample(self._available, passages)
        import_faiss()
        self._writer, self._seed, self._few_shot = load_writer(model, shots, seed), seed, len(shots)
        self._files = SyntheticFiles(folder.path)
        self._outcomes = self._files.outcomes()
        waiting = [p.text for p in self._chosen if self._key(p.text) not in self._outcomes]
        self.job = WriterJob(self._writer, waiting)
        self._dropped: Counter[str] = Counter()
        self._began = time.monotonic()

    def estimate(self) -> RunEstimate:
        return RunEstimate(len(self.job), jobs.estimate(self.job), destinations([self.job]))

    def run(self, watch: Watcher) -> None:
        """Store the set, unless some criterion would have no examples."""
        self._files.check()
        jobs.results(self.job, watch, self._keep)
        checker = LabelChecker()
        written = [
            (subject, one)
            for subject in subjects(self._chosen, self._available)
            for one in self._outcomes[self._key(subject.passage.text)]
        ]
        failed = Counter(one for _, one in written if isinstance(one, str))
        if failed.total() == len(written):
            raise ModelError(
                f"{self._writer.name} wrote no usable query: {_causes(failed)}. Try another {Remedy.WRITER}."
            )
        asked = self._usable(
            [PassageFact(subject, one) for subject, one in written if isinstance(one, WrittenQuery)]
        )
        found = _found(asked, [subject for subject, _ in written], checker, watch)
        facts = self._supported(found, checker, watch)
        examples = PairMaker(facts, checker, self._seed, self._dropped).examples(watch)
        counts = {criterion: _counted(examples, criterion) for criterion in CRITERIA}
        fewest = min(own["positive"] for own in counts.values())
        if not fewest:
            lost = failed + self._dropped + Counter({"the round trip failed": len(asked) - len(found)})
            raise InputError(
                f"Too few passages: {len(self._chosen):,} gave too few sound queries for all three criteria "
                f"({_causes(lost)}). Use more passages, or a stronger {Remedy.WRITER}."
            )
        if fewest < _FEW_PAIRS:
            self._notes.append(f"A criterion has only {2 * fewest} examples. A good judge takes hundreds.")
        foreign = sum(guess_language(passage.text) not in ("en", None) for passage in self._chosen)
        if self._writer.english_only and foreign > len(self._chosen) / 10:
            self._notes.append(f"{foreign:,} passages are not in English, which FLAN-T5 needs. Name an LLM.")
        summary = SyntheticSet(
            model=self._writer.name,
            seed=self._seed,
            available=len(self._available),
            passages=len(self._chosen),
            documents=len({passage.document for passage in self._chosen}),
            queries=len(asked),
            filtered=len(asked) - len(found),
            counts=counts,
            dropped=dict(self._dropped.most_common()),
            failed=dict(failed.most_common()),
            few_shot=self._few_shot,
            seconds=round(time.monotonic() - self._began, 1),
            notes=tuple(self._notes),
        )
        self._files.save(summary, examples)

    def _key(self, passage: str) -> str:
        return digest(self._writer.signature, passage)

    def _keep(self, written: list[Written]) -> None:
        self._outcomes |= {self._key(one.passage): one.outcome for one in written}
        self._files.record({self._key(one.passage): one.outcome for one in written if one.lasting})

    def _usable(self, drafts: Sequence[PassageFact]) -> list[PassageFact]:
        usable: dict[tuple[str, ...], PassageFact] = {}
        for fact in drafts:
            draft, key = fact.draft, (fact.passage.text, *words(fact.draft.query))
            # A bare "yes" would be as good an answer to many other queries.
            if any(polar and not rest for polar, rest in map(split_polar, (draft.gist, draft.answer))):
                self._dropped["the answer is only a yes or a no"] += 1
            elif not stands_alone(draft.query):
                self._dropped["the query makes no sense without its passage"] += 1
            elif usable.setdefault(key, fact) is not fact:
                self._dropped["the query repeats another"] += 1
        return list(usable.values())

    def _supported(
        self, drafts: Sequence[PassageFact], checker: LabelChecker, watch: Watcher
    ) -> list[PassageFact]:
        pairs = [(fact.passage.text, fact.draft.answer) for fact in drafts]
        facts = list(compress(drafts, jobs.results(SupportJob(checker, pairs), watch)))
        self._dropped += Counter({"the passage may not support its answer": len(drafts) - len(facts)})
        return facts


def _shots(examples: Table, notes: list[str]) -> list[FewShotExample]:
    if shots := shots_of(read_triples(examples, notes)):
        return shots
    raise InputError(
        f"{path_of(examples) or 'The table of examples'}: no row has an answer and only labels that say Yes. "
        'Add a few such rows, with "Query", "Document" and "Answer".'
    )


def _found(
    asked: Sequence[PassageFact], sampled: Sequence[SampledPassage], checker: LabelChecker, watch: Watcher
) -> list[PassageFact]:
    """The round trip, among the sampled passages and their rivals."""
    if not asked:
        return []
    pool = dict.fromkeys(p.text for subject in sampled for p in (subject.passage, *subject.rivals))
    places = {text: place for place, text in enumerate(pool)}
    vectors = jobs.results(EmbeddingJob(checker, [*pool, *(fact.draft.query for fact in asked)]), watch)
    passages, queries = np.split(np.array(vectors), [len(pool)])
    return list(compress(asked, round_trip(queries, [places[fact.passage.text] for fact in asked], passages)))


def _counted(examples: Sequence[Example], criterion: str) -> dict[Making, int]:
    makings = Counter(example.making for example in examples if criterion in example.triple.labels)
    return {making: makings[making] for making in _MAKINGS}


def _causes(counts: Counter[str]) -> str:
    return "; ".join(f"{cause.rstrip('.')}, {number:,}" for cause, number in counts.most_common(3))


def read_documents(
    folder: ProjectFolder, paths: Sequence[Table], column: str | None, notes: list[str], watch: Watcher
) -> Iterator[Source]:
    """The user's files, or else the project's sources. Unread media come last, each once it is heard."""
    watch(Progress("Reading documents", 0, 1))
    given = [source for path in paths for source in read_corpus(path, notes, column)]
    sources = given if paths else _own_sources(folder)
    hearing = folder.speech_options()
    unread = [source for source in sources if source.media and source.index is None]
    yield from (source for source in sources if not source.media or source.index)
    for number, source in enumerate(unread, 1):
        yield heard(source, notes, hearing, numbered(watch, number, len(unread)))


def _own_sources(folder: ProjectFolder) -> list[Source]:
    """An id may be only a place in one answer's list, so a document is known by its file or content."""
    if not folder.exists():
        raise InputError(f"There is no project in {folder.path}. Name files or folders of passages.")
    with folder.database.read() as transaction:
        stored = answers.load(transaction, [heading.id for heading in answers.headings(transaction)])
    found = {source.digest: source for answer in stored.values() for source in answer.sources or ()}
    return [replace(s, id=s.path or f"source {s.digest[:12]}") for s in found.values() if s.has_content]
