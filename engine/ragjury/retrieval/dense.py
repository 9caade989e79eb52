"""Dense retrieval over a corpus on disk: exact up to `MOST_EXACT` snippets, and approximate past that."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from ragjury.models.ray_cluster import current_cluster
from ragjury.records import Progress, Watcher
from ragjury.records.snippets import Snippet
from ragjury.retrieval.approximate import ApproximateIndex
from ragjury.retrieval.corpus import Corpus, Shard
from ragjury.retrieval.encoders import DenseEncoder
from ragjury.retrieval.index_folders import building, read_state, write_state
from ragjury.retrieval.rank_fusion import Hits
from ragjury.retrieval.vector_files import ExactIndex, VectorFile
from ragjury.retrieval.vectors import Vectors

MOST_EXACT = 200_000
_BATCH = 256


class Dense:
    def __init__(self, corpus: Corpus, root: Path, encoder: DenseEncoder) -> None:
        self._corpus, self._root, self._encoder = corpus, root, encoder

    @property
    def signature(self) -> str:
        return self._encoder.signature

    @property
    def recall(self) -> float | None:
        """None for an exact index."""
        return self._index.recall if isinstance(self._index, ApproximateIndex) else None

    def build(self, watch: Watcher) -> None:
        """After a stop, it goes on from the last whole batch."""
        for shard, start in zip(self._corpus.shards, self._corpus.starts, strict=True):
            with building(self._root / shard.digest, watch):
                self._embed(shard, start, watch)
        if isinstance(self._index, ApproximateIndex):
            self._index.build(watch)

    def search(self, queries: Sequence[str], count: int) -> list[Hits]:
        return self._index.search(self._encoder.queries(queries), count)

    def _embed(self, shard: Shard, start: int, watch: Watcher) -> None:
        done = len(self._file(shard) or ())

        def tick() -> None:
            watch(Progress("Embedding the snippets", start + done, len(self._corpus)))

        for batch, vectors in self._embedded(shard.read(done, _BATCH) if done < shard.size else (), tick):
            file = VectorFile(self._path(shard, "f16"), vectors.shape[1])
            if not done:
                file.path.unlink(missing_ok=True)
                write_state(self._path(shard, "json"), {"width": file.width})
            file.append(vectors)
            done += len(batch)

    def _embedded(
        self, batches: Iterable[list[Snippet]], tick: Callable[[], None]
    ) -> Iterator[tuple[list[Snippet], Vectors]]:
        if cluster := current_cluster():
            yield from cluster.map(DenseEncoder.snippets, self._encoder, batches, tick)
            return
        for batch in batches:
            tick()
            yield batch, self._encoder.snippets(batch)

    def _file(self, shard: Shard) -> VectorFile | None:
        state = read_state(self._path(shard, "json"))
        return VectorFile(self._path(shard, "f16"), state["width"]) if state else None

    def _path(self, shard: Shard, suffix: str) -> Path:
        return self._root / shard.digest / f"{self.signature}.{suffix}"

    @cached_property
    def _index(self) -> ExactIndex | ApproximateIndex:
        stack = ExactIndex(
            [file for shard in self._corpus.shards if (file := self._file(shard))], self._encoder.metric
        )
        if len(stack) <= MOST_EXACT:
            return stack
        return ApproximateIndex(stack, self._root / self._corpus.digest / f"{self.signature}-codes")
