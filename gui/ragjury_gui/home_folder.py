"""The user's own folder: projects made in the browser, the demo, and the list of recent projects."""

import json
import logging
import os
from dataclasses import dataclass
from pathlib import Path

from ragjury import InputError, atomic_write
from ragjury.project import Project

logger = logging.getLogger(__name__)

_MOST_RECENT = 8


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def of_user(cls) -> "Home":
        return cls(Path(os.environ.get("RAGJURY_HOME") or "~/ragjury").expanduser().resolve())

    @property
    def projects(self) -> Path:
        return self.path / "projects"

    @property
    def demo(self) -> Path:
        return (self.path / "made-up-demo").resolve()

    def locate(self, name: str) -> Path:
        """A bare name means a folder under `projects`; a full path means itself."""
        if not name.strip():
            raise InputError("Give the project a name, or the full path of a folder.")
        try:
            return (self.projects / Path(name.strip()).expanduser()).resolve()
        except (OSError, ValueError, RuntimeError):
            raise InputError(f'"{name}" cannot be the name of a folder.') from None

    def recent(self) -> list[Path]:
        """The projects opened before that still exist, the last one first."""
        try:
            listed = [Path(folder) for folder in json.loads(self._list.read_bytes())]
            return [folder for folder in listed if Project(folder).exists()]
        except (OSError, ValueError, TypeError):
            return []

    def remember(self, folder: Path) -> None:
        folders = [str(each) for each in dict.fromkeys([folder, *self.recent()])][:_MOST_RECENT]
        try:
            atomic_write.write(self._list, json.dumps(folders, indent=2).encode())
        except OSError as error:
            logger.warning("The list of recent projects cannot be saved in %s: %s", self.path, error.strerror)

    @property
    def _list(self) -> Path:
        return self.path / "recent.json"
