"""A scoring run, or other long work, in a thread of the server, so that it outlives any page."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from ragjury import ModelError, RagjuryError
from ragjury.jobs.usage import UsageRecord
from ragjury.judges.llm.destinations import CASCADE, Destination, takes_tokens
from ragjury.project import METRICS, Judge, Progress, Project
from ragjury.project.running import Reading
from ragjury.records import Cancelled, Watcher
from ragjury_gui.wording import explain

logger = logging.getLogger(__name__)

_MEDIA_PART = "the answers with audio and video"
_LABELLED_PART = "the labelled checks, to compare judges"


@dataclass(frozen=True)
class JobStatus:
    """`done` of `total` and `seconds_left` are of the current `stage`, within the current `part`.

    `loading` holds until the first batch is judged, which waits for the model. While `indexing`,
    media are being read. `errand` is the title of work that is not scoring.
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
    errand: str = ""


@dataclass(frozen=True)
class Scoring:
    """What is None stays as the project has it. `rederive` holds while another decomposer's claims remain.

    The metric `first` is scored before the others.
    """

    judge: str | Judge | None = None
    transcribe: bool | None = None
    decomposer: str | None = None
    rederive: bool = False
    first: str = ""
    faithfulness: str | None = None


@dataclass(frozen=True)
class Comparing:
    """Have these judges answer the labelled checks."""

    judges: tuple[str | Judge, ...]


@dataclass(frozen=True)
class Errand:
    """`run` reports its progress, stops when the event is set, and can be run again to finish its work."""

    title: str
    run: Callable[[Callable[[Progress], None], threading.Event, UsageRecord], object]
    loads_a_model: bool = False


Task = Scoring | Comparing | Errand


