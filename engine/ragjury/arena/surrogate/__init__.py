"""MIRAGE-Bench's surrogate judge, which predicts ratings from features."""
