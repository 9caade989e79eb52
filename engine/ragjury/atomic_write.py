"""Writes a file or a folder whole or not at all: a draft beside it takes its name once it is finished."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

DRAFTS = ".draft-*"


@contextmanager
def replacing(path: Path, durable: bool = True) -> Iterator[Path]:
    """Yield a free name with the same ending, which becomes `path` only if the block ends well.

    What can be made again, as a cache can, need not be `durable` against a power cut.
    """
    draft = path.with_name(DRAFTS.replace("*", uuid.uuid4().hex) + path.suffix)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        yield draft
        publish(draft, path, durable)
    finally:
        _remove(draft)


def write(path: Path, content: bytes, durable: bool = True) -> None:
    with replacing(path, durable) as draft:
        draft.write_bytes(content)


def publish(draft: Path, path: Path, durable: bool = True) -> None:
    """Give a finished draft its name, and the permissions of what had that name."""
    if durable:
        for file in filter(Path.is_file, draft.rglob("*")) if draft.is_dir() else [draft]:
            with file.open("rb+") as stream:
                os.fsync(stream.fileno())
    with suppress(OSError):
        shutil.copymode(path, draft)
    draft.replace(path)


def sweep(folder: Path) -> None:
    """Remove the drafts that killed processes left. The caller holds the folder against other writers."""
    for draft in folder.glob(DRAFTS):
        _remove(draft)


def _remove(draft: Path) -> None:
    with suppress(OSError):
        shutil.rmtree(draft) if draft.is_dir() else draft.unlink()
