"""The files of a project's synthetic set: its examples, the marks on them, and what the model wrote."""

import json
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

from ragjury.question_writers.drafts import Outcome, WrittenQuery
from ragjury.records import InputError, StoreError, Triple
from ragjury.records.remedies import Remedy
from ragjury.training import json_files
from ragjury.training.examples import Example
from ragjury.training.synthesis.results import Mark, SyntheticSet

Content = TypeVar("Content")

_OF_TRIPLE = ("query", "answer", "labels", "document")
_MARKING = threading.Lock()


class SyntheticFiles:
    def __init__(self, project: Path) -> None:
        self._project, self._folder = project, project / "training" / "synthetic"
        self._set = self._folder / "examples.json"
        self._marks = self._folder / "review.json"
        self._journal = self._folder / "generations.jsonl"

    def load(self) -> tuple[SyntheticSet, list[Example]] | None:
        return _read(self._set, _unpack)

    def require(self) -> tuple[SyntheticSet, list[Example]]:
        if stored := self.load():
            return stored
        raise InputError(f"{self._project} has no synthetic examples. Make them {Remedy.SYNTHESIZE}")

    def save(self, summary: SyntheticSet, examples: Sequence[Example]) -> None:
        places = {text: i for i, text in enumerate(dict.fromkeys(e.triple.passage for e in examples))}
        rows = [
            {"id": e.id, "making": e.making, "documents": e.documents, "passage": places[e.triple.passage]}
            | {name: getattr(e.triple, name) for name in _OF_TRIPLE}
            for e in examples
        ]
        told = {key: value for key, value in asdict(summary).items() if key not in ("review", "cancelled")}
        json_files.save(self._set, {"summary": told, "passages": list(places), "examples": rows})

    def marks(self) -> dict[str, Mark]:
        """An id hashes its example, so a mark holds in any later set that has the same one."""
        return _read(self._marks, lambda stored: dict(stored["marks"])) or {}

    def mark(self, marks: Mapping[str, Mark]) -> None:
        with _MARKING:
            json_files.save(self._marks, {"marks": self.marks() | dict(marks)})

    def outcomes(self) -> dict[str, Outcome]:
        """What was written for each key. A line that a kill cut short is passed over."""
        found: dict[str, Outcome] = {}
        with suppress(OSError), self._journal.open("rb") as lines:
            for line in lines:
                with suppress(ValueError, KeyError, TypeError):
                    row = json_files.FORMAT.parse(line, self._journal)
                    found[row["key"]] = [
                        WrittenQuery(**d) if isinstance(d, dict) else d for d in row["outcome"]
                    ]
        return found

    def record(self, outcomes: Mapping[str, Outcome]) -> None:
        rows = (
            json_files.FORMAT.stamped({"key": key, "outcome": outcome}) for key, outcome in outcomes.items()
        )
        with json_files.writing_in(self._folder), self._journal.open("a", encoding="utf-8") as journal:
            journal.write("".join("\n" + json.dumps(row, default=asdict) for row in rows))

    def check(self) -> None:
        """Raise now, not after the work, if the folder cannot be written or holds a newer version's set."""
        with suppress(_Damaged):
            self.load()
        self.record({})


class _Damaged(StoreError):
    pass


def _read(file: Path, unpack: Callable[[Any], Content]) -> Content | None:
    try:
        return unpack(json_files.load(file))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise StoreError(f"Cannot read {file}: {error.strerror}.") from None
    except (ValueError, LookupError, TypeError):
        raise _Damaged(f"{file} is damaged. Restore it from a copy, or delete it.") from None


def _unpack(stored: Any) -> tuple[SyntheticSet, list[Example]]:
    examples = []
    for row in stored["examples"]:
        triple = Triple(
            passage=stored["passages"][row["passage"]], **{name: row[name] for name in _OF_TRIPLE}
        )
        examples.append(Example(row["id"], triple, row["making"], tuple(row["documents"])))
    return SyntheticSet(**stored["summary"] | {"notes": tuple(stored["summary"]["notes"])}), examples
