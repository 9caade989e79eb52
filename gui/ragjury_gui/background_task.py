"""Long work that a page starts. It runs in a thread of the server, so that it outlives any page."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from ragjury import ModelError, RagjuryError
from ragjury.jobs.usage import RunEstimate, UsageRecord
from ragjury.judges.llm.endpoint_consent import Destination
from ragjury.models.spec import ModelSpec
from ragjury.project import Project
from ragjury.records import Cancelled, Progress, Watcher
from ragjury.records.remedies import worded_by
from ragjury.scoring.media_job import MediaProgress
from ragjury_gui.wording import PAGE_WORDING, explain, for_page

logger = logging.getLogger(__name__)

Work = Callable[[Watcher, threading.Event, UsageRecord], object]


@dataclass(frozen=True)
class Task:
    """A server function returns one, and `calls.py` then starts it or gives its `estimate`.

    `work` shows its progress, stops when the event is set, and can be run again to finish. `specs` name
    its models, whose addresses the page must have shown. Judging the project's claims has no `title`, and
    may say which `part` of them it judges, and whether it will `transcribe`.
    """

    title: str
    work: Work
    estimate: Callable[[], RunEstimate] | None = None
    specs: Sequence[str] = ()
    loads_a_model: bool = True
    part: str = ""
    transcribe: bool | None = None


@dataclass(frozen=True)
class TaskStatus:
    """`done` of `total` and `seconds_left` are of the current `stage`, within the current `part`.

    `loading` holds until the first batch is judged, which waits for the model. While `indexing`,
    media are being read.
    """

    state: Literal["running", "cancelling", "cancelled", "done", "failed"] = "running"
    part: str = ""
    stage: str = "Starting"
    done: int = 0
    total: int = 0
    seconds_left: float | None = None
    loading: bool = True
    indexing: bool = False
    error: str = ""


class TaskRun:
    """Starts at once, or when the run before it has stopped: two models might not fit in memory."""

    def __init__(self, project: Project, task: Task, after: "TaskRun | None") -> None:
        self.project = project
        self.task = task
        self.receipt = UsageRecord()
        self._status = TaskStatus(part=task.part, loading=task.loads_a_model)
        self._cancelled = threading.Event()
        self._first_batch: tuple[float, int] | None = None
        self._thread = threading.Thread(target=self._run, args=(after,), daemon=True)
        self._thread.start()

    @property
    def status(self) -> TaskStatus:
        status = self._status
        stopping = status.state == "running" and self._cancelled.is_set()
        return replace(status, state="cancelling") if stopping else status

    @property
    def active(self) -> bool:
        return self._status.state == "running"

    def cancel(self) -> None:
        self._cancelled.set()

    def wait(self, seconds: float | None = None) -> bool:
        """Return whether the run has ended."""
        self._thread.join(seconds)
        return not self._thread.is_alive()

    def _run(self, after: "TaskRun | None") -> None:
        if after:
            after.wait()
        with worded_by(PAGE_WORDING):
            try:
                with suppress(Cancelled):
                    self.task.work(self._advance, self._cancelled, self.receipt)
                if self.receipt.failure:
                    raise ModelError(self.receipt.failure)
            except Exception as error:
                if not isinstance(error, RagjuryError):
                    logger.exception("%s failed", self.task.title or "Scoring")
                self._status = replace(self._status, state="failed", error=explain(error))
            else:
                stopped = self._cancelled.is_set()
                self._status = replace(self._status, state="cancelled" if stopped else "done")

    def _advance(self, progress: Progress) -> None:
        """The pace is taken from the end of a stage's first batch, which leaves out loading the model."""
        status, now, stage = self._status, time.monotonic(), for_page(progress.stage)
        if stage != status.stage or progress.done <= status.done:
            self._first_batch = None
        seconds_left = None
        if self._first_batch:
            then, done_then = self._first_batch
            seconds_left = (now - then) / (progress.done - done_then) * (progress.total - progress.done)
        elif progress.done:
            self._first_batch = now, progress.done
        indexing = isinstance(progress, MediaProgress)
        self._status = replace(
            status,
            part=progress.part or self.task.part,
            stage=stage,
            done=progress.done,
            total=progress.total,
            seconds_left=seconds_left,
            # Work other than scoring may load a model in any of its stages.
            loading=status.loading and (indexing or bool(self.task.title) or not progress.done),
            indexing=indexing,
        )


def loads_a_model(spec: object) -> bool:
    """Whether a judge or a writer runs on this machine, at least in part."""
    return not isinstance(spec, str) or ModelSpec.parse(spec).cascade or not Destination.in_spec(spec)
