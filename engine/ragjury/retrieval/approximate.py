"""Approximate search: compressed codes propose candidates, and their vectors on disk rank them.

The codes are FAISS's inverted lists of 4-bit product codes, a sixteenth of the size of 32-bit vectors.
How widely to search is measured on each index, since that depends on how its vectors cluster.

The index finds the width that gives 98% of the exact first 32, and searches one step wider.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ragjury import atomic_write
from ragjury.records import Progress, Watcher
from ragjury.retrieval.index_folders import building, read_state, write_state
from ragjury.retrieval.rank_fusion import NO_HITS, Hits, best
from ragjury.retrieval.vector_files import ExactIndex
from ragjury.retrieval.vectors import Vectors, import_faiss

PART_VECTORS = 1_000_000
_MOST_LISTS = 1024
_TRAINING_PER_LIST = 48
# Lists searched of 1,024, and candidates for each hit. The first step that reaches the target is passed
# by one more, since questions lie farther from the snippets than snippets do from each other.
_LADDER = ((16, 4), (32, 6), (64, 8), (128, 12), (256, 16), (512, 24), (1024, 32), (1024, 64))
_TARGET, _TRIALS, _TRIAL_HITS = 0.98, 100, 32
_MOST_HELD_BYTES = 2 * 2**30


class ApproximateIndex:
    def __init__(self, stack: ExactIndex, folder: Path) -> None:
        self._stack, self._folder = stack, folder
        self._groups: list[list[int]] = []
        for number, start in enumerate(stack.starts[:-1]):
            if not self._groups or start - stack.starts[self._groups[-1][0]] >= PART_VECTORS:
                self._groups.append([])
            self._groups[-1].append(number)
        self._parts = [folder / f"{number}.faiss" for number in range(len(self._groups))]
        self._held: dict[Path, Any] = {}

    @property
    def recall(self) -> float:
        """Recall@32 against exact search, with some of the index's own vectors as the queries."""
        return float(read_state(self._folder / "search.json")["recall"])

    def build(self, watch: Watcher) -> None:
        """After a stop, it goes on from the last whole part."""
        with building(self._folder, watch):
            if not (self._folder / "empty.faiss").exists():
                watch(Progress("Learning to compress the vectors", 0, 0))
                self._train()
            for group, part in zip(self._groups, self._parts, strict=True):
                if not part.exists():
                    self._fill(group, part, watch)
            if read_state(self._folder / "search.json") is None:
                watch(Progress("Measuring the index's recall", 0, 0))
                write_state(self._folder / "search.json", self._tune())

    def search(self, queries: Vectors, count: int) -> list[Hits]:
        return self._search(queries, count, read_state(self._folder / "search.json")["step"])

    def _search(self, queries: Vectors, count: int, step: int) -> list[Hits]:
        lists, spare = _LADDER[step]
        wanted = max(count, _TRIAL_HITS) * spare
        # Moving every vector alike changes no order of products, but distances need the queries moved too.
        product = self._stack.metric == "product"
        moved = self._padded(queries if product else queries - self._centre())
        found = [NO_HITS] * len(queries)
        for index in self._indexes():
            index.nprobe = max(1, index.nlist * lists // _MOST_LISTS)
            scores, rows = index.search(moved, wanted)
            new = zip(found, scores if product else -scores, rows, strict=True)
            found = [best(wanted, old, (own[at >= 0], at[at >= 0])) for old, own, at in new]
        return [self._stack.rerank(query, at, count) for query, (_, at) in zip(queries, found, strict=True)]

    def _train(self) -> None:
        faiss, stack = import_faiss(), self._stack
        lists = int(np.clip(len(stack) // 256, 1, _MOST_LISTS))
        sample = stack.take(self._sample(max(lists * _TRAINING_PER_LIST, 1024), seed=0))
        np.save(self._folder / "centre.npy", sample.mean(axis=0))
        sample = self._padded(sample - self._centre())
        metric = faiss.METRIC_INNER_PRODUCT if stack.metric == "product" else faiss.METRIC_L2
        index = faiss.index_factory(sample.shape[1], f"IVF{lists},PQ{sample.shape[1] // 2}x4fsr", metric)
        index.train(sample)
        _write(index, self._folder / "empty.faiss")

    def _fill(self, group: list[int], part: Path, watch: Watcher) -> None:
        index, centre = _read(self._folder / "empty.faiss"), self._centre()
        start = int(self._stack.starts[group[0]])
        for block in (block for number in group for block in self._stack.files[number].blocks()):
            watch(Progress("Compressing the vectors", start, len(self._stack)))
            index.add_with_ids(self._padded(block - centre), np.arange(start, start + len(block)))
            start += len(block)
        _write(index, part)

    def _tune(self) -> dict[str, float]:
        own = self._sample(_TRIALS, seed=1)
        queries = self._stack.take(own)
        exact = self._stack.search(queries, _TRIAL_HITS + 1)
        # Judged by score, so that one of several equal vectors is as good as another.
        floors = [scores[-1] - 1e-4 * abs(scores[-1]) for scores, _ in exact]

        def recall(step: int) -> float:
            found = zip(self._search(queries, _TRIAL_HITS + 1, step), floors, own, strict=True)
            right = [np.sum((scores >= floor) & (at != self_)) for (scores, at), floor, self_ in found]
            return float(np.mean(np.minimum(right, _TRIAL_HITS))) / _TRIAL_HITS

        last = len(_LADDER) - 1
        step = next((step + 1 for step in range(last) if recall(step) >= _TARGET), last)
        return {"step": step, "recall": recall(step)}

    def _indexes(self) -> Iterator[Any]:
        """Parts stay in memory as far as they fit. The rest are read for each search, one at a time."""
        room = _MOST_HELD_BYTES
        for part in self._parts:
            index = self._held.get(part) or _read(part)
            if (room := room - part.stat().st_size) >= 0:
                self._held[part] = index
            yield index

    def _sample(self, count: int, seed: int) -> Any:
        size = len(self._stack)
        return np.sort(np.random.default_rng(seed).choice(size, min(count, size), replace=False))

    def _centre(self) -> Vectors:
        """Embeddings share a large mean, on which the codes would waste their precision."""
        return np.load(self._folder / "centre.npy")

    def _padded(self, vectors: Vectors) -> Vectors:
        """A code stands for two numbers."""
        return np.pad(vectors, ((0, 0), (0, 1))) if self._stack.width % 2 else vectors


def _read(file: Path) -> Any:
    return import_faiss().deserialize_index(np.fromfile(file, np.uint8))


def _write(index: Any, file: Path) -> None:
    """Python writes the file: FAISS cannot open every path on Windows, and hides why a write failed."""
    with atomic_write.replacing(file, durable=False) as draft:
        draft.write_bytes(import_faiss().serialize_index(index).data)
