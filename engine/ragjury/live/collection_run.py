"""One run of a live system: try it on one question, or begin a run, collect it, and say what came of it."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from ragjury import jobs
from ragjury.formats.answers.import_notes import describe_problems
from ragjury.formats.queries import Query, read_queries
from ragjury.formats.tables.reader import Table
from ragjury.live.collection_job import CollectionJob, LocalPipelineJob, RequestJob
from ragjury.live.retry_policy import MOST_IN_A_ROW, RetryPolicy
from ragjury.live.run_summary import RunSummary, summaries
from ragjury.live.saved_systems import SavedSystems
from ragjury.live.systems.connect import ConnectedSystem
from ragjury.live.systems.definitions import SavedSetting
from ragjury.live.systems.rag_pipeline import PipelineTarget
from ragjury.records import Answer, Cancelled, InputError, Watcher
from ragjury.records.remedies import Remedy
from ragjury.records.runs import Run
from ragjury.scoring.project_folder import ProjectFolder
from ragjury.store import Transaction, answers, live_runs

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
class CollectedRun:
    """So many of the `run`'s answers were there `before`. It `gave_up` if the system seemed to be down."""

    run: RunSummary
    before: int
    gave_up: bool
    notes: tuple[str, ...]


def questions_for(folder: ProjectFolder, questions: Table, system: str, notes: list[str]) -> list[Query]:
    if questions is not None:
        return read_queries(questions, notes)
    if folder.exists():
        with folder.database.read() as transaction:
            if history := live_runs.listing(transaction, system) or live_runs.listing(transaction):
                return list(map(Query.model_validate, live_runs.questions(transaction, history[-1].system)))
    raise InputError(f"There are no questions yet. {Remedy.GIVE_QUESTIONS}")


def try_one(contender: ConnectedSystem, query: Query, timeout: float, notes: list[str]) -> Trial:
    began = time.perf_counter()
    response = contender.target.ask(query, timeout)
    seconds = time.perf_counter() - began
    (answer,) = contender.answers(contender.name, [(query, response)])
    tokens, paths = (response.input_tokens, response.output_tokens), contender.target.paths
    return Trial(answer, seconds, *tokens, paths, response.raw, (*notes, *_remarks([answer])))


def collect(
    folder: ProjectFolder,
    run: Run,
    contender: ConnectedSystem,
    queries: Sequence[Query],
    policy: RetryPolicy,
    replace: bool,
    notes: list[str],
    watch: Watcher,
) -> CollectedRun:
    database, saved_systems, target = folder.database, SavedSystems(folder), contender.target
    if not (at_stake := saved_systems.displaced(contender.name, contender.definition)):
        saved_systems.save(contender.name, contender.definition)
    job: CollectionJob[Any, Any] = (
        LocalPipelineJob(database, run, contender, queries, target)
        if isinstance(target, PipelineTarget) and target.writer.chat.address is None
        else RequestJob(database, run, contender, queries, policy)
    )
    with suppress(Cancelled):
        jobs.run(job, database, watch)
    if policy.gave_up:
        notes.append(f"It gave no answer to {MOST_IN_A_ROW} questions in a row, so the rest were not asked.")
    with database.read() as transaction:
        listed = live_runs.listing(transaction, contender.name)
        (summary,) = summaries(transaction, [own for own in listed if own.system == run.system])
        ids = [heading.id for heading in answers.headings(transaction) if heading.system == run.system]
        notes += _remarks(list(answers.load(transaction, ids[:_CHECKED_ANSWERS]).values()))
    if at_stake:
        notes.append(_resave(saved_systems, contender, at_stake, summary.answered > run.answered, replace))
    return CollectedRun(summary, run.answered, policy.gave_up, tuple(notes))


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def begin(
    transaction: Transaction, contender: ConnectedSystem, queries: Sequence[Query], new: bool, note: str
) -> Run:
    """Unless it is to be `new`, go on with the last run if that lacks answers.

    Only the user can know that the system is still the same, so going on is never the default.
    """
    name, definition = contender.name, contender.definition
    rows = [query.model_dump(exclude_defaults=True) for query in queries]
    last = max(live_runs.listing(transaction, name), key=lambda run: run.number, default=None)
    if last and last.lacking and not new:
        if note not in ("", last.note) or not _is_same(transaction, last, contender, rows):
            raise InputError(
                f"{last.system} had other questions, settings, documents or another note, so it cannot go "
                "on with these. Give the same ones, or begin a new run."
            )
        contender.target.paths.update(live_runs.paths(transaction, last.system) | contender.target.paths)
        return last
    number = 1 + max((run.number for run in live_runs.versions(transaction) if run.family == name), default=0)
    for taken in (name, f"{name}@{number}"):
        if answers.query_ids(transaction, taken):
            raise InputError(
                f'The project has imported answers under the name "{taken}". Choose {Remedy.ANOTHER_SYSTEM}.'
            )
    run = Run(
        f"{name}@{number}", name, number, now(), definition.description, definition.signature, note, len(rows)
    )
    live_runs.add(transaction, run, rows)
    live_runs.set_paths(transaction, run.system, contender.target.paths)
    return run


def _is_same(
    transaction: Transaction, run: Run, contender: ConnectedSystem, questions: list[dict[str, Any]]
) -> bool:
    corpus = live_runs.paths(transaction, run.system).get("corpus")
    then = run.signature, corpus, live_runs.questions(transaction, run.system)
    return then == (contender.definition.signature, contender.target.paths.get("corpus"), questions)


def _resave(
    saved_systems: SavedSystems,
    contender: ConnectedSystem,
    at_stake: Sequence[SavedSetting],
    works: bool,
    replace: bool,
) -> str:
    """Save a run's settings over others if that is safe, and say what was done."""
    saved = f'The saved settings of "{contender.name}"'
    if not works:
        return f"{saved} stay, since these got no answer."
    if not replace and (dropped := [setting.name for setting in at_stake if setting.dropped]):
        return (
            f"{saved} stay, and a run that gives none uses them: these lack its {', '.join(dropped)}. "
            f"{Remedy.SAVE_IN_PLACE}"
        )
    saved_systems.save(contender.name, contender.definition)
    return f"{saved} have changed. It had {'; '.join(map(str, at_stake))}"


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
