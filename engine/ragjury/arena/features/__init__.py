"""MIRAGE-Bench's eleven features of a reply."""

from ragjury.arena.features.catalog import FEATURES, Feature
from ragjury.arena.features.results import FeatureCount, FeatureRow, FeatureTable, SystemFeatures

__all__ = ["FEATURES", "Feature", "FeatureCount", "FeatureRow", "FeatureTable", "SystemFeatures"]
