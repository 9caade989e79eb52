"""MIRAGE-Bench's eleven features of a reply."""

from ragjury.arena.features.catalog import FEATURES
from ragjury.arena.features.results import FeatureTable, SystemFeatures

__all__ = ["FEATURES", "FeatureTable", "SystemFeatures"]
