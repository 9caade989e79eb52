"""Trying a live system, collecting its answers, drafting questions for it, and its history."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import count as counting
from pathlib import Path
from threading import Event
from typing import Any

from ragjury import jobs
from ragjury.formats import Table
from ragjury.formats.answers.import_notes import describe_problems
from ragjury.formats.output_files import Output
from ragjury.formats.queries import Query, read_queries
from ragjury.formats.tables.safe_csv import QUESTION_COLUMNS, csv_bytes
from ragjury.imports.document_corpus import CorpusSpec
from ragjury.live import collection_job, question_drafts
from ragjury.live.api.systems import Given, Systems, valid_name
from ragjury.live.question_drafts import DEFAULT_QUESTIONS, DraftQuestion
from ragjury.live.request_pool import MOST_IN_A_ROW, RETRIES, TIMEOUT, Asking
from ragjury.live.run_summary import RunSummary, summaries
from ragjury.live.systems.connect import Contender
from ragjury.live.systems.definitions import Setting
from ragjury.metrics import ALL_METRICS
from ragjury.records import Answer, Cancelled, InputError, Progress
from ragjury.records.remedies import Remedy
from ragjury.reports.comparison import Comparison
from ragjury.reports.history import RunScore, latest_change, run_scores
from ragjury.reports.summary import scores_of
from ragjury.reports.view import View
from ragjury.store import answers
from ragjury.store import live_runs as runs
from ragjury.training.synthesis.pipeline import load_writer

Report = Callable[[Progress], None]
_MOST_WORKERS = 256
_LONGEST_TIMEOUT = 1e6
_CHECKED_ANSWERS = 200


@dataclass(frozen=True)
class Trial:
    """What was understood of one reply: the `answer`, found by these `paths` in the `raw` reply."""

    answer: Answer
    seconds: float
    input_tokens: int | None
    output_tokens: int | None
    paths: dict[str, str]
    raw: str
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Collected:
    """So many of the `run`'s answers were there `before`. It `gave_up` if the system seemed to be down."""

    run: RunSummary
    before: int
    gave_up: bool
    notes: tuple[str, ...]


@dataclass(frozen=True)
class History:
    """A live system's runs, oldest first, and the scores of those that have been scored.

    `comparison` sets the newest against an earlier one.
    """

    system: str
    runs: tuple[RunSummary, ...]
    scores: tuple[RunScore, ...]
    comparison: Comparison | None = None

    def to_dict(self) -> dict[str, Any]:
        """The history as `ragjury history --json` prints it."""
        return asdict(self)


