"""Files that a form is given. They are read where they lie, and never imported."""

from pathlib import Path

from ragjury import InputError
from ragjury_gui.uploads.answer_files import DOCUMENT, Dropped, Uploads


class FormUploads(Uploads):
    """Holds the files for one purpose, such as passages or few-shot examples."""

    def content(self) -> Path | None:
        """The one file, or else the folder of them all, where a file that cannot be read is passed over."""
        files = self.files()
        if broken := next((file for file in files if file.error), None):
            raise InputError(broken.error)
        if not files:
            return None
        return self._path(files[0].name) if len(files) == 1 else self._folder

    def _describe(self, name: str) -> Dropped:
        return Dropped(name, DOCUMENT)
