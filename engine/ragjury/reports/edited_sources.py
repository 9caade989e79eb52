"""The sources whose files have changed since they were imported."""

from pathlib import Path

from ragjury.formats.answers.import_notes import sample
from ragjury.formats.files import read_text
from ragjury.media.cache import content_of
from ragjury.records import RagjuryError, Source
from ragjury.reports.score_snapshot import ReportView
from ragjury.store import answers, sources
from ragjury.store.answer_filter import narrowed


def edited_sources(view: ReportView) -> list[str]:
    """The names of those that the view's answers use. A file is read only if its size or time has changed."""
    with view.database.read() as transaction:
        texts, media = sources.text_files(transaction), sources.media_files(transaction)
    edited = {digest for digest, (file, *stamp) in texts.items() if _text_differs(Path(file), stamp, digest)}
    edited.update(digest for digest, content, file in media if _bytes_differ(file, content))
    if not edited:
        return []
    with view.database.read() as transaction, narrowed(transaction, view.ids):
        return sorted({name for name, digest in answers.files(transaction) if digest in edited})


def edited_note(names: list[str]) -> str:
    return f"Edited since the import: {sample(names, 'source')}. The scores are of the earlier content."


# A file that has gone or cannot be read has not been edited, and the scores still hold.


def _text_differs(file: Path, stamp: list[int], digest: str) -> bool:
    try:
        status = file.stat()
        if [status.st_size, status.st_mtime_ns] == stamp or not file.is_file():
            return False
        return Source.from_text("", read_text(file, [])).digest != digest
    except (OSError, RagjuryError):
        return False


def _bytes_differ(file: Path, content: str) -> bool:
    try:
        return file.is_file() and content_of(file) != content
    except (OSError, RagjuryError):
        return False
