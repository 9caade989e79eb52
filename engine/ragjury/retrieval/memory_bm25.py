"""BM25 over texts in memory, in scripts with spaces and without."""

import logging
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from ragjury.text.words import words


@cache
def import_bm25s() -> Any:
    import bm25s

    # It sets its own logger to DEBUG on import.
    logging.getLogger("bm25s").setLevel(logging.WARNING)
    return bm25s


class KeywordIndex:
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