class Runs(Systems):
    """A `target` is a `Service`, a `Pipeline`, a function or its "module:function".

    If it is None, it is what the project has stored under that name. So are `questions`: those of the last
    run.
    """

    def try_one(
        self,
        questions: Table,
        system: str,
        target: Given = None,
        *,
        timeout: float = TIMEOUT,
        progress: Report | None = None,
    ) -> Trial:
        """Ask the first question once, and store nothing. If it gets no answer, `RagjuryError` says why."""
        _check_pace(timeout)
        notes: list[str] = []
        query = self._queries(questions, system, notes)[0]
        contender = self._contender(system, target)
        with jobs.monitor(progress) as watch:
            notes += contender.target.prepare(watch)
        began = time.perf_counter()
        response = contender.target.ask(query, timeout)
        seconds = time.perf_counter() - began
        (answer,) = contender.answers(system, [(query, response)])
        tokens = response.input_tokens, response.output_tokens
        return Trial(
            answer, seconds, *tokens, contender.target.paths, response.raw, (*notes, *_remarks([answer]))
        )

    def run(
        self,
        questions: Table,
        system: str,
        target: Given = None,
        *,
        new: bool = True,
        replace: bool = False,
        note: str = "",
        concurrency: int | None = None,
        timeout: float = TIMEOUT,
        retries: int = RETRIES,
        progress: Report | None = None,
        cancel: Event | None = None,
    ) -> Collected:
        """Collect the system's answers as its next run. After `cancel` or an error, those so far are kept.

        With `new=False`, it asks only what the last run lacks, if that lacks any answer. A `target` takes the
        place of saved settings once it has answered; if it leaves some of them out, only with `replace`.
        `cancel` raises `Cancelled` only while documents are being indexed, before there is a run.
        """
        _check_pace(timeout, concurrency, retries)
        notes: list[str] = []
        name = valid_name(system)
        queries, contender = self._queries(questions, name, notes), self._contender(name, target)
        with jobs.monitor(progress, cancel) as watch:
            notes += contender.target.prepare(watch)
        with self._folder.create().database.write() as transaction:
            run = collection_job.begin(transaction, contender, queries, new, note.strip())
        if not (at_stake := self.displaced(name, contender.definition)):
            self._remember(name, contender.definition)
        asking = Asking(contender.target, concurrency or contender.target.workers, timeout, retries)
        with suppress(Cancelled), jobs.monitor(progress, cancel) as watch:
            collection_job.collect(self._folder.database, run, contender, queries, asking, watch)
        if asking.gave_up:
            notes.append(
                f"It gave no answer to {MOST_IN_A_ROW} questions in a row, so the rest were not asked."
            )
        with self._folder.database.read() as transaction:
            (summary,) = summaries(
                transaction, [r for r in runs.listing(transaction, name) if r.system == run.system]
            )
            ids = [heading.id for heading in answers.headings(transaction) if heading.system == run.system]
            notes += _remarks(list(answers.load(transaction, ids[:_CHECKED_ANSWERS]).values()))
        if at_stake:
            notes.append(self._resave(contender, at_stake, summary.answered > run.answered, replace))
        return Collected(summary, run.answered, asking.gave_up, tuple(notes))

    def draft_questions(
        self,
        documents: str | Path,
        count: int | None = None,
        *,
        writer: str | None = None,
        progress: Report | None = None,
        cancel: Event | None = None,
    ) -> tuple[Path, tuple[DraftQuestion, ...]]:
        """Have a model write up to `count` questions, to a new CSV file in the project, for review.

        `writer` is an LLM or a text-to-text model; by default, FLAN-T5 writes 30.
        """
        count = DEFAULT_QUESTIONS if count is None else count
        if count < 1:
            raise InputError(f"Ask for 1 question or more, not {count}.")
        model = load_writer(writer, (), 0)
        with jobs.monitor(progress, cancel) as watch:
            corpus = CorpusSpec.parse(str(documents)).open(self._folder.speech_options(), watch).corpus
            watch.will_use([model])
            drafted = question_drafts.draft(question_drafts.subjects(corpus, count), count, model, watch)
        folder = self._folder.create().path
        file = next(f for n in counting(1) if not (f := folder / f"questions-{n}.csv").exists())
        Output(file, "a draft of questions").write(csv_bytes(QUESTION_COLUMNS, map(asdict, drafted)))
        return file, tuple(drafted)

    def history(self, system: str | None = None) -> History:
        """A system's runs and their scores, by default those of the system that ran last."""
        with self._folder.database.read() as transaction:
            every = runs.listing(transaction)
            name = system or (every[-1].family if every else "")
            found = summaries(transaction, [run for run in every if run.family == name])
        if not found:
            known = ", ".join(dict.fromkeys(run.family for run in every))
            raise InputError(
                f'"{name}" has no runs. These have: {known}.' if known else "The project has no runs yet."
            )
        view = View.read(self._folder.database, None, 0.95)
        report = scores_of(view, list(ALL_METRICS.values()))
        scores = run_scores(view, report, {run.system for run in found})
        return History(name, found, scores, latest_change(view, report, found[-1].system))

    def last_run(self) -> RunSummary | None:
        with self._folder.database.read() as transaction:
            return next(iter(summaries(transaction, runs.listing(transaction)[-1:])), None)

    def _resave(self, contender: Contender, at_stake: Sequence[Setting], works: bool, replace: bool) -> str:
        """Save a run's settings over others if that is safe, and say what was done."""
        saved = f'The saved settings of "{contender.name}"'
        if not works:
            return f"{saved} stay, since these got no answer."
        if not replace and (dropped := [setting.name for setting in at_stake if setting.dropped]):
            return (
                f"{saved} stay, and a run that gives none uses them: these lack its {', '.join(dropped)}. "
                f"{Remedy.SAVE_IN_PLACE}"
            )
        self._remember(contender.name, contender.definition)
        return f"{saved} have changed. It had {'; '.join(map(str, at_stake))}"

    def _queries(self, questions: Table, system: str, notes: list[str]) -> list[Query]:
        if questions is not None:
            return read_queries(questions, notes)
        if self._folder.exists():
            with self._folder.database.read() as transaction:
                if history := runs.listing(transaction, system) or runs.listing(transaction):
                    return list(map(Query.model_validate, runs.questions(transaction, history[-1].system)))
        raise InputError(f"There are no questions yet. {Remedy.GIVE_QUESTIONS}")

    def _contender(self, system: str, target: Given) -> Contender:
        return Contender.open(system, self._definition(system, target), self._folder.speech_options())


def _check_pace(timeout: float, concurrency: int | None = None, retries: int = 0) -> None:
    workers = 1 if concurrency is None else concurrency
    if not (1 <= workers <= _MOST_WORKERS and 0 < timeout < _LONGEST_TIMEOUT and retries >= 0):
        raise InputError(
            f"{Remedy.CONCURRENCY} must be from 1 to {_MOST_WORKERS}, {Remedy.TIMEOUT} above 0, and "
            f"{Remedy.RETRIES} 0 or more."
        )


def _remarks(collected: list[Answer]) -> list[str]:
    notes = describe_problems(collected)
    bare = sum(answer.sources is None for answer in collected)
    if 0 < bare < len(collected):
        notes.append("Some replies came with no list of sources. Metrics that need sources leave those out.")
    elif bare:
        notes.append(
            "No sources were found, so only references can check the answers. If there are some, say where "
            f"{Remedy.WITH_SOURCES_PATH}."
        )
    return notes
