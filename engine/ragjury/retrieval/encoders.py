"""Dense retrievers: which models embed queries and snippets, how they pool, and how vectors are compared."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from ragjury.models import Checkpoint, Embedder, find_checkpoint
from ragjury.models.pooling import Pooling, PoolingHead, read_head
from ragjury.records import InputError, digest
from ragjury.records.hashing import digest_bytes
from ragjury.records.snippets import Snippet
from ragjury.retrieval.vectors import Metric, Vectors

DEFAULT_MODEL = "intfloat/e5-small-v2"
_E5 = re.compile(r"(?<![a-z0-9])e5-(small|base|large)(?!.*instruct)", re.IGNORECASE)


@dataclass(frozen=True)
class EncoderRecipe:
    """`models` embed queries and snippets; one may do both.

    A title goes before its text with a `period`, with the tokenizer's `separator`, or as the first of a
    `pair`.
    """

    models: tuple[str, ...]
    pooling: Pooling
    score: Literal["product", "distance", "cosine"]
    title: Literal["period", "separator", "pair"] = "period"


RECIPES = {
    "dense": EncoderRecipe((DEFAULT_MODEL,), "mean", "cosine"),
    "contriever": EncoderRecipe(("facebook/contriever",), "mean", "product"),
    "specter": EncoderRecipe(("allenai/specter",), "first", "distance", "separator"),
    "medcpt": EncoderRecipe(
        ("ncbi/MedCPT-Query-Encoder", "ncbi/MedCPT-Article-Encoder"), "first", "product", "pair"
    ),
}


class DenseEncoder:
    """The retriever of this `kind`, with other `models` than its own if any are named.

    It loads them on use.
    """

    def __init__(self, kind: str, models: Sequence[str] = ()) -> None:
        self._kind, self._recipe = kind, replace(RECIPES[kind], models=tuple(models) or RECIPES[kind].models)
        if len(self._recipe.models) > 2:
            raise InputError(f"{kind} takes one model, or two as {kind}:QUERY_MODEL,SNIPPET_MODEL.")

    @property
    def signature(self) -> str:
        return f"{self._kind}-{digest([e.checkpoint.revision for e in self._embedders], self._method)[:12]}"

    @property
    def metric(self) -> Metric:
        """At unit length, distances rank as cosines do, and compressed codes estimate them far better."""
        return "product" if self._recipe.score == "product" else "distance"

    def queries(self, texts: Sequence[str]) -> Vectors:
        return self._embed(0, [self._heads[0].prompts[0] + text for text in texts])

    def snippets(self, snippets: Sequence[Snippet]) -> Vectors:
        if self._recipe.title == "pair":
            return self._embed(-1, [(s.title, s.text) for s in snippets])
        if self._recipe.title == "separator":
            separator = self._embedders[-1].tokenizer.sep_token
            return self._embed(-1, [s.title + separator + s.text for s in snippets])
        return self._embed(-1, [self._heads[-1].prompts[1] + s.contents for s in snippets])

    def _embed(self, side: int, inputs: Sequence[str | tuple[str, str]]) -> Vectors:
        head = self._heads[side]
        vectors = np.stack(self._embedders[side].pool(inputs, head.pooling, unit=False))
        for projection in head.projections:
            vectors = projection(vectors)
        if self._recipe.score == "cosine":
            vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)
        return vectors

    @property
    def _method(self) -> list[object]:
        """All that decides the vectors, so that an index made in another way is not found."""
        asking, head = self._heads[0], self._heads[-1]
        layers = (layer for own in self._heads for layer in own.projections)
        return [
            *(head.pooling, self._recipe.score, self._recipe.title, (asking.prompts[0], head.prompts[1])),
            *([asking.pooling] if asking.pooling != head.pooling else []),
            *((digest_bytes(p.weight.tobytes() + p.bias.tobytes()), p.activation) for p in layers),
        ]

    @cached_property
    def _embedders(self) -> list[Embedder]:
        return [Embedder(find_checkpoint(name)) for name in self._recipe.models]

    @cached_property
    def _heads(self) -> list[PoolingHead]:
        """Any other embedding model says how it pools, and which prompts it was trained with."""
        if self._kind != "dense":
            return [PoolingHead(self._recipe.pooling)]
        return [_head(embedder.checkpoint) for embedder in self._embedders]


def _head(checkpoint: Checkpoint) -> PoolingHead:
    """E5's files do not name its prompts. Its authors' own models all pool by the mean."""
    if not _E5.search(checkpoint.name):
        return read_head(checkpoint)
    head = PoolingHead("mean") if checkpoint.name.startswith("intfloat/") else read_head(checkpoint)
    return head if any(head.prompts) else replace(head, prompts=("query: ", "passage: "))
