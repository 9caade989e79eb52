"""The features that need no neural model: language, citations and overlap with the reference."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import Any

from ragjury.arena.features.feature_job import Measured, Measurer
from ragjury.arena.features.parsed_answer import ParsedAnswer
from ragjury.metrics.rouge import rouge_l
from ragjury.text.language import chances, language_of
from ragjury.text.words import spaced, words

_DEPTH = 10


@dataclass
class Formula(Measurer):
    names: tuple[str, ...]
    stage: str
    maker: str
    compute: Callable[[ParsedAnswer], tuple[float, ...]]
    batch_size: int = 200

    def measure(self, batch: Sequence[ParsedAnswer]) -> list[Measured]:
        return [Measured.of(one, dict(zip(self.names, self.compute(one), strict=True))) for one in batch]


def formulas() -> list[Measurer]:
    """Raise the number in a maker whenever a change here, or in `text`, can alter a value."""
    return [
        Formula(
            ("target_language", "english_language"),
            "Detecting languages",
            f"language-1+py3langid-{version('py3langid')}",
            _languages,
        ),
        Formula(("citation_Recall@10", "citation_MAP@10"), "Counting citations", "citations-1", _citations),
        Formula(("answer_rougeL", "answer_bleu"), "Comparing with references", "overlap-1", _overlap),
    ]


def recall_and_map(cited: Sequence[str], relevant: Collection[str]) -> tuple[float, float]:
    """Over the first ten of distinct citations, in their order. Both divide by all the relevant sources."""
    ranks = [rank for rank, id in enumerate(cited[:_DEPTH], 1) if id in relevant]
    precisions = (hits / rank for hits, rank in enumerate(ranks, 1))
    return len(ranks) / len(relevant), sum(precisions) / len(relevant)


def bleu(answer: str, reference: str, language: str) -> float:
    """SacreBLEU of one text, from 0 to 1. Chinese counts characters; Japanese and Thai, words."""
    if language != "zh":
        answer, reference = spaced(answer), spaced(reference)
    score = _bleu("zh" if language == "zh" else "13a").sentence_score(answer, [reference]).score
    return min(1.0, score / 100)


def _languages(parsed: ParsedAnswer) -> tuple[float, float]:
    found = chances(parsed.said, parsed.language)
    return found.get(parsed.language, 0.0), found.get("en", 0.0)


def _citations(parsed: ParsedAnswer) -> tuple[float, float]:
    return recall_and_map(parsed.cited, set(parsed.answer.relevant or ()))


def _overlap(parsed: ParsedAnswer) -> tuple[float, float]:
    answer, reference = parsed.final, parsed.expected
    language = parsed.language or language_of(reference, {})
    return rouge_l(words(answer, language), words(reference, language)), bleu(answer, reference, language)


@cache
def _bleu(tokenizer: str) -> Any:
    from sacrebleu.metrics import BLEU

    # Without the effective order, a right answer of under four words would score 0.
    return BLEU(tokenize=tokenizer, effective_order=True)
