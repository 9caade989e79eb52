"""The folders that indexes are built in: one builder at a time, and files that are whole or absent."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ragjury import atomic_write
from ragjury.records import Progress, StoreError, Watcher


@contextmanager
def building(folder: Path, watch: Watcher) -> Iterator[None]:
    """Hold the folder against other builders, who wait their turn and then find the work done."""
    lock = FileLock(folder / "lock")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        while not lock.is_locked:
            try:
                lock.acquire(timeout=1)
            except Timeout:
                watch(Progress("Waiting for another run that builds this index", 0, 0))
        atomic_write.sweep(folder)
        yield
    except OSError as error:
        raise StoreError(
            f"Cannot write the index in {folder}: {error.strerror or error}. Free some space and run again "
            "to go on, or point RAGJURY_CACHE at a larger disk."
        ) from None
    finally:
        lock.release()


def read_state(file: Path) -> Any:
    """None if the file is absent or damaged: what it described is then built again."""
    with suppress(OSError, ValueError):
        return json.loads(file.read_bytes())
    return None


def write_state(file: Path, state: object) -> None:
    atomic_write.write(file, json.dumps(state).encode(), durable=False)