class Job:
    """Starts at once, or when the job before it has stopped: two models might not fit in memory.

    `add_media` imports more answers once the others are scored, which then need not wait for their models.
    """

    def __init__(
        self,
        project: Project,
        task: Task,
        after: "Job | None",
        add_media: Callable[[Watcher], object] | None = None,
    ) -> None:
        self.project = project
        self.task = task
        self.receipt = UsageRecord()
        self._add_media = add_media
        self._status = JobStatus()
        if isinstance(task, Errand):
            self._status = JobStatus(loading=task.loads_a_model, errand=task.title)
        self._cancelled = threading.Event()
        self._first_batch: tuple[float, int] | None = None
        self._thread = threading.Thread(target=self._run, args=(after,), daemon=True)
        self._thread.start()

    @property
    def judge_name(self) -> str:
        """What a page sends back to have this job taken up again."""
        if isinstance(self.task, Comparing):
            return _LABELLED_PART
        if isinstance(self.task, Errand):
            return self.task.title
        return self.task.judge if isinstance(self.task.judge, str) else ""

    @property
    def transcribe(self) -> bool | None:
        return self.task.transcribe if isinstance(self.task, Scoring) else None

    @property
    def status(self) -> JobStatus:
        status = self._status
        stopping = status.state == "running" and self._cancelled.is_set()
        return replace(status, state="cancelling") if stopping else status

    @property
    def active(self) -> bool:
        return self._status.state == "running"

    def cancel(self) -> None:
        self._cancelled.set()

    def wait(self, seconds: float | None = None) -> bool:
        """Return whether the job has ended."""
        self._thread.join(seconds)
        return not self._thread.is_alive()

    def _run(self, after: "Job | None") -> None:
        if after:
            after.wait()
        try:
            if isinstance(self.task, Comparing):
                self._compare(self.task)
            elif isinstance(self.task, Errand):
                self._do(self.task)
            else:
                self._score_all(self.task)
            self._status = replace(self._status, state="cancelled" if self._cancelled.is_set() else "done")
        except Exception as error:
            if not isinstance(error, RagjuryError):
                logger.exception("%s failed", self._status.errand or "Scoring")
            self._status = replace(self._status, state="failed", error=explain(error))

    def _compare(self, task: Comparing) -> None:
        self._status = JobStatus(part=_LABELLED_PART, loading=_loads_a_model(task.judges[0]))
        self.project.judges.compare(
            *task.judges, progress=self._advance, cancel=self._cancelled, receipt=self.receipt
        )

    def _do(self, errand: Errand) -> None:
        with suppress(Cancelled):
            errand.run(self._advance, self._cancelled, self.receipt)
        if self.receipt.failure:
            raise ModelError(self.receipt.failure)

    def _score_all(self, task: Scoring) -> None:
        overview = self.project.overview()
        judge = task.judge or overview.judge
        self._status = JobStatus(loading=_loads_a_model(judge))
        # A job that is taken up again must not pay once more for the claims that it has made.
        if task.rederive and not self.project.estimate(judge=judge, decomposer=task.decomposer).frozen:
            task = replace(task, rederive=False)
        specs = (judge, task.decomposer or overview.decomposer)
        if any(isinstance(spec, str) and takes_tokens(spec) for spec in specs):
            self.receipt.expected = self.project.estimate(
                judge=judge,
                decomposer=task.decomposer,
                rederive=task.rederive,
                faithfulness=task.faithfulness,
            )
        # An upgrade moves every metric at once.
        for part, metrics in [("", None)] if self.project.upgrade() else self._parts(task.first):
            self._score(part, metrics, task)
            task = replace(task, rederive=False)
        if self._add_media:
            with suppress(Cancelled):
                self._status = JobStatus(part=_MEDIA_PART, loading=self._status.loading)
                self._watch_import(Progress("Reading the media", 0, 0))
                self._add_media(self._watch_import)
            self._score(_MEDIA_PART, None, task)

    def _score(self, part: str, metrics: list[str] | None, task: Scoring) -> None:
        if not self._cancelled.is_set():
            self._status = JobStatus(part=part, loading=self._status.loading)
            self.project.score(
                metrics,
                judge=task.judge,
                decomposer=task.decomposer,
                rederive=task.rederive,
                faithfulness=task.faithfulness,
                transcribe=task.transcribe,
                progress=self._advance,
                cancel=self._cancelled,
                receipt=self.receipt,
            )
            if self.receipt.failure:
                raise ModelError(self.receipt.failure)

    def _watch_import(self, progress: Progress) -> None:
        self._advance(Reading(progress.stage, progress.done, progress.total))
        if self._cancelled.is_set():
            raise Cancelled

    def _parts(self, first: str) -> list[tuple[str, list[str] | None]]:
        """The leading metric goes first, so that Results has something to show early."""
        possible = [row.metric for row in self.project.overview().coverage if row.answers]
        if len(possible) < 2:
            return [("", None)]
        first = first if first in possible else possible[0]
        return [(f"1 of 2: {METRICS[first].title}", [first]), ("2 of 2: the other metrics", None)]

    def _advance(self, progress: Progress) -> None:
        """The pace is taken from the end of a stage's first batch, which leaves out loading the model."""
        status, now = self._status, time.monotonic()
        if progress.stage != status.stage or progress.done <= status.done:
            self._first_batch = None
        seconds_left = None
        if self._first_batch:
            then, done_then = self._first_batch
            seconds_left = (now - then) / (progress.done - done_then) * (progress.total - progress.done)
        elif progress.done:
            self._first_batch = now, progress.done
        indexing = isinstance(progress, Reading)
        self._status = replace(
            status,
            stage=progress.stage,
            done=progress.done,
            total=progress.total,
            seconds_left=seconds_left,
            # An errand may load a model in any of its stages.
            loading=status.loading and (indexing or bool(status.errand) or not progress.done),
            indexing=indexing,
        )


def _loads_a_model(judge: str | Judge) -> bool:
    return not isinstance(judge, str) or judge.lower().startswith(CASCADE) or not Destination.in_spec(judge)
