"""One run: begin it or go on with it, and store its answers as they come."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from ragjury.formats.queries import Query
from ragjury.live.request_pool import Asking, Outcome
from ragjury.live.systems.connect import Contender
from ragjury.records import InputError, Progress, Watcher
from ragjury.records.runs import Run
from ragjury.store import Database, Transaction, answers, live_runs, sources


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def begin(
    transaction: Transaction, contender: Contender, queries: Sequence[Query], new: bool, note: str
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
                f'The project has imported answers under the name "{taken}". Choose another --system.'
            )
    run = Run(
        f"{name}@{number}", name, number, now(), definition.description, definition.signature, note, len(rows)
    )
    live_runs.add(transaction, run, rows)
    live_runs.set_paths(transaction, run.system, contender.target.paths)
    return run


def _is_same(
    transaction: Transaction, run: Run, contender: Contender, questions: list[dict[str, Any]]
) -> bool:
    corpus = live_runs.paths(transaction, run.system).get("corpus")
    then = run.signature, corpus, live_runs.questions(transaction, run.system)
    return then == (contender.definition.signature, contender.target.paths.get("corpus"), questions)


def collect(
    database: Database,
    run: Run,
    contender: Contender,
    queries: Sequence[Query],
    asking: Asking,
    watch: Watcher,
) -> None:
    """Questions that were never asked come before those that failed, which might fail again."""
    with database.read() as transaction:
        held = answers.query_ids(transaction, run.system)
        tried = {call.query_id for call in live_runs.calls(transaction, run.system)}
    waiting = sorted(
        (query for query in queries if query.id not in held), key=lambda query: query.id in tried
    )
    done = len(queries) - len(waiting)

    def save(outcomes: list[Outcome]) -> None:
        nonlocal done
        if not outcomes:
            return
        new = contender.answers(
            run.system, [(query, response) for query, _, response in outcomes if response]
        )
        with database.write() as transaction:
            # Another process may be collecting the same run.
            there = answers.query_ids(transaction, run.system)
            answers.add(transaction, [answer for answer in new if answer.query_id not in there])
            sources.locate(
                transaction, [source for answer in new for source in answer.material if source.media]
            )
            live_runs.save_calls(
                transaction, run.system, [call for _, call, _ in outcomes if call.query_id not in there]
            )
            live_runs.set_paths(transaction, run.system, contender.target.paths)
        done += len(outcomes)

    asking.run(waiting, save, lambda: watch(Progress(f"Asking {run.system}", done, len(queries))))
