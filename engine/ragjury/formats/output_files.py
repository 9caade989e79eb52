"""The one way to write a file that a user named. Unasked, it replaces only what we wrote and nobody changed.

What was written is known by a fingerprint of its kind and bytes. That is kept in the user's cache, which
all projects share, and where the file system allows in an attribute of the file, which outlasts the cache.
"""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from ragjury import atomic_write
from ragjury.media import cache
from ragjury.records import InputError, digest
from ragjury.records.remedies import Remedy

_PROJECTS_OWN = re.compile(r"\.duckdb(\.wal|\.tmp)?$", re.IGNORECASE)
_DESCRIPTOR = re.compile(r"/(?:dev|proc/self)/fd/(\d+)")
_STANDARD = {"/dev/stdout": 1, "/dev/stderr": 2}
_ATTRIBUTE = "user.ragjury.written"


class Output:
    """Making one checks the place, so make it before long work. `kind` says what it gets, as in "a report".

    A file of another kind is not replaced either: an export of labels may be their only copy.
    """

    def __init__(self, file: str | os.PathLike[str], kind: str, overwrite: bool = False) -> None:
        self.name, self._kind, self._overwrite = Path(file), kind, overwrite
        self._descriptor = descriptor(self.name)
        with self._reported():
            self.path = self.name.expanduser().resolve()
            self._check()

    def ending(self, known: Sequence[str]) -> str:
        """The name's, or the first of those `known` for a stream or an empty file, as `mktemp` makes."""
        ending = self.name.suffix.lower()
        blank = self._is_stream() or (self.path.is_file() and not self.path.stat().st_size)
        return known[0] if blank and ending not in known else ending

    def write(self, content: str | bytes) -> None:
        """Text is written as UTF-8, with its line ends as they are."""
        data = content.encode(errors="replace") if isinstance(content, str) else content
        with self._reported():
            if self._is_stream():
                place = self.path if self._descriptor is None else os.dup(self._descriptor)
                with open(place, "wb") as stream:  # noqa: PTH123
                    stream.write(data)
                return
            with atomic_write.replacing(self.path) as draft:
                draft.write_bytes(data)
                _record(draft, digest(self._kind, hashlib.sha256(data).hexdigest()))
                self._check()  # Someone may have saved the file during the work.

    def _is_stream(self) -> bool:
        return self._descriptor is not None or self.path.is_char_device() or self.path.is_fifo()

    def _check(self) -> None:
        path = self.path
        if self._is_stream():
            return
        if _PROJECTS_OWN.search(path.name):
            raise InputError(
                f"{self.name} is the name of a project's own file, which not even {Remedy.OVERWRITE} "
                "replaces. Choose another name."
            )
        if path.exists() and not path.is_file():
            raise InputError(f"{self.name} is a folder or a device. Name a file.")
        folder = next(filter(Path.exists, path.parents))
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise OSError(None, f"{folder} is not a folder that you can write to")
        if path.exists() and not os.access(path, os.W_OK):
            raise OSError(None, "it is read-only")
        if path.exists() and path.stat().st_size and not (self._overwrite or self._is_as_written()):
            raise InputError(
                f"{self.name} has changed since ragjury wrote it, or is not {self._kind} that ragjury wrote "
                f"here. Choose another name, or replace it with {Remedy.OVERWRITE}."
            )

    def _is_as_written(self) -> bool:
        with self.path.open("rb") as stream:
            fingerprint = digest(self._kind, hashlib.file_digest(stream, "sha256").hexdigest())
        with suppress(OSError):
            if _entry(fingerprint).exists():
                return True
        with suppress(OSError, AttributeError):  # Only Linux has `getxattr`.
            return os.getxattr(self.path, _ATTRIBUTE) == fingerprint.encode()
        return False

    @contextmanager
    def _reported(self) -> Iterator[None]:
        try:
            yield
        except (OSError, RuntimeError, ValueError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise InputError(f"{self.name}: cannot be written: {cause}. Choose another place.") from None


def descriptor(file: Path) -> int | None:
    """The open stream that a name such as /dev/stdout stands for, even if the shell sent it to a file."""
    numbered = _DESCRIPTOR.fullmatch(file.as_posix())
    return int(numbered[1]) if numbered else _STANDARD.get(file.as_posix())


def _record(file: Path, fingerprint: str) -> None:
    """If neither record can be made, that only means asking next time."""
    with suppress(OSError, AttributeError):
        os.setxattr(file, _ATTRIBUTE, fingerprint.encode())
    with suppress(OSError):
        _entry(fingerprint).parent.mkdir(parents=True, exist_ok=True)
        _entry(fingerprint).touch()


def _entry(fingerprint: str) -> Path:
    return cache.root() / "written" / fingerprint
