"""Vectors on disk as rows of 16-bit floats, and exact search among them, a block at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ragjury.retrieval.rank_fusion import NO_HITS, Hits, Positions, best
from ragjury.retrieval.vectors import Metric, Vectors, import_faiss

_BLOCK = 32_768
_ITEM = np.dtype("<f2")


@dataclass(frozen=True)
class VectorFile:
    path: Path
    width: int

    def __len__(self) -> int:
        return self.path.stat().st_size // self._row_bytes if self.path.exists() else 0

    def append(self, vectors: Vectors) -> None:
        """A row that a kill cut short is written over."""
        whole = len(self) * self._row_bytes
        with self.path.open("ab") as file:
            file.truncate(whole)
            file.write(vectors.astype(_ITEM).tobytes())

    def blocks(self) -> Iterator[Vectors]:
        size = len(self)
        with self.path.open("rb") as file:
            for start in range(0, size, _BLOCK):
                items = np.fromfile(file, _ITEM, min(_BLOCK, size - start) * self.width)
                yield items.reshape(-1, self.width).astype(np.float32)

    def take(self, rows: Positions) -> Vectors:
        return np.memmap(self.path, _ITEM, "r", shape=(len(self), self.width))[rows].astype(np.float32)

    @property
    def _row_bytes(self) -> int:
        return self.width * _ITEM.itemsize


class ExactIndex:
    """Several files as one list of vectors."""

    def __init__(self, files: Sequence[VectorFile], metric: Metric) -> None:
        self.files, self.metric, self.width = files, metric, files[0].width
        self.starts = np.cumsum([0, *map(len, files)])

    def __len__(self) -> int:
        return int(self.starts[-1])

    def take(self, positions: Positions) -> Vectors:
        taken = np.empty((len(positions), self.width), np.float32)
        owners = np.searchsorted(self.starts, positions, "right") - 1
        for owner in np.unique(owners):
            own = owners == owner
            taken[own] = self.files[owner].take(positions[own] - self.starts[owner])
        return taken

    def rerank(self, query: Vectors, positions: Positions, count: int) -> Hits:
        vectors = self.take(positions)
        scores = vectors @ query if self.metric == "product" else -np.square(vectors - query).sum(axis=1)
        return best(count, (scores, positions))

    def search(self, queries: Vectors, count: int) -> list[Hits]:
        """A distance is given as its negative square, so that a higher score is always better."""
        faiss = import_faiss()
        metric, sign = (faiss.METRIC_INNER_PRODUCT, 1) if self.metric == "product" else (faiss.METRIC_L2, -1)
        found, start = [NO_HITS] * len(queries), 0
        for block in (block for file in self.files for block in file.blocks()):
            scores, rows = faiss.knn(queries, block, min(count, len(block)), metric)
            new = zip(found, sign * scores, rows + start, strict=True)
            found = [best(count, old, (own, positions)) for old, own, positions in new]
            start += len(block)
        return found
