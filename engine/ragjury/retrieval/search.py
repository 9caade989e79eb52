"""Names of retrievers, and a search of one corpus by any of them, alone or fused."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ragjury.records import InputError, Progress, Watcher, digest
from ragjury.records.snippets import Snippet
from ragjury.retrieval.bm25 import Bm25
from ragjury.retrieval.corpus import Corpus
from ragjury.retrieval.dense import Dense
from ragjury.retrieval.encoders import RECIPES, DenseEncoder
from ragjury.retrieval.index_folders import building, read_state, write_state
from ragjury.retrieval.rank_fusion import fuse, fusion_depth

_FUSIONS = {"rrf-2": "bm25+medcpt", "rrf-4": "bm25+contriever+specter+medcpt"}
_QUERIES_AT_ONCE = 1024


@dataclass(frozen=True)
class SingleRetriever:
    """One retriever: a kind, with other models than its own if any are named."""

    kind: str
    models: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return f"{self.kind}-{Path(self.models[-1]).name}" if self.models else self.kind


@dataclass(frozen=True)
class Retriever:
    """Several `members` are fused."""

    name: str
    members: tuple[SingleRetriever, ...]

    @classmethod
    def named(cls, spec: str) -> "Retriever":
        fusion = _FUSIONS.get(spec.strip().lower())
        members = tuple(dict.fromkeys(map(_member, (fusion or spec).split("+"))))
        return cls(spec.strip().lower() if fusion else "+".join(member.name for member in members), members)

    def parts(self) -> list["Retriever"]:
        """Each member alone, and then their fusion."""
        alone = [Retriever(member.name, (member,)) for member in self.members]
        return [*alone, self] if len(alone) > 1 else [self]


class Search:
    """Indexes and remembered searches lie under `root`, by their content. Threads may share it."""

    def __init__(self, corpus: Corpus, root: Path) -> None:
        self.corpus, self._root = corpus, root
        self._indexes: dict[SingleRetriever, Bm25 | Dense] = {}
        self._built: set[SingleRetriever] = set()
        self._lock = threading.RLock()

    def signature(self, retriever: Retriever) -> str:
        """Tells this corpus and retriever from every other. It loads no weights."""
        return digest(self.corpus.digest, [self._index(member).signature for member in retriever.members])

    def build(self, retriever: Retriever, watch: Watcher) -> None:
        with self._lock:
            for member in retriever.members:
                if member not in self._built:
                    self._index(member).build(watch)
                    self._built.add(member)

    def recall(self, member: SingleRetriever) -> float | None:
        """How much of exact search a built index finds, or None if it is exact."""
        index = self._index(member)
        return index.recall if isinstance(index, Dense) else None

    def find(self, retriever: Retriever, queries: Sequence[str], count: int) -> list[list[Snippet]]:
        """The best snippets for a few queries, from indexes that are built."""
        with self._lock:
            hits = [self._search(member, queries, fusion_depth(count)) for member in retriever.members]
        return self.snippets([fuse(own) for own in zip(*hits, strict=True)], count)

    def rank(
        self, retriever: Retriever, queries: Sequence[str], count: int, watch: Watcher
    ) -> list[list[int]]:
        """Positions for many queries: at least the best `count`, if so many match.

        Each member's hits are kept on disk, so other fusions, other counts and later runs share them.
        """
        self.build(retriever, watch)
        ranked: list[list[int]] = []
        for start in range(0, len(queries), _QUERIES_AT_ONCE):
            watch(Progress(f"Retrieving with {retriever.name}", start, len(queries)))
            batch = queries[start : start + _QUERIES_AT_ONCE]
            hits = [self._remembered(m, batch, fusion_depth(count), watch) for m in retriever.members]
            ranked += [fuse(own)[: fusion_depth(count)] for own in zip(*hits, strict=True)]
        return ranked

    def snippets(self, rankings: Sequence[Sequence[int]], count: int) -> list[list[Snippet]]:
        """The first `count` of each ranking. A text that the corpus holds twice counts once."""
        found = self.corpus.take(position for ranking in rankings for position in ranking[: 2 * count])
        lists = []
        for ranking in rankings:
            distinct: dict[str, Snippet] = {}
            for position in ranking[: 2 * count]:
                distinct.setdefault(found[position].contents, found[position])
            lists.append(list(distinct.values())[:count])
        return lists

    def _remembered(
        self, member: SingleRetriever, queries: Sequence[str], depth: int, watch: Watcher
    ) -> list[list[int]]:
        folder = self._root / self.corpus.digest / "searches"
        file = folder / f"{digest(self._index(member).signature, list(queries))}.json"
        kept = read_state(file)
        if not kept or kept["depth"] < depth:
            with self._lock:
                kept = {"depth": depth, "hits": self._search(member, queries, depth)}
            with building(folder, watch):
                write_state(file, kept)
        return [hits[:depth] for hits in kept["hits"]]

    def _search(self, member: SingleRetriever, queries: Sequence[str], depth: int) -> list[list[int]]:
        return [positions.tolist() for _, positions in self._index(member).search(queries, depth)]

    def _index(self, member: SingleRetriever) -> Bm25 | Dense:
        if member not in self._indexes:
            self._indexes[member] = (
                Bm25(self.corpus, self._root)
                if member.kind == "bm25"
                else Dense(self.corpus, self._root, DenseEncoder(member.kind, member.models))
            )
        return self._indexes[member]


def _member(spec: str) -> SingleRetriever:
    kind, _, models = (part.strip() for part in spec.partition(":"))
    kind = kind.lower()
    if kind not in RECIPES and (kind != "bm25" or models):
        raise InputError(
            f'There is no retriever "{spec.strip()}". Name one of bm25, {", ".join([*RECIPES, *_FUSIONS])}; '
            "another embedding model as dense:NAME_OR_FOLDER; or a fusion such as bm25+dense."
        )
    return SingleRetriever(kind, tuple(filter(None, map(str.strip, models.split(",")))))
