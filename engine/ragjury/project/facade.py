"""The one object that programs and front ends use."""

from pathlib import Path

from ragjury.annotation.api import Labels
from ragjury.arena.api import Arena
from ragjury.live.workflow import Live
from ragjury.project.backup import Backup, back_up
from ragjury.project.intake import Intake
from ragjury.project.running import Running
from ragjury.qa.workflow import Qa
from ragjury.records import Source
from ragjury.scoring.inspection import Inspection, inspect
from ragjury.scoring.project_folder import PathLike, ProjectFolder
from ragjury.store import sources as stored_sources
from ragjury.training.api import Training


class Project(Intake, Running):
    """A folder of answers, verdicts and scores. Several threads and processes may use it at once.

    Nothing is written until the first import, or `create`.
    """

    @property
    def folder(self) -> ProjectFolder:
        """The handle that workflows are given."""
        return self

    def inspect(self, system: str, query_id: str) -> Inspection:
        """One answer, its claims, and the verdicts and evidence behind its scores."""
        return inspect(self.database, system, query_id)

    def source(self, digest: str) -> Source | None:
        """A piece of the project's evidence, with its index if it is media that has been read."""
        with self.database.read() as transaction:
            return stored_sources.load(transaction, [digest]).get(digest)

    def backup(self, folder: PathLike, *, with_media: bool = False, overwrite: bool = False) -> Backup:
        """Copy the project to a new or empty folder, which then opens as a project.

        `with_media` also copies the recordings, images and PDFs that lie outside it. `overwrite` replaces
        an earlier backup, once the new one is whole.
        """
        return back_up(self.database, Path(folder), with_media, overwrite)

    @property
    def labels(self) -> Labels:
        """Annotation sessions, people's labels, and what they say about the judge."""
        return Labels(self.database)

    @property
    def arena(self) -> Arena:
        """Battles between the systems, the votes on them, and the leaderboard."""
        return Arena(self)

    @property
    def training(self) -> Training:
        """Judges trained on the user's documents, or adapted to people's labels."""
        return Training(self)

    @property
    def qa(self) -> Qa:
        """Multiple-choice questions, answered with and without retrieval."""
        return Qa(self)

    @property
    def live(self) -> Live:
        """Systems that can be asked, their runs, and their history."""
        return Live(self)
