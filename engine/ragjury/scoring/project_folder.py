"""What every part of the facade stands on: the project's folder, and what it holds."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import Self

from ragjury.annotation.api import PathLike
from ragjury.judges import DEFAULT_JUDGE
from ragjury.media.segment_index import Hearing
from ragjury.metrics import METRICS
from ragjury.records import Cancelled, InputError, Progress, Rule, Watcher
from ragjury.scoring.coverage import Coverage, coverage
from ragjury.scoring.media_job import hearing
from ragjury.scoring.split_job import RULES
from ragjury.store import FILE_NAME, Database, answer_pairs, answers, known_judges, plans


@dataclass(frozen=True)
class Query:
    """A question, and the `systems` that have it under this id. Under another id it has the same `pair`."""

    query_id: str
    query: str
    systems: tuple[str, ...]
    pair: str = ""


@dataclass(frozen=True)
class Overview:
    """`systems` counts each system's answers. `score` uses `judge` and `decomposer` by default."""

    systems: Mapping[str, int]
    queries: tuple[Query, ...]
    coverage: tuple[Coverage, ...]
    judge: str
    transcribe: bool = False
    decomposer: str = RULES
    # How that metric reads the sources here.
    faithfulness: Rule = "together"


class Folder:
    def __init__(self, path: PathLike) -> None:
        self.path = Path(path).expanduser().absolute()
        self._opened: Database | None = None

    def __repr__(self) -> str:
        return f"Project({str(self.path)!r})"

    def exists(self) -> bool:
        """Whether the folder holds a project."""
        return (self.path / FILE_NAME).is_file()

    def revision(self) -> str:
        """A token that changes whenever any process writes to the project. It does not open the file."""
        try:
            file = (self.path / FILE_NAME).stat()
        except OSError:
            return ""
        return f"{file.st_mtime_ns}-{file.st_size}"

    def create(self) -> Self:
        """Make the project if it does not exist, and check that it opens if it does."""
        self._opened = Database.create(self.path)
        return self

    def overview(self) -> Overview:
        """What the project holds, and which metrics that allows."""
        with self._database.read() as transaction:
            headings, paired = answers.headings(transaction), answer_pairs.load(transaction)
            judge = known_judges.spec_in_use(transaction) or DEFAULT_JUDGE
            decomposer = transaction.setting("decomposer_spec") or RULES
            transcribe = hearing(transaction).transcribe
            faithfulness = plans.faithfulness_rule(transaction) or "any"
        texts: dict[tuple[str, str], str] = {}
        systems: dict[tuple[str, str], list[str]] = {}
        for heading in headings:
            key = heading.query_id, paired.of(heading)
            texts[key] = texts.get(key) or heading.query
            systems.setdefault(key, []).append(heading.system)
        return Overview(
            systems=dict(Counter(heading.system for heading in headings)),
            queries=tuple(Query(key[0], text, tuple(systems[key]), key[1]) for key, text in texts.items()),
            coverage=coverage(headings, METRICS.values()),
            judge=judge,
            transcribe=transcribe,
            decomposer=decomposer,
            faithfulness=faithfulness,
        )

    @property
    def _database(self) -> Database:
        if not self.exists():
            raise InputError(
                f"There is no project in {self.path}. Check the folder, or import answers into it."
            )
        self._opened = self._opened or Database(self.path)
        return self._opened

    def _hearing(self, transcribe: bool | None, whisper: str | None) -> Hearing:
        if not self.exists():
            return Hearing(bool(transcribe), whisper)
        with self._database.read() as transaction:
            return hearing(transaction, transcribe, whisper)


def watcher(progress: Callable[[Progress], None] | None, cancel: Event | None) -> Watcher:
    def watch(step: Progress) -> None:
        if progress is not None:
            progress(step)
        if cancel is not None and cancel.is_set():
            raise Cancelled

    return watch
