"""What the server holds between requests: the open project, its scoring job and the dropped files."""

import json
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from functools import partial
from importlib.resources import as_file, files
from pathlib import Path
from typing import Any, Generic, TypeVar, cast

from ragjury import InputError
from ragjury.annotation.calibration.judge_list import Comparison
from ragjury.judges.llm.destinations import takes_tokens
from ragjury.live.api import Asker
from ragjury.project import METRICS, Inventory, Judge, Overview, Project
from ragjury.project.reporting import FullReport
from ragjury.records import Watcher, digest
from ragjury_gui.background_job import Job, Scoring, Task
from ragjury_gui.home_folder import Home
from ragjury_gui.uploads.answer_files import Tray
from ragjury_gui.uploads.form_files import PageTray

_PATIENCE_S = 5.0
DEMO_MEDIA = "media.jsonl"

T = TypeVar("T")


class Busy(InputError):
    """It holds only while the job runs, so the job's bar shows it, and no page keeps it."""


class _Latest(Generic[T]):
    """Computes something once for each state of a project, so that sorting, paging and search are quick."""

    def __init__(self, compute: Callable[[Project], T]) -> None:
        self._compute = compute
        self._known: dict[tuple[Path, str], T] = {}
        self._lock = threading.Lock()

    def of(self, project: Project, stale: bool = False) -> T:
        """With `stale`, what is known of an earlier state will do."""
        with self._lock:
            if stale and (earlier := [v for (path, _), v in self._known.items() if path == project.path]):
                return earlier[0]
            state = project.path, project.revision()
            if state not in self._known:
                self._known = {state: self._compute(project)}
            return self._known[state]


class Workspace:
    """Opens `folder`, or else the last project, or else the demo. Every browser tab shares it.

    `judge` scores whenever no judge is named; without it, that is the project's last judge.
    """

    def __init__(self, home: Home, folder: Path | None = None, judge: Judge | None = None) -> None:
        self.home = home
        self.tray = Tray()
        self.page_trays: dict[str, PageTray] = defaultdict(PageTray)
        self.job: Job | None = None
        # What a page holds on to while this project is open.
        self.kept: dict[str, Any] = {}
        self._judge = judge
        self._lock = threading.RLock()
        self._overview = _Latest(Project.overview)
        self._report = _Latest(Project.report)
        self._comparison = _Latest(lambda project: project.judges.compare())
        self._inventory = _Latest(Project.inventory)
        self._stamps = _Latest(lambda project: project.labels.logins.stamps())
        self._views: _Latest[dict[Hashable, Any]] = _Latest(lambda _: {})
        self.open(folder or next(iter(home.recent()), home.demo))

    def open(self, folder: Path) -> None:
        """Switch to a project, creating it if need be. The demo is filled in, and scored."""
        with self._lock:
            try:
                project = Project(folder.expanduser().resolve()).create()
            except OSError as error:
                raise InputError(f"{folder} cannot be opened: {error.strerror}.") from None
            self.cancel()
            self._close_asker()
            self.project, self.kept = project, {}
            self.tray.forget_imported()
            self.home.remember(project.path)
            if self.is_demo:
                self._run_demo()

    @property
    def is_demo(self) -> bool:
        return self.project.path == self.home.demo

    @property
    def token(self) -> str:
        return digest(str(self.project.path))

    @property
    def asker(self) -> Asker:
        with self._lock:
            if "asker" not in self.kept:
                self.kept["asker"] = self.project.live.asker(self._judge)
            return cast(Asker, self.kept["asker"])

    def has_answers(self) -> bool:
        return self.project.exists() and bool(self.overview().systems)

    def overview(self) -> Overview:
        return self._overview.of(self.project)

    def report(self) -> FullReport:
        return self._report.of(self.project)

    def comparison(self, fresh: bool = False) -> Comparison:
        """It is not taken again after each batch of a job: a judge would be measured on its first checks."""
        job = self.own_job()
        return self._comparison.of(self.project, stale=bool(job and job.active and not fresh))

    def inventory(self) -> Inventory:
        """It reads every answer, so it is not taken again after each batch of a job."""
        job = self.own_job()
        return self._inventory.of(self.project, stale=bool(job and job.active))

    def once(self, key: Hashable, compute: Callable[[Project], T]) -> T:
        """What `compute` gives, kept under `key` until the project changes."""
        project = self.project
        known = self._views.of(project)
        if key not in known:
            known[key] = compute(project)
        return cast(T, known[key])

    def login_stamps(self) -> dict[str, str]:
        return self._stamps.of(self.project)

    def is_scored(self) -> bool:
        """Whether every metric that the data allows has been through the judge, for every answer."""
        settled = Counter(score.metric for score in self.report().answers if score.status != "pending")
        rows = [row for row in self.overview().coverage if not METRICS[row.metric].pooled]
        return all(settled[row.metric] >= row.answers for row in rows)

    def own_job(self) -> Job | None:
        """The last job, unless it belongs to a project that was open before."""
        return self.job if self.job and self.job.project is self.project else None

    def last_errand(self) -> str:
        job = self.own_job()
        return job.status.errand if job else ""

    def score(self, judge: str | None = None, transcribe: bool | None = None, first: str = "") -> None:
        """Naming the judge of the last job takes that job up again, whatever else it was to do."""
        last = self.own_job()
        again = last is not None and judge and judge == last.judge_name
        first = first or (last.task.first if last and isinstance(last.task, Scoring) else "")
        self.start(last.task if last and again else Scoring(judge or self._judge, transcribe, first=first))

    def start(self, task: Task) -> None:
        with self._lock:
            self.require_idle()
            add_media = partial(_add_demo_media, self.project) if self._lacks_demo_media() else None
            self.job = Job(self.project, task, self.job, add_media)

    def cancel(self) -> None:
        if self.job:
            self.job.cancel()

    def dismiss(self) -> None:
        """Forget a job that has stopped."""
        with self._lock:
            if self.job and not self.job.active:
                self.job = None

    def require_idle(self) -> None:
        if (job := self.own_job()) and job.active:
            work = job.status.errand or "Scoring"
            raise Busy(f"{work} is running. Wait for it to finish, or cancel it first.")

    def close(self) -> bool:
        """Stop the job and delete the dropped files. Return whether the job stopped in time."""
        self.cancel()
        self._close_asker()
        for tray in (self.tray, *self.page_trays.values()):
            tray.close()
        return self.job is None or self.job.wait(_PATIENCE_S)

    def _close_asker(self) -> None:
        if "asker" in self.kept:
            self.asker.close()

    def _run_demo(self) -> None:
        if not self.has_answers():
            with as_file(files("ragjury_demo") / "answers.jsonl") as answers:
                self.project.import_files(answers)
        # An LLM costs tokens, so it never starts unasked.
        free = not any(map(takes_tokens, (self.overview().judge, self.overview().decomposer)))
        # Nor does a run that would set labels aside.
        ahead = self.project.upgrade()
        if free and not (ahead and ahead.labels) and (not self.is_scored() or self._lacks_demo_media()):
            self.score()

    def _lacks_demo_media(self) -> bool:
        answers = files("ragjury_demo") / DEMO_MEDIA
        if not (self.is_demo and answers.is_file()):
            return False
        first = json.loads(answers.read_text(encoding="utf-8").partition("\n")[0])
        return all(query.query_id != first["query_id"] for query in self.overview().queries)


def _add_demo_media(project: Project, watch: Watcher) -> None:
    with as_file(files("ragjury_demo") / DEMO_MEDIA) as answers:
        project.import_files(answers, copy_media=True, progress=watch)
