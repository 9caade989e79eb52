"""`Project.live`."""

from pathlib import Path
from threading import Event

from ragjury import jobs
from ragjury.formats.tables.reader import Table
from ragjury.imports.document_corpus import CorpusSpec
from ragjury.judges import Judge
from ragjury.live import collection_run, question_drafts, run_history
from ragjury.live.ask_session import AskSession, spoken_question
from ragjury.live.collection_run import CollectedRun, Trial
from ragjury.live.question_drafts import DEFAULT_QUESTIONS, DraftQuestion
from ragjury.live.retry_policy import RETRIES, TIMEOUT, RetryPolicy, check_pace
from ragjury.live.run_history import History
from ragjury.live.run_summary import RunSummary, summaries
from ragjury.live.saved_systems import GivenSystem, LiveSystem, SavedSystems, sound, valid_name
from ragjury.live.systems.definitions import Definition, Pipeline, SavedSetting, Service
from ragjury.question_writers.writer_job import load_writer
from ragjury.records import InputError, Watcher
from ragjury.scoring.project_folder import ProjectFolder
from ragjury.store import ask_votes, live_runs
from ragjury.store.ask_votes import TypedVote


class Live:
    """Systems that can be asked: a service, a function, or a model over documents.

    A `target` is a `Service`, a `Pipeline`, a function or its "module:function". If it is None, it is what
    the project has stored under that name. So are `questions`: those of the last run.
    """

    def __init__(self, folder: ProjectFolder) -> None:
        self._folder, self._saved = folder, SavedSystems(folder)

    def try_one(
        self,
        questions: Table,
        system: str,
        target: GivenSystem = None,
        *,
        timeout: float = TIMEOUT,
        progress: Watcher | None = None,
    ) -> Trial:
        """Ask the first question once, and store nothing. If it gets no answer, `RagjuryError` says why."""
        check_pace(timeout)
        notes: list[str] = []
        query = collection_run.questions_for(self._folder, questions, system, notes)[0]
        contender = self._saved.connect(system, target)
        with jobs.monitor(progress) as watch:
            notes += contender.target.prepare(watch)
        return collection_run.try_one(contender, query, timeout, notes)

    def run(
        self,
        questions: Table,
        system: str,
        target: GivenSystem = None,
        *,
        new: bool = True,
        replace: bool = False,
        note: str = "",
        concurrency: int | None = None,
        timeout: float = TIMEOUT,
        retries: int = RETRIES,
        progress: Watcher | None = None,
        cancel: Event | None = None,
    ) -> CollectedRun:
        """Collect the system's answers as its next run. After `cancel` or an error, those so far are kept.

        With `new=False`, it asks only what the last run lacks, if that lacks any answer. A `target` takes the
        place of saved settings once it has answered; if it leaves some of them out, only with `replace`.
        `cancel` raises `Cancelled` only while documents are being indexed, before there is a run.
        """
        check_pace(timeout, concurrency, retries)
        notes: list[str] = []
        name = valid_name(system)
        queries = collection_run.questions_for(self._folder, questions, name, notes)
        contender = self._saved.connect(name, target)
        policy = RetryPolicy(contender.target, concurrency, timeout, retries)
        with jobs.monitor(progress, cancel) as watch:
            notes += contender.target.prepare(watch)
            with self._folder.create().database.write() as transaction:
                run = collection_run.begin(transaction, contender, queries, new, note.strip())
            return collection_run.collect(
                self._folder, run, contender, queries, policy, replace, notes, watch
            )

    def draft_questions(
        self,
        documents: str | Path,
        count: int | None = None,
        *,
        writer: str | None = None,
        progress: Watcher | None = None,
        cancel: Event | None = None,
    ) -> tuple[Path, tuple[DraftQuestion, ...]]:
        """Have a model write up to `count` questions, to a new CSV file in the project, for review.

        `writer` is an LLM or a text-to-text model; by default, FLAN-T5 writes 30. After `cancel`, the file
        has the questions so far.
        """
        count = DEFAULT_QUESTIONS if count is None else count
        if count < 1:
            raise InputError(f"Ask for 1 question or more, not {count}.")
        model = load_writer(writer, (), 0)
        with jobs.monitor(progress, cancel) as watch:
            corpus = CorpusSpec.parse(str(documents)).open(self._folder.speech_options(), watch).corpus
            watch.will_use([model])
            drafted = question_drafts.draft(corpus, count, model, watch)
        return question_drafts.write_for_review(drafted, self._folder.create().path), tuple(drafted)

    def history(self, system: str | None = None) -> History:
        """A system's runs and their scores, by default those of the system that ran last."""
        return run_history.history(self._folder.database, system)

    def last_run(self) -> RunSummary | None:
        with self._folder.database.read() as transaction:
            return next(iter(summaries(transaction, live_runs.listing(transaction)[-1:])), None)

    def systems(self) -> tuple[LiveSystem, ...]:
        """Those with a definition or a run. The one that ran last comes first."""
        return self._saved.listed()

    def define(self, system: str, definition: Service | Pipeline) -> None:
        """Store what a system is, for later runs and the Ask page. Its runs stay; `displaced` goes."""
        self._saved.save(valid_name(system), sound(definition))

    def displaced(self, system: str, definition: Definition) -> tuple[SavedSetting, ...]:
        """The saved settings that would go if this definition were stored."""
        return self._saved.displaced(system, definition)

    def forget(self, system: str) -> None:
        """Drop a system's definition. Its runs stay."""
        with self._folder.database.write() as transaction:
            live_runs.define(transaction, system, None)

    def keep_documents(self, source: Path) -> str:
        """Copy a file or a folder into the project, and return where. The same files are kept once."""
        return self._saved.keep_documents(source)

    def asker(self, judge: Judge | None = None) -> AskSession:
        """Claims are marked by `judge`, or else by the project's."""
        return AskSession(self._folder, judge)

    def typed_votes(self) -> list[TypedVote]:
        with self._folder.database.read() as transaction:
            return ask_votes.load(transaction)

    def hear(self, recording: bytes) -> str:
        """The words of a spoken question, from a WAV file's bytes. The sound is not kept."""
        return spoken_question(recording, self._folder.speech_options(True))
