"""Replies from MIRAGE's tree of one file a question, in a folder or an archive."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ragjury.charsets import decode
from ragjury.formats.qa.replies import QuestionFinder, Replies, first_reply
from ragjury.records import InputError
from ragjury.records.wording import count

ARCHIVES = (".tar.gz", ".tgz", ".tar", ".zip")
_METHOD = re.compile(r"cot|(?:rag|imedrag)_\d+")
_SPLITS = ("test", "dev", "train", "val", "validation")
_PIECE, _LONGEST_FILE = 2**14, 2**26

# A folder's path in parts, and the name and content of each JSON file in it.
_Folder = tuple[Sequence[str], Iterator[tuple[str, bytes]]]


def tree_replies(path: Path, finder: QuestionFinder, notes: list[str]) -> dict[str, Replies]:
    folders, root = _folders(path) if os.path.isdir(path) else _archive(path), path.resolve()  # noqa: PTH112
    runs: dict[str, Replies] = {}
    empty = []
    homes: dict[tuple[str | None, str], Sequence[str]] = {}
    for parts, files in folders:
        set_name, run = _place(parts, root, finder)
        folder = os.path.join(*parts, "")  # noqa: PTH118
        for name, data in files:
            split, _, id = name[:-5].partition("_")
            key = finder.find(set_name, id if split in _SPLITS else name[:-5], folder + name)
            if key is None:
                finder.strays.append(folder + name)
            elif homes.setdefault((key[0], run), parts) != parts:
                other = os.path.join(*homes[key[0], run])  # noqa: PTH118
                raise InputError(f"{folder} and {other} both hold the run {run}. Score each folder apart.")
            elif not data.strip():
                empty.append(folder + name)
            elif key in (texts := (runs.get(run) or runs.setdefault(run, Replies())).texts):
                raise InputError(
                    f"{folder}{name}: the run {run} has another file for this question. Keep one."
                )
            else:
                texts[key] = _reply(data, folder + name)
    if empty:
        notes.append(f"Counted as missing: {count(len(empty), 'empty file')}, such as {empty[0]}.")
    return runs


def _place(parts: Sequence[str], root: Path, finder: QuestionFinder) -> tuple[str | None, str]:
    """A folder's set and run. The set may stand above the folder that the user named."""
    method = next((at for at in range(len(parts) - 1, 0, -1) if _METHOD.fullmatch(parts[at])), None)
    named = len(root.parts) - 1
    if method and (method > named + 1 or parts[method - 1].casefold() in finder.sets):
        return parts[method - 1], "/".join(parts[method:])
    inside = [part for part in parts[named + 1 :] if part.casefold() not in finder.sets]
    sets = [part for part in parts[named:] if part.casefold() in finder.sets]
    return sets[-1] if sets else None, "/".join(inside) or root.name


def _reply(data: bytes, file: str) -> str:
    try:
        reply = first_reply(_json(data, file))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file}: not valid JSON ({error}). Mend the file, or delete it.") from None
    if reply is None:
        raise InputError(
            f'{file}: this should be a list of replies, such as ["Answer: B"]. Mend or delete it.'
        )
    return reply


def _json(data: bytes, file: str) -> Any:
    """Nearly every file is ASCII, and telling its encoding would take as long as parsing it."""
    try:
        return json.loads(data.decode("ascii"))
    except ValueError:
        return json.loads(decode(data, file, []))


def _folders(root: Path) -> Iterator[_Folder]:
    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: cannot be read: {error.strerror}.")

    def read(folder: str, names: list[str]) -> Iterator[tuple[str, bytes]]:
        for name in sorted(filter(_is_reply, names)):
            try:
                yield name, _content(folder + os.sep + name)
            except OSError as error:
                refuse(error)

    for folder, inner, names in os.walk(root.resolve(), onerror=refuse):
        inner[:] = sorted(name for name in inner if not name.startswith((".", "__MACOSX")))
        yield Path(folder).parts, read(folder, names)


def _content(file: str) -> bytes:
    """Among thousands of small files, making a file object for each takes as long as reading it."""
    descriptor = os.open(file, os.O_RDONLY | getattr(os, "O_BINARY", 0))
    try:
        data = os.read(descriptor, _PIECE)
        while more := os.read(descriptor, max(_PIECE, len(data))):
            data += more
        return data
    finally:
        os.close(descriptor)


def _archive(path: Path) -> Iterator[_Folder]:
    """Nothing is unpacked to the disk."""
    import tarfile
    import zipfile
    import zlib

    folders: dict[str, list[tuple[str, bytes]]] = {}

    def keep(member: str, size: int, content: Any) -> None:
        folder, _, name = member.rpartition("/")
        if _is_reply(name) and size <= _LONGEST_FILE:
            folders.setdefault(folder, []).append((name, content.read()))

    try:
        if path.suffix.lower() == ".zip":
            with zipfile.ZipFile(path) as zipped:
                for info in zipped.infolist():
                    keep(info.filename, info.file_size, zipped.open(info))
        else:
            with tarfile.open(path) as tar:
                for member in filter(tarfile.TarInfo.isfile, tar):
                    keep(member.name, member.size, tar.extractfile(member))
    except (OSError, EOFError, RuntimeError, tarfile.TarError, zipfile.BadZipFile, zlib.error) as error:
        cause = getattr(error, "strerror", None) or "it is damaged, or not such an archive. Copy it again"
        raise InputError(f"{path}: cannot be read: {cause}.") from None
    for folder, files in folders.items():
        yield (*path.resolve().parts, *Path(folder.lstrip("/")).parts), iter(files)


def _is_reply(name: str) -> bool:
    return name.endswith(".json") and not name.startswith(".")
