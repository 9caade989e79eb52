"""A file's content, gunzipped if need be, as bytes or as lines of text."""

import gzip
import io
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from ragjury import charsets
from ragjury.formats.tables.size_limits import LONGEST_CELL, MOST_BYTES, size_fault
from ragjury.records import InputError

_PIECE = 8 * 2**20


class Stream(io.RawIOBase):
    """Read once, since it may be a pipe. `head` is its start, which tells its kind."""

    def __init__(self, path: Path, file: io.BufferedReader, streamed: bool) -> None:
        self.path = path
        self.size = os.fstat(file.fileno()).st_size
        self.streamed = streamed
        self._file = file
        self._content = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
        self._taken = 0
        self._ended = False
        self.admit(self.size)
        self.head = self._take(_PIECE)
        self._ahead = io.BytesIO(self.head)

    def admit(self, size: int, packed: bool = True) -> None:
        """Refuse the file if it may not unpack to `size` bytes."""
        if fault := size_fault(size, self.size if packed else 0, self.streamed):
            raise InputError(f"{self.path}: {fault}")

    def hold_whole(self) -> None:
        """All of it will be in memory after all."""
        self.streamed = False
        self.admit(self.size)

    def end_after_head(self) -> None:
        self._ahead = io.BytesIO(self.head[: self.head.rfind(b"\n") + 1])
        self._ended = True

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._ahead.read(len(buffer)) or self._take(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def readall(self) -> bytes:
        return b"".join([self._ahead.read(), *iter(lambda: self._take(_PIECE), b"")])

    def rewound(self) -> BinaryIO:
        """The content, for a library that jumps about in it."""
        if self._content is self._file and self._file.seekable():
            self._file.seek(0)
            return self._file
        self.hold_whole()
        return io.BytesIO(self.readall())

    def text(self, notes: list[str]) -> str:
        return charsets.decode(self.readall(), self.path, notes)

    def lines(self, notes: list[str]) -> Iterator[str]:
        """Yield the lines with their ends as they are."""
        count = 0
        # Only a file past the limit could hold a line that is.
        longest = 4 * LONGEST_CELL if self.size > MOST_BYTES else -1
        # The first accent may come at any depth, and until then there is no encoding to tell.
        piece, unended = self._ahead.read(), bytearray()
        while charsets.is_ascii(piece) and (following := self._take(_PIECE)):
            ended, end, rest = piece.rpartition(b"\n")
            if end:
                for line in io.TextIOWrapper(io.BytesIO(unended + ended + end), "ascii", newline=""):
                    count += 1
                    yield line
                unended.clear()
            unended += rest
            if 0 < longest <= len(unended):
                self.hold_whole()
            piece = following
        piece = b"".join([unended, piece, self._take(2**16)])
        self._ahead = io.BytesIO(piece)
        decoding = charsets.detect(piece)
        notes += decoding.notes(self.path)
        text = io.TextIOWrapper(io.BufferedReader(self, 2**16), decoding.encoding, newline="")
        try:
            while line := text.readline(longest):
                count += 1
                if len(line) == longest:
                    self.hold_whole()
                yield line
        except UnicodeDecodeError as error:
            raise decoding.refusal(self.path, count + error.object.count(b"\n", 0, error.start) + 1) from None

    def _take(self, count: int) -> bytes:
        try:
            data = b"" if self._ended else self._content.read(count)
        except (OSError, EOFError, zlib.error) as error:
            cause = getattr(error, "strerror", None) or "its gzip data is damaged or cut off. Copy it again"
            raise InputError(f"{self.path}: cannot be read: {cause}.") from None
        self._taken += len(data)
        self.admit(self._taken)
        return data


def decoding_of(path: Path) -> charsets.Decoding:
    """The encoding in which a reader would take this file."""
    with opened(path, streamed=True) as stream:
        piece = stream.read(_PIECE) or b""
        while piece and charsets.is_ascii(piece):
            piece = stream.read(_PIECE) or b""
        return charsets.detect(piece + (stream.read(2**16) or b""))


@contextmanager
def opened(path: Path, streamed: bool = False) -> Iterator[Stream]:
    """With `streamed`, the reader keeps little of what it reads, so the file may be of any size."""
    try:
        file = path.open("rb")
    except (FileNotFoundError, ValueError):
        raise InputError(f"{path}: no such file. Check the path.") from None
    except OSError as error:
        cause = "it is a folder. Name the files in it" if os.path.isdir(path) else error.strerror  # noqa: PTH112
        raise InputError(f"{path}: cannot be read: {cause}.") from None
    with file:
        yield Stream(path, file, streamed)
