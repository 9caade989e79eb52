"""The JSON files under a project's `training` folder. Each is written whole, and records its format."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ragjury import atomic_write
from ragjury.records import StoreError

FORMAT = 1


def stamped(content: Mapping[str, Any]) -> dict[str, Any]:
    return {"format": FORMAT, **content}


def parse(file: Path, text: str | bytes) -> dict[str, Any]:
    """What is damaged raises a `ValueError`, a `LookupError` or a `TypeError`."""
    stored: dict[str, Any] = json.loads(text)
    if stored["format"] > FORMAT:
        raise StoreError(f"{file} was written by a newer ragjury. Upgrade to use it.")
    return stored


def load(file: Path) -> dict[str, Any]:
    return parse(file, file.read_bytes())


def save(file: Path, content: Mapping[str, Any]) -> None:
    with writing_in(file.parent):
        atomic_write.write(file, json.dumps(stamped(content)).encode())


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
