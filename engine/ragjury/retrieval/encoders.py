"""Dense retrievers: which models embed queries and snippets, how they pool, and how vectors are compared."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from ragjury.models import Checkpoint, Embedder, find_checkpoint
from ragjury.models.embedder import Pooling
from ragjury.records import InputError, digest
from ragjury.records.snippets import Snippet
from ragjury.retrieval.vectors import Metric, Vectors

DEFAULT_MODEL = "intfloat/e5-small-v2"
_E5 = re.compile(r"(?<![a-z0-9])e5-(small|base|large)(?!.*instruct)", re.IGNORECASE)


@dataclass(frozen=True)
class Recipe:
    """`models` embed queries and snippets; one may do both.

    A title goes before its text with a `period`, with the tokenizer's `separator`, or as the first of a
    `pair`.
    """

    models: tuple[str, ...]
    pooling: Pooling
    score: Literal["product", "distance", "cosine"]
    title: Literal["period", "separator", "pair"] = "period"
    prefixes: tuple[str, str] = ("", "")


RECIPES = {
    "dense": Recipe((DEFAULT_MODEL,), "mean", "cosine"),
    "contriever": Recipe(("facebook/contriever",), "mean", "product"),
    "specter": Recipe(("allenai/specter",), "first", "distance", "separator"),
    "medcpt": Recipe(
        ("ncbi/MedCPT-Query-Encoder", "ncbi/MedCPT-Article-Encoder"), "first", "product", "pair"
    ),
}


class Encoder:
    """The retriever of this `kind`, with other `models` than its own if any are named.

    It loads them on use.
    """

    def __init__(self, kind: str, models: Sequence[str] = ()) -> None:
        self._kind, self._given = kind, replace(RECIPES[kind], models=tuple(models) or RECIPES[kind].models)
        if len(self._given.models) > 2:
            raise InputError(f"{kind} takes one model, or two as {kind}:QUERY_MODEL,SNIPPET_MODEL.")

    @property
    def signature(self) -> str:
        return f"{self._kind}-{digest([e.checkpoint.revision for e in self._embedders], self._method)[:12]}"

    @property
    def metric(self) -> Metric:
        """At unit length, distances rank as cosines do, and compressed codes estimate them far better."""
        return "product" if self._recipe.score == "product" else "distance"

    def queries(self, texts: Sequence[str]) -> Vectors:
        return self._embed(self._embedders[0], [self._recipe.prefixes[0] + text for text in texts])

    def snippets(self, snippets: Sequence[Snippet]) -> Vectors:
        embedder, recipe = self._embedders[-1], self._recipe
        if recipe.title == "pair":
            return self._embed(embedder, [(s.title, s.text) for s in snippets])
        if recipe.title == "separator":
            return self._embed(embedder, [s.title + embedder.tokenizer.sep_token + s.text for s in snippets])
        return self._embed(embedder, [recipe.prefixes[1] + s.contents for s in snippets])

    def _embed(self, embedder: Embedder, inputs: Sequence[str | tuple[str, str]]) -> Vectors:
        return np.stack(embedder.pool(inputs, self._recipe.pooling, unit=self._recipe.score == "cosine"))

    @property
    def _method(self) -> list[object]:
        recipe = self._recipe
        return [recipe.pooling, recipe.score, recipe.title, recipe.prefixes]

    @cached_property
    def _embedders(self) -> list[Embedder]:
        return [Embedder(find_checkpoint(name)) for name in self._given.models]

    @cached_property
    def _recipe(self) -> Recipe:
        """Any other embedding model says how it pools, and which prefixes it was trained with."""
        if self._kind != "dense":
            return self._given
        checkpoint = self._embedders[-1].checkpoint
        if _E5.search(checkpoint.name):
            return replace(self._given, prefixes=("query: ", "passage: "))
        pooling = _settings(checkpoint, "1_Pooling/config.json")
        prompts = _settings(checkpoint, "config_sentence_transformers.json").get("prompts") or {}
        if pooling.get("pooling_mode_lasttoken") or pooling.get("pooling_mode_max_tokens"):
            raise InputError(
                f"{checkpoint.name} pools by neither the mean nor the first token. Name another."
            )
        return replace(
            self._given,
            pooling="first" if pooling.get("pooling_mode_cls_token") else "mean",
            prefixes=(prompts.get("query", ""), prompts.get("document") or prompts.get("passage", "")),
        )


def _settings(checkpoint: Checkpoint, name: str) -> dict:
    with suppress(OSError, ValueError):
        if file := checkpoint.optional_file(name):
            return dict(json.loads(file.read_bytes()))
    return {}
