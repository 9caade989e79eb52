"""BM25 over a corpus on disk, or over texts in memory.

A corpus is searched with Pyserini's settings: k1 0.9, b 0.4, Porter stems and no stop words.
bm25s indexes each shard alone, so its scores rest on that shard's statistics. A search moves them to the
whole corpus's. The result is what one index of everything would give, for any combination of corpora.
"""

import hashlib
import logging
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ragjury import atomic_write
from ragjury.records import Progress, Watcher
from ragjury.retrieval.corpus import Corpus, Shard
from ragjury.retrieval.index_folders import building
from ragjury.retrieval.rank_fusion import NO_HITS, Hits, best
from ragjury.text.words import stemmed, words

K1, B = 0.9, 0.4


class Bm25:
    signature = "bm25-1"

    def __init__(self, corpus: Corpus, root: Path) -> None:
        self._corpus = corpus
        self._folders = [root / shard.digest / self.signature for shard in corpus.shards]

    def build(self, watch: Watcher) -> None:
        for shard, folder, start in zip(self._corpus.shards, self._folders, self._corpus.starts, strict=True):
            if not folder.exists():
                watch(Progress("Indexing for BM25", start, len(self._corpus)))
                with building(folder.parent, watch):
                    if not folder.exists():
                        _index(shard, folder)

    def search(self, queries: Sequence[str], count: int) -> list[Hits]:
        """Only snippets that share a term with the query are hits."""
        asked = [Counter(map(_hash, _terms(query))) for query in queries]
        terms = np.array(sorted({term for query in asked for term in query}), np.uint64)
        holders, length = np.zeros(len(terms)), 0
        for folder in self._folders:
            shard = _Postings(folder, terms)
            holders += shard.ends - shard.starts
            length += int(shard.lengths.sum())
        size = len(self._corpus)
        weights, places = _idf(holders, size), {term: i for i, term in enumerate(terms.tolist())}
        found = [NO_HITS] * len(queries)
        for folder, start in zip(self._folders, self._corpus.starts, strict=True):
            shard = _Postings(folder, terms)
            stretch = _damping(shard.lengths, shard.lengths.mean()) / _damping(shard.lengths, length / size)
            for number, query in enumerate(asked):
                scores = np.zeros(len(shard.lengths))
                for term, repeats in query.items():
                    rows, share = shard.saturation(places[term])
                    moved = share * stretch[rows]
                    scores[rows] += repeats * weights[places[term]] * moved / (moved + 1 - share)
                rows = np.flatnonzero(scores)
                found[number] = best(count, found[number], (scores[rows].astype(np.float32), rows + start))
        return found


class _Postings:
    """Where in one shard's index these terms are. Its arrays stay on the disk."""

    def __init__(self, folder: Path, terms: NDArray[np.uint64]) -> None:
        matrix = import_bm25s().BM25.load(folder, mmap=True, load_vocab=False).scores
        self._scores, self._rows = np.asarray(matrix["data"]), np.asarray(matrix["indices"])
        self.lengths = np.load(folder / "lengths.npy")
        known = np.load(folder / "terms.npy", mmap_mode="r")
        self.starts = matrix["indptr"][np.searchsorted(known, terms, "left")]
        self.ends = matrix["indptr"][np.searchsorted(known, terms, "right")]

    def saturation(self, term: int) -> tuple[Any, Any]:
        """The snippets that hold a term, and for each tf / (tf + damping): its score without the idf."""
        span = slice(self.starts[term], self.ends[term])
        return self._rows[span], self._scores[span] / _idf(span.stop - span.start, len(self.lengths))


def _index(shard: Shard, folder: Path) -> None:
    """A term's number is the rank of its hash, so that a search loads no vocabulary."""
    texts = [_terms(snippet.contents) or [""] for batch in shard.read() for snippet in batch]
    hashes = {term: _hash(term) for term in {term for text in texts for term in text}}
    known = sorted(set(hashes.values()))
    ranks = {hashed: number for number, hashed in enumerate(known)}
    numbered = [[ranks[hashes[term]] for term in text] for text in texts]
    index = import_bm25s().BM25(k1=K1, b=B, method="lucene", csc_backend="scipy")
    vocabulary = {str(number): number for number in range(len(known))}
    index.index((numbered, vocabulary), create_empty_token=False, show_progress=False)
    with atomic_write.replacing(folder, durable=False) as draft:
        index.save(draft, show_progress=False)
        (draft / "vocab.index.json").unlink()
        np.save(draft / "terms.npy", np.array(known, np.uint64))
        np.save(draft / "lengths.npy", np.array([len(text) for text in texts], np.int32))


def _terms(text: str) -> list[str]:
    stop = import_bm25s().stopwords.STOPWORDS_EN
    return [stemmed(word, "en") for word in words(text) if word not in stop]


def _hash(term: str) -> int:
    return int.from_bytes(hashlib.blake2b(term.encode(errors="replace"), digest_size=8).digest())


def _idf(holders: Any, size: int) -> Any:
    return np.log1p((size - holders + 0.5) / (holders + 0.5))


def _damping(lengths: NDArray[np.int32], mean: float) -> Any:
    return K1 * (1 - B + B * lengths / mean)


@cache
def import_bm25s() -> Any:
    import bm25s

    # It sets its own logger to DEBUG on import.
    logging.getLogger("bm25s").setLevel(logging.WARNING)
    return bm25s


class KeywordIndex:
    """BM25 with the library's own settings, over texts in memory, in scripts with spaces and without."""

    def __init__(self, texts: Sequence[str]) -> None:
        tokens = [words(text) for text in texts]
        self._index = import_bm25s().BM25() if any(tokens) else None
        if self._index:
            self._index.index(tokens, show_progress=False)

    def search(self, query: str, count: int) -> list[int]:
        """The positions of the best texts that share a word with the query. Of equals, the earlier wins."""
        if not self._index or not (tokens := words(query)):
            return []
        scores = self._index.get_scores(tokens)
        return [int(i) for i in np.argsort(-scores, kind="stable")[:count] if scores[i] > 0]
