"""The temporary folders that uploads lie in. Their paths mean nothing to the user."""

import os
import re
import tempfile
from pathlib import Path

# Messages call a folder of sources by its name.
_NAME = "the added files"
_PREFIX = "ragjury-upload-"
_START = re.escape(str(Path(tempfile.gettempdir()).resolve() / _PREFIX))
_SEPARATOR = re.escape(os.sep)
_FOLDER = re.compile(rf"{_START}\w+{_SEPARATOR}(?:{_NAME}{_SEPARATOR})?")


class UploadFolder:
    """A new, empty folder, until it is closed."""

    def __init__(self) -> None:
        self._temporary = tempfile.TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True)
        self.path = Path(self._temporary.name).resolve() / _NAME
        self.path.mkdir()

    def close(self) -> None:
        self._temporary.cleanup()


def without_upload_folders(message: str) -> str:
    """An uploaded file is called by the name that the user gave it."""
    return _FOLDER.sub("", message)
