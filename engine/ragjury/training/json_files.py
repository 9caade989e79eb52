"""The JSON files under a project's `training` folder. Each is written whole, and records its format."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ragjury import atomic_write
from ragjury.records import StoreError
from ragjury.records.versioned_json import JsonFormat

FORMAT = JsonFormat(StoreError)


def load(file: Path) -> dict[str, Any]:
    """What is damaged raises a `ValueError`."""
    return FORMAT.parse(file.read_bytes(), file)


def save(file: Path, content: Mapping[str, Any]) -> None:
    with writing_in(file.parent):
        atomic_write.write(file, json.dumps(FORMAT.stamped(content)).encode())


@contextmanager
def writing_in(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise StoreError(
            f"Cannot write in {folder}: {error.strerror}. What was stored is unchanged. "
            "Free some space or check the folder, and try again."
        ) from None
