"""BERTScore: the F1 of how well each token of either text is matched by its likest token in the other."""

import numpy as np

from ragjury.metrics.case import Case, Term
from ragjury.metrics.metric import Metric
from ragjury.models.token_encoder import Tokens
from ragjury.stats.f1 import f1

_ROWS_AT_ONCE = 1024


def bertscore(answer: Tokens, reference: Tokens) -> float:
    """With no idf weights and no rescaling. An empty text scores 0."""
    return f1(_matched(answer, reference), _matched(reference, answer))


def _matched(text: Tokens, other: Tokens) -> float:
    """The mean over a text's own tokens of the best cosine. Start and end marks can be matched with."""
    own = text.vectors[text.own]
    if not len(own) or not other.own.any():
        return 0.0
    best = [
        (own[start : start + _ROWS_AT_ONCE] @ other.vectors.T).max(axis=1)
        for start in range(0, len(own), _ROWS_AT_ONCE)
    ]
    return float(np.clip(np.concatenate(best).mean(), 0, 1))


def _terms(case: Case) -> list[Term]:
    return [Term(None, "failed") if case.bertscore is None else Term(None, value=case.bertscore)]


BERTSCORE = Metric(
    name="bertscore",
    title="BERTScore",
    question="How close in meaning are the answer's words to the reference's?",
    over="text",
    needs=("reference",),
    terms=_terms,
    family="Overlap",
)
