"""Copies a project while it may be in use. The copy is itself a project."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from ragjury import atomic_write
from ragjury.imports.media_copies import keep
from ragjury.media.files import Unreadable, original
from ragjury.records import InputError, Source, StoreError
from ragjury.records.remedies import Remedy
from ragjury.store import FILE_NAME, Database, sources

_PASSING = shutil.ignore_patterns("project*.duckdb*", ".new-*", atomic_write.DRAFTS, "*.tmp", "run.lock")
_UNFINISHED, _LOCK, _NEW, _OLD = ".unfinished", "ragjury-backup.lock", "new", "replaced"


@dataclass(frozen=True)
class Backup:
    """It takes so many `bytes`. It still needs the `outside` files of media, which lie elsewhere."""

    path: str
    bytes: int
    outside: tuple[str, ...]


def back_up(database: Database, destination: Path, with_media: bool, overwrite: bool) -> Backup:
    """The copy appears whole or not at all."""
    folder, destination = database.path.parent.resolve(), destination.expanduser().resolve()
    if destination.is_relative_to(folder):
        raise InputError(f"{destination} is inside the project. Choose a folder elsewhere.")
    try:
        _check(destination, folder, overwrite)
        with _staging(destination) as stage:
            (draft := stage / _NEW).mkdir()
            # The database comes first, so every file that it names is there to be copied.
            database.copy_to(draft / FILE_NAME)
            shutil.copytree(folder, draft, ignore=_PASSING, dirs_exist_ok=True, copy_function=shutil.copyfile)
            for place in (draft, *filter(Path.is_dir, draft.rglob("*"))):
                place.chmod(place.stat().st_mode | 0o700)  # The project may have been read-only.
            outside = _media_outside(Database(draft), with_media)
            size = sum(file.stat().st_size for file in draft.rglob("*") if file.is_file())
            _check(destination, folder, overwrite)
            try:
                with suppress(FileNotFoundError):
                    destination.rename(stage / _OLD)
                atomic_write.publish(draft, destination)
            finally:
                if not destination.exists() and (stage / _OLD).exists():
                    (stage / _OLD).rename(destination)
    except shutil.Error as error:
        file, _, cause = error.args[0][0]
        raise StoreError(f"Cannot copy {file} ({cause}). Mend that, and make the backup again.") from None
    except OSError as error:
        raise StoreError(
            f"Cannot write the backup to {destination}: {error.strerror}. "
            "Free some space, or choose another place."
        ) from None
    return Backup(str(destination), size, outside)


def _check(destination: Path, project: Path, overwrite: bool) -> None:
    """An earlier backup may be all that is left of something, so even an untouched one needs asking."""
    if not destination.exists() or (destination.is_dir() and not any(destination.iterdir())):
        return
    if not (destination / FILE_NAME).is_file() or project.is_relative_to(destination):
        raise InputError(
            f"{destination} exists and is not empty. Choose a new folder: {Remedy.OVERWRITE} replaces only "
            "a backup."
        )
    names = [entry.name for entry in destination.iterdir()]
    usual = {"media", "documents", "training", *_PASSING(destination, names)}
    if added := sorted(name for name in names if name not in usual and not (project / name).exists()):
        raise InputError(
            f"{destination} holds {added[0]}, which the project lacks. Choose a new folder, or move that "
            f"out and use {Remedy.OVERWRITE}."
        )
    if not overwrite:
        raise InputError(
            f"{destination} holds a project or an earlier backup. Choose a new folder, or replace it and "
            f"all that it holds with {Remedy.OVERWRITE}."
        )


@contextmanager
def _staging(destination: Path) -> Iterator[Path]:
    """A folder to work in, whose name says what it is if a kill leaves it. The next backup clears it."""
    for lock_file in destination.parent.glob(f"*{_UNFINISHED}/{_LOCK}"):
        with suppress(OSError):  # A backup that is still running holds its lock.
            FileLock(lock_file, timeout=0).acquire().lock.release()
            _clear(lock_file.parent)
    stage = destination.with_name(destination.name + _UNFINISHED)
    if stage.exists():
        raise InputError(
            f"{stage} exists: another backup may be writing to it. Wait, or choose another name."
        )
    stage.mkdir(parents=True)
    try:
        with FileLock(stage / _LOCK):
            yield stage
    finally:
        _clear(stage)


def _clear(stage: Path) -> None:
    """Between the two renames it holds both backups, and the destination holds neither."""
    if not ((stage / _OLD).exists() and (stage / _NEW).exists()):
        shutil.rmtree(stage, ignore_errors=True)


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
