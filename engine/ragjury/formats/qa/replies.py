"""A run's replies, and how each finds its question."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ragjury.records import InputError
from ragjury.records.choices import Key, Question


@dataclass
class Replies:
    """One run's `texts`. For a request that got no reply, `failures` says why."""

    texts: dict[Key, str] = field(default_factory=dict)
    failures: dict[Key, str] = field(default_factory=dict)


class QuestionFinder:
    """Finds the question that a reply names."""

    def __init__(self, questions: Sequence[Question]) -> None:
        self._keys = {question.key for question in questions}
        self.sets = {name.casefold(): name for name, _ in self._keys}
        self._by_id: dict[str, list[Key]] = {}
        self.strays: list[str] = []

    def find(self, set_name: str | None, id: str, place: str) -> Key | None:
        """A spreadsheet may have dropped an id's leading zeros, or added ".0".

        An id with no set must be in only one.
        """
        set_name = set_name and self.sets.get(set_name.casefold(), set_name)
        if (set_name, id) in self._keys:
            return set_name or "", id
        for key in () if self._by_id else sorted(self._keys):
            self._by_id.setdefault(whole(key[1]).lstrip("0"), []).append(key)
        found = [key for key in self._by_id.get(whole(id).lstrip("0"), ()) if set_name in (None, key[0])]
        found = [key for key in found if key[1] == id] or found
        if len(found) > 1:
            sets = " and ".join(f'"{name}"' for name, _ in found)
            raise InputError(f'{place}: the id "{id}" is in the sets {sets}. Say which, with a "set".')
        return found[0] if found else None


def first_reply(value: Any) -> str | None:
    """Only the first of a list counts. An empty list is an empty reply, and an object is a parsed one."""
    if isinstance(value, list):
        value = value[0] if value else ""
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False)
    return value if isinstance(value, str) else None


def whole(text: str) -> str:
    """pandas writes 101 as 101.0 in a column that has a gap."""
    return re.sub(r"^(\d+)\.0+$", r"\1", text) if "." in text else text
