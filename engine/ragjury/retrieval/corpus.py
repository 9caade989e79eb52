"""A corpus's snippets on disk, in shards of Parquet. A snippet is known by its position."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import accumulate, islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ragjury import atomic_write
from ragjury.records import Progress, Watcher, digest
from ragjury.records.snippets import PUBMED_PREFIX, Snippet
from ragjury.retrieval.index_folders import building, read_state, write_state

SHARD_SNIPPETS = 100_000
# Reading one snippet unpacks its whole group.
_GROUP = 256
_COLUMNS = [field.name for field in fields(Snippet)]
_TYPES = {"start": pa.float64(), "end": pa.float64(), "page": pa.int32()}
_SCHEMA = pa.schema([(name, _TYPES.get(name, pa.string())) for name in _COLUMNS])

# Reads one file of the corpus, and adds to the notes.
Reader = Callable[[list[str]], Iterable[Snippet]]


@dataclass(frozen=True)
class Shard:
    """`digest` is of its content. Indexes go by that, so a corpus that moves or grows keeps them."""

    file: Path
    size: int
    digest: str

    def read(self, start: int = 0, batch: int = 1024) -> Iterator[list[Snippet]]:
        with pq.ParquetFile(self.file) as table:
            for number, rows in enumerate(table.iter_batches(batch)):
                if (number + 1) * batch > start:
                    yield _snippets(rows.slice(max(0, start - number * batch)))

    def take(self, rows: Sequence[int]) -> dict[int, Snippet]:
        groups: dict[int, list[int]] = {}
        for row in rows:
            groups.setdefault(row // _GROUP, []).append(row)
        found: dict[int, Snippet] = {}
        with pq.ParquetFile(self.file) as table:
            for group, own in groups.items():
                taken = table.read_row_group(group).take([row % _GROUP for row in own])
                found.update(zip(own, _snippets(taken), strict=True))
        return found


@dataclass(frozen=True)
class Corpus:
    shards: tuple[Shard, ...]
    notes: tuple[str, ...] = ()

    @classmethod
    def build(cls, folder: Path, readers: Sequence[Reader], watch: Watcher) -> "Corpus":
        """Copy the snippets into `folder`. After a stop, it goes on from the last whole shard."""
        with building(folder, watch):
            state = read_state(folder / "corpus.json")
            if not state or not all((folder / f"{name}.parquet").exists() for _, name in state["shards"]):
                state = {"shards": [], "reader": 0, "skip": 0, "notes": []}
            if state["reader"] < len(readers):
                _copy(folder, state, readers, watch)
        shards = (Shard(folder / f"{name}.parquet", size, name) for size, name in state["shards"])
        return cls(tuple(shards), tuple(dict.fromkeys(state["notes"])))

    def __add__(self, other: "Corpus") -> "Corpus":
        return Corpus(tuple(dict.fromkeys(self.shards + other.shards)), self.notes + other.notes)

    def __len__(self) -> int:
        return sum(shard.size for shard in self.shards)

    @property
    def digest(self) -> str:
        return digest([shard.digest for shard in self.shards])

    @property
    def starts(self) -> list[int]:
        """The position of each shard's first snippet."""
        return list(accumulate((shard.size for shard in self.shards[:-1]), initial=0))

    def take(self, positions: Iterable[int]) -> dict[int, Snippet]:
        wanted = np.unique(np.fromiter(positions, np.int64))
        found: dict[int, Snippet] = {}
        for shard, start in zip(self.shards, self.starts, strict=True):
            if rows := (
                wanted[slice(*np.searchsorted(wanted, [start, start + shard.size]))] - start
            ).tolist():
                found |= {start + row: snippet for row, snippet in shard.take(rows).items()}
        return found

    def locate(self, names: Iterable[str]) -> dict[str, set[int]]:
        """The positions of the snippets that go by each of these ids or documents."""
        found: dict[str, set[int]] = {name: set() for name in names}
        wanted = pa.array(list(found), pa.string())
        for shard, start in zip(self.shards if found else (), self.starts, strict=False):
            for column in pq.read_table(shard.file, columns=["id", "document"]).columns:
                own = pc.replace_substring_regex(column, PUBMED_PREFIX, "").combine_chunks()
                for row in pc.indices_nonzero(pc.is_in(own, wanted)).to_pylist():
                    found[own[row].as_py()].add(start + row)
        return found


def _copy(folder: Path, state: dict[str, Any], readers: Sequence[Reader], watch: Watcher) -> None:
    waiting: list[Snippet] = []

    def save(reader: int, skip: int) -> None:
        if waiting:
            columns = {name: [getattr(snippet, name) for snippet in waiting] for name in _COLUMNS}
            name = digest(columns["title"], columns["text"], columns["id"], columns["document"])
            with atomic_write.replacing(folder / f"{name}.parquet", durable=False) as draft:
                pq.write_table(pa.table(columns, _SCHEMA), draft, row_group_size=_GROUP, compression="zstd")
            state["shards"].append((len(waiting), name))
        state.update(reader=reader, skip=skip)
        write_state(folder / "corpus.json", state)
        waiting.clear()

    for number in range(state["reader"], len(readers)):
        step = Progress("Reading the corpus's files", number, len(readers))
        watch(step)
        skip = state["skip"] if number == state["reader"] else 0
        for taken, snippet in enumerate(islice(readers[number](state["notes"]), skip, None), skip + 1):
            waiting.append(snippet)
            if len(waiting) == SHARD_SNIPPETS:
                save(number, taken)
                watch(step)
    save(len(readers), 0)


def _snippets(rows: Any) -> list[Snippet]:
    return [Snippet(*row) for row in zip(*rows.to_pydict().values(), strict=True)]
