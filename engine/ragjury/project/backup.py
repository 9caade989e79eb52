"""Copies a project while it may be in use. The copy is itself a project."""

import shutil
import uuid
from dataclasses import dataclass
from pathlib import Path

from ragjury.media.files import Unreadable, original
from ragjury.project.keeping import keep
from ragjury.records import InputError, Source, StoreError
from ragjury.store import FILE_NAME, Database, sources

_PASSING = shutil.ignore_patterns("project*.duckdb*", ".new-*", ".draft", "*.tmp", "run.lock")


@dataclass(frozen=True)
class Backup:
    """It takes so many `bytes`. It still needs the `outside` files of media, which lie elsewhere."""

    path: str
    bytes: int
    outside: tuple[str, ...]


def back_up(database: Database, destination: Path, with_media: bool) -> Backup:
    """The copy appears whole or not at all."""
    folder, destination = database.path.parent.resolve(), destination.expanduser().resolve()
    if destination.is_relative_to(folder):
        raise InputError(f"{destination} is inside the project. Choose a folder elsewhere.")
    draft = destination.with_name(f".{destination.name}-{uuid.uuid4().hex[:8]}")
    try:
        if destination.exists() and (not destination.is_dir() or any(destination.iterdir())):
            raise InputError(f"{destination} exists and is not empty. Choose a new folder.")
        draft.mkdir(parents=True)
        # The database comes first, so every file that it names is there to be copied.
        database.copy_to(draft / FILE_NAME)
        shutil.copytree(folder, draft, ignore=_PASSING, dirs_exist_ok=True, copy_function=shutil.copyfile)
        for place in (draft, *filter(Path.is_dir, draft.rglob("*"))):
            place.chmod(place.stat().st_mode | 0o700)  # The project may have been read-only.
        outside = _media_outside(Database(draft), with_media)
        size = sum(file.stat().st_size for file in draft.rglob("*") if file.is_file())
        if destination.exists():
            destination.rmdir()
        draft.rename(destination)
    except shutil.Error as error:
        file, _, cause = error.args[0][0]
        raise StoreError(f"Cannot copy {file} ({cause}). Mend that, and make the backup again.") from None
    except OSError as error:
        raise StoreError(
            f"Cannot write the backup to {destination}: {error.strerror}. "
            "Free some space, or choose another place."
        ) from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return Backup(str(destination), size, outside)


def _media_outside(copy: Database, bring: bool) -> tuple[str, ...]:
    folder = copy.path.parent
    with copy.read() as transaction:
        every = sources.all_media(transaction).values()
    outside = {s.media.file: s for s in every if s.media and not Path(s.media.file).is_relative_to(folder)}
    brought = {file: source for file, source in outside.items() if bring and _is_there(source)}
    if brought:
        kept = keep(brought.values(), folder)
        with copy.write() as transaction:
            sources.locate(transaction, kept)
    return tuple(sorted(outside.keys() - brought.keys()))


def _is_there(source: Source) -> bool:
    try:
        return bool(source.media and original(source.media))
    except Unreadable:
        return False
