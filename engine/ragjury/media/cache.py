"""Keeps what was computed from a file, by the file's content. The folder is always safe to delete."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from ragjury import atomic_write
from ragjury.records import Index, Segment, StoreError, digest

CACHE_VARIABLE = "RAGJURY_CACHE"


def root() -> Path:
    chosen = os.environ.get(CACHE_VARIABLE)
    return Path(chosen).expanduser() if chosen else user_cache_path("ragjury", appauthor=False)


def place(content: str, name: str) -> Path:
    """Where the result called `name` belongs. The name must tell everything that can change the result."""
    return root() / "media" / content / name


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    """Yield a draft to write to, which takes the name `path` only if the block ends well."""
    with ExitStack() as stack:
        try:
            draft = stack.enter_context(atomic_write.replacing(path, durable=False))
            draft.touch()
        except OSError as error:
            raise StoreError(
                f"Cannot write to the cache in {root()}: {error.strerror}. Point {CACHE_VARIABLE} elsewhere."
            ) from None
        yield draft


def remember(path: Path, make: Callable[[], Any]) -> Any:
    """Return the JSON value kept at `path`, after making it if it is absent or damaged."""
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError):
        text = json.dumps(make())
    with writing(path) as draft:
        draft.write_text(text, encoding="ascii")
    return json.loads(text)


def remember_index(content: str, name: str, make: Callable[[], Index]) -> Index:
    kept = remember(place(content, f"{name}.json"), lambda: asdict(make()))
    segments = tuple(Segment(**segment) for segment in kept["segments"])
    return Index(segments, kept["language"], tuple(kept["notes"]), kept["problem"])


def content_of(file: Path) -> str:
    """The digest of a file's bytes. They are read again only once the file has been touched."""
    status = file.stat()
    stamp = digest(str(file), status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)
    return str(remember(root() / "digests" / f"{stamp}.json", lambda: _hash(file)))


def _hash(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:32]
