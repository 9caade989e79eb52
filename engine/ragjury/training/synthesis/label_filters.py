"""Cheap checks that a label is what it was meant to be. One that cannot be made counts as not passed.

A negative is dropped if it may be a positive: if it has the words of the answer or the query, or if an NLI
model or the reader finds the answer in it. Languages other than English go without the reader.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from ragjury import jobs
from ragjury.jobs.job import Item, Output
from ragjury.judges import pinned_models
from ragjury.models import Checkpoint, Embedder, PairClassifier, SupportOdds
from ragjury.models.seq2seq import SMALLEST_DEFAULT, Seq2Seq
from ragjury.question_writers.drafts import WrittenQuery
from ragjury.question_writers.relevant_sentences import closest, overlap, sentences, topic
from ragjury.question_writers.t5_writer import ANSWER
from ragjury.records.batches import batches
from ragjury.retrieval.passages import chunk
from ragjury.retrieval.vectors import VectorIndex, Vectors
from ragjury.text.language import guess_language

# Not the ranker that training starts from: that would leave only negatives which it already rejects.
_READER = Checkpoint(SMALLEST_DEFAULT, "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2")
_REFUSAL, _REFUSAL_TOKENS = "unanswerable", 6
# Log-odds. Between the first two, an answer is not sure enough to be of either class.
_SUPPORTED = 1.0
_UNSUPPORTED = -2.0
_CONTRADICTED = 0.0
_SAME_WORDS = 0.75
# In Latin letters: about the 128 tokens that the embedder was trained on.
_WINDOW = 600


class LabelChecker:
    signature = "synthesis-filters-1"

    def __init__(self) -> None:
        self._embedder = Embedder(pinned_models.EMBEDDER)
        self._english = PairClassifier(pinned_models.ENGLISH_NLI)
        self._multilingual = PairClassifier(pinned_models.MULTILINGUAL)

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A long text is the mean of its parts, so that all of it counts."""
        parts = [chunk(text, _WINDOW) for text in texts]
        vectors = self._embedder.embed([part for own in parts for part in own])
        sums = np.add.reduceat(vectors, np.cumsum([0, *map(len, parts)])[:-1])
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)

    def supports(self, passage: str, answer: str) -> bool:
        if answer in sentences(passage):
            return True
        reading = self._read(passage, answer)
        return reading is not None and reading.support >= _SUPPORTED

    def lacks(self, passage: str, answer: str) -> bool:
        reading = self._read(passage, answer)
        return reading is not None and reading.support <= _UNSUPPORTED

    def contradicts(self, passage: str, answer: str) -> bool:
        reading = self._read(passage, answer)
        return reading is not None and (reading.contradiction or 0.0) > _CONTRADICTED

    def leaves_open(self, text: str, query: str) -> bool:
        """Say whether a reader finds no answer in the text, in whatever words. It reads only English."""
        if not _is_english(text):
            return True
        return self._reader.write([ANSWER.format(text, query)], _REFUSAL_TOKENS) == [_REFUSAL]

    @cached_property
    def _reader(self) -> Seq2Seq:
        return Seq2Seq(_READER)

    def _read(self, passage: str, answer: str) -> SupportOdds | None:
        evidence = closest(answer, passage)
        return (self._english if _is_english(passage) else self._multilingual).read([(evidence, answer)])[0]


class _FilterJob(jobs.Job[LabelChecker, Item, Output]):
    """It gives one output for each item, in order."""

    batch_size: int

    def __init__(self, checker: LabelChecker, items: Sequence[Item]) -> None:
        self.model, self._items = checker, items

    def __len__(self) -> int:
        return len(self._items)

    def pending(self) -> Iterable[Sequence[Item]]:
        return batches(self._items, self.batch_size)


class EmbeddingJob(_FilterJob[str, Vectors]):
    stage, batch_size = "Searching for each query's passage", 32

    @staticmethod
    def work(model: LabelChecker, batch: Sequence[str]) -> list[Vectors]:
        return list(model.embed(batch))


class SupportJob(_FilterJob[tuple[str, str], bool]):
    stage, batch_size = "Checking answers", 4

    @staticmethod
    def work(model: LabelChecker, batch: Sequence[tuple[str, str]]) -> list[bool]:
        return [model.supports(passage, answer) for passage, answer in batch]


def _is_english(text: str) -> bool:
    return guess_language(text) in ("en", None)


def round_trip(queries: Vectors, own: Sequence[int], passages: Vectors) -> list[bool]:
    """Say for each query whether its own passage, alone, is the nearest to it."""
    likeness, places = VectorIndex(passages).search(queries, 2)
    return ((places[:, 0] == own) & (likeness[:, 0] > likeness[:, 1])).tolist()


def may_answer(text: str, draft: WrittenQuery) -> bool:
    """Say whether a text has the words of the answer or, as another answer would, those of the query."""
    asked = topic(draft.query)
    return max(overlap(draft.gist, text), overlap(asked, closest(asked, text, 2))) >= _SAME_WORDS
