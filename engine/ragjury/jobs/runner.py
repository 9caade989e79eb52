"""Runs any job: progress, cancelling, counting tokens, saving on error, and Ray."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from ragjury.jobs.job import Item, Job, Model, Output
from ragjury.models.cancellation import is_cancelled
from ragjury.models.llm.chat import Chat, Usage
from ragjury.models.ray_cluster import current_cluster
from ragjury.records import Progress, Verdict, Watcher
from ragjury.store import Database, known_judges
from ragjury.store.known_judges import Cost

# Within a long batch, what has come is saved and shown after so many seconds.
_SAVE_WITHIN = 0.5


def estimate(*jobs: Job[Any, Any, Any]) -> Usage:
    """What these jobs are likely to take. Nothing is sent."""
    return sum((job.cost(batch) for job in jobs for batch in job.pending()), Usage())


def run(job: Job[Model, Item, Output], database: Database, watch: Watcher) -> None:
    """Do the job, and save as it goes. What was done or paid for is saved however the run ends.

    The project's file is free while the model works.
    """

    def save(outputs: list[Output], cost: Cost) -> None:
        job.before_save(outputs)
        with database.write() as transaction:
            if outputs:
                job.save(transaction, outputs)
            if job.account:
                known_judges.add_cost(transaction, job.account, cost)

    _drive(job, save, watch)


def results(
    job: Job[Model, Item, Output], watch: Watcher, keep: Callable[[list[Output]], None] = lambda _: None
) -> list[Output]:
    """Do the job with no project, and return its outputs. `keep` gets them whenever `run` would save."""
    found: list[Output] = []

    def save(outputs: list[Output], _: Cost) -> None:
        found.extend(outputs)
        keep(outputs)

    _drive(job, save, watch)
    return found


class _Unsaved:
    """The outputs since the last save, and what they took."""

    def __init__(self, job: Job[Any, Any, Any], save: Callable[[list[Any], Cost], None]) -> None:
        self._job, self._save = job, save
        self.outputs: list[Any] = []
        self._usage, self._since = _used(self._job.chat), time.perf_counter()

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._since

    def save(self) -> None:
        outputs, usage = self.outputs, _used(self._job.chat)
        judged = sum(isinstance(output, Verdict) for output in outputs)
        cost = Cost(**asdict(usage - self._usage), checks=judged, seconds=self.seconds)
        self.outputs, self._usage = [], usage
        if outputs or (cost.requests and self._job.account):
            self._save(outputs, cost)
            self._since = time.perf_counter()


def _drive(job: Job[Model, Item, Output], save: Callable[[list[Output], Cost], None], watch: Watcher) -> None:
    total, done, unsaved = len(job), 0, _Unsaved(job, save)
    if not total:
        return

    def report(further: int = 0) -> None:
        watch(Progress(job.stage, min(done + further, total), total))

    try:
        report()
        for batch, outputs in _worked(job, report):
            count = 0
            for output in outputs:
                if output is not None:
                    unsaved.outputs.append(output)
                    count += 1
                # A list has come all at once, and is saved in one piece.
                if isinstance(outputs, Iterator) and unsaved.seconds > max(_SAVE_WITHIN, job.saves_every):
                    unsaved.save()
                    # The work sees a cancellation by itself, and first yields what has been paid for.
                    if not is_cancelled():
                        report(min(count, len(batch)))
            done += len(batch)
            if unsaved.seconds >= job.saves_every:
                unsaved.save()
            report()
    finally:
        unsaved.save()


def _worked(
    job: Job[Model, Item, Output], tick: Callable[[], None]
) -> Iterator[tuple[Sequence[Item], Iterable[Output | None]]]:
    cluster = current_cluster()
    if cluster and job.runs_on_ray:
        remote = partial(_on_worker, job.work, job.can_work_here)
        for batch, (outputs, used) in cluster.map(remote, _Sent(job.model, job.chat), job.pending(), tick):
            if job.chat:
                job.chat.count(used)
            yield batch, job.work(job.model, batch) if outputs is None else outputs
    else:
        for batch in job.pending():
            yield batch, job.work(job.model, batch)


@dataclass(frozen=True)
class _Sent:
    """A job's model, with the chat model inside it, so that a worker can count the tokens of its copy."""

    model: Any
    chat: Chat | None

    @property
    def signature(self) -> str | None:
        return getattr(self.model, "signature", None)


def _on_worker(
    work: Callable[[Model, Sequence[Item]], Iterable[Output]],
    can_work_here: Callable[[Model, Sequence[Item]], bool],
    sent: _Sent,
    batch: Sequence[Item],
) -> tuple[list[Output] | None, Usage]:
    before = _used(sent.chat)
    outputs = list(work(sent.model, batch)) if can_work_here(sent.model, batch) else None
    return outputs, _used(sent.chat) - before


def _used(chat: Chat | None) -> Usage:
    return chat.usage if chat else Usage()
