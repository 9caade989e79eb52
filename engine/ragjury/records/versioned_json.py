"""Reads and stamps JSON that records its format's version, so that an old ragjury refuses a new file."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ragjury.records.errors import RagjuryError


@dataclass(frozen=True)
class JsonFormat:
    """The `version` is under `key`, as a number or as text after a `prefix`. A newer one is an `error`."""

    error: type[RagjuryError]
    key: str = "format"
    prefix: str = ""
    version: int = 1

    def stamped(self, content: Mapping[str, Any]) -> dict[str, Any]:
        return {self.key: f"{self.prefix}{self.version}" if self.prefix else self.version, **content}

    def parse(self, text: str | bytes, place: object) -> dict[str, Any]:
        """Raise `ValueError` for what is damaged. `place` is the file, for the message."""
        try:
            return self.checked(json.loads(text), place)
        except RecursionError:
            raise ValueError("it is nested too deeply") from None

    def checked(self, stored: object, place: object) -> dict[str, Any]:
        if not isinstance(stored, dict):
            raise ValueError("it holds no JSON object")
        stamp = str(stored.get(self.key))
        if not (stamp.startswith(self.prefix) and (version := stamp.removeprefix(self.prefix)).isdecimal()):
            raise ValueError(f'it has no version under "{self.key}"')
        if int(version) > self.version:
            raise self.error(
                f"{place} was written by a newer ragjury: it has format version {version}, and this one "
                f"reads up to {self.version}. Upgrade to use it."
            )
        return stored
