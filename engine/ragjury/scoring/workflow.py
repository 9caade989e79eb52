"""What each part of `Project.arena`, `.training`, `.qa` and `.live` stands on."""

from ragjury.scoring.project_folder import Folder
from ragjury.store import Database


class Part:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    @property
    def _database(self) -> Database:
        return self._folder._database
