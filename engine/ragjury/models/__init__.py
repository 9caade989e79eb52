"""Finding, loading and running models. torch and transformers are imported on first use only."""

from ragjury.models.classifier import Pair, PairClassifier
from ragjury.models.classifier_labels import SupportOdds, understand_labels
from ragjury.models.embedder import Embedder
from ragjury.models.hub import Checkpoint, find_checkpoint

__all__ = [
    "Checkpoint",
    "Embedder",
    "Pair",
    "PairClassifier",
    "SupportOdds",
    "find_checkpoint",
    "understand_labels",
]
