"""Starts the engine's long work for a page, and words what it says in that page's terms."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from threading import Event

from ragjury import RagjuryError
from ragjury.jobs.usage import UsageRecord
from ragjury.project import Progress
from ragjury_gui.background_job import Errand
from ragjury_gui.wording import reword
from ragjury_gui.workspace import Workspace

Report = Callable[[Progress], None]


@dataclass(frozen=True)
class Voice:
    """Puts the page's `controls` in place of flags, leaves out temporary folders, and then may `finish`."""

    controls: Mapping[str, str]
    finish: Callable[[str], str] = str

    def plain(self, workspace: Workspace, message: str) -> str:
        for tray in list(workspace.page_trays.values()):
            message = tray.without_folder(message)
        for flag, control in self.controls.items():
            message = message.replace(flag, control)
        return self.finish(reword(message))

    @contextmanager
    def plainly(self, workspace: Workspace) -> Iterator[None]:
        try:
            yield
        except RagjuryError as error:
            error.args = (self.plain(workspace, str(error)),)
            raise

    def start_errand(
        self,
        workspace: Workspace,
        title: str,
        work: Callable[[Report, Event, UsageRecord], object],
        loads_a_model: bool = True,
    ) -> None:
        def run(report: Report, cancel: Event, receipt: UsageRecord) -> None:
            with self.plainly(workspace):
                work(
                    lambda step: report(replace(step, stage=self.plain(workspace, step.stage))),
                    cancel,
                    receipt,
                )

        workspace.start(Errand(title, run, loads_a_model))
