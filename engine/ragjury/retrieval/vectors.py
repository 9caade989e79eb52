"""Exact search among vectors. This is the one place that imports FAISS."""

import os
import sys
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ragjury.models.devices import import_torch
from ragjury.records import ModelError

Vectors = NDArray[np.float32]
# Nearest is the highest inner product, or the least Euclidean distance.
Metric = Literal["product", "distance"]


def import_faiss() -> Any:
    """Call this before anything else imports torch, where that can be arranged."""
    if sys.platform == "darwin":
        # torch and FAISS each bring their own OpenMP there, and the second one aborts unless told not to.
        os.environ.setdefault("KMP_DUPLICATE_LIB_OK", "TRUE")
    import_torch()
    try:
        import faiss
    except ImportError as error:
        raise ModelError(f"FAISS does not import ({error}). Run pip install faiss-cpu.") from error
    if sys.platform == "darwin":
        faiss.omp_set_num_threads(1)
    return faiss


class VectorIndex:
    """Rows of unit length, whose inner product is their likeness."""

    def __init__(self, vectors: Vectors) -> None:
        self._index = import_faiss().IndexFlatIP(vectors.shape[1])
        self._index.add(vectors)

    def search(self, queries: Vectors, count: int) -> tuple[Vectors, NDArray[np.int64]]:
        """The likeness and the positions of each query's nearest rows, best first. Ties are in any order."""
        return self._index.search(queries, min(count, self._index.ntotal))
