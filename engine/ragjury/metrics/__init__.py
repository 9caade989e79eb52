"""Metrics turn an answer into checks, and their verdicts into a number. They do no I/O."""

from ragjury.metrics.case import REASONS, Account, Case, Term
from ragjury.metrics.metric import F1, Ingredient, Metric, how_to_supply, ingredients, lacking, parts_of
from ragjury.metrics.registry import ALL_METRICS, METRICS, select
from ragjury.metrics.tally import AnswerStatus, Outcome, Tally, f1_outcome, mean_outcome
from ragjury.records.kinds import KINDS, Kind

__all__ = [
    "ALL_METRICS",
    "F1",
    "KINDS",
    "METRICS",
    "REASONS",
    "Account",
    "AnswerStatus",
    "Case",
    "Ingredient",
    "Kind",
    "Metric",
    "Outcome",
    "Tally",
    "Term",
    "f1_outcome",
    "how_to_supply",
    "ingredients",
    "lacking",
    "mean_outcome",
    "parts_of",
    "select",
]
