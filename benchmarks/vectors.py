"""An approximate index of synthetic vectors: its memory, its size, and its recall beside exact search.

python -m benchmarks.vectors [--count 1000000] [--width 768] [--unclustered]

Like embeddings, the vectors share a large mean, vary along few directions and gather in topics. With
`--unclustered` they are plain Gaussian noise, which is the worst case. Queries are new draws, not stored
ones.
"""

import argparse
import resource
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ragjury.retrieval.approximate import ApproximateIndex
from ragjury.retrieval.corpus import SHARD_SNIPPETS
from ragjury.retrieval.vector_files import ExactIndex, VectorFile
from ragjury.retrieval.vectors import Vectors

QUERIES, HITS, TOPICS, BATCH = 200, 32, 5000, 10_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1_000_000)
    parser.add_argument("--width", type=int, default=768)
    parser.add_argument("--unclustered", action="store_true")
    given = parser.parse_args()
    rng = np.random.default_rng(0)
    spread = np.arange(1, given.width + 1, dtype=np.float32) ** -0.25
    topics = (rng.normal(size=given.width) / 2 + rng.normal(size=(TOPICS, given.width)) * spread).astype("f4")

    def draw(count: int) -> Vectors:
        noise = rng.standard_normal((count, given.width), np.float32)
        vectors = noise if given.unclustered else topics[rng.integers(TOPICS, size=count)] + noise * spread
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    with TemporaryDirectory() as name:
        folder = Path(name)
        files = [
            VectorFile(folder / f"{n}.f16", given.width) for n in range(-(-given.count // SHARD_SNIPPETS))
        ]
        for start in range(0, given.count, BATCH):
            files[start // SHARD_SNIPPETS].append(draw(min(BATCH, given.count - start)))
        stack, queries = ExactIndex(files, "product"), draw(QUERIES)
        codes, began = ApproximateIndex(stack, folder / "codes"), time.perf_counter()
        codes.build(lambda _: None)
        built = time.perf_counter()
        found = codes.search(queries, HITS)
        searched = time.perf_counter()
        exact = stack.search(queries, HITS)
        ended = time.perf_counter()
        size = sum(file.stat().st_size for file in (folder / "codes").iterdir())
        recall = np.mean([np.isin(truth, own) for (_, own), (_, truth) in zip(found, exact, strict=True)])
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        print(f"Built in {built - began:.0f} s; peak memory {peak / 1e9:.2f} GB; codes {size / 1e6:.0f} MB.")
        print(f"Recall@{HITS}: {recall:.3f}. The index's own estimate: {codes.recall:.3f}.")
        print(
            f"{QUERIES} queries: {searched - built:.1f} s, beside {ended - searched:.1f} s for exact search."
        )


if __name__ == "__main__":
    main()
