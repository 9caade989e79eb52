"""Statistics, as functions over arrays."""

from ragjury.stats.agreement import Agreement, agreement, cohen_kappa, krippendorff_alpha, rater_variance
from ragjury.stats.calibrated import Estimate, Layout, any_time_confidence, difference, in_units, pooled_f1
from ragjury.stats.f1 import f1, f1_influence, f1_interval
from ragjury.stats.intervals import Interval, difference_interval, mean_interval
from ragjury.stats.ppi import Correction, Sample, correct, effective_labels, projected
from ragjury.stats.sampling import Floats, chances_of, draw_keys, draw_shares, keys_after

__all__ = [
    "Agreement",
    "Correction",
    "Estimate",
    "Floats",
    "Interval",
    "Layout",
    "Sample",
    "agreement",
    "any_time_confidence",
    "chances_of",
    "cohen_kappa",
    "correct",
    "difference",
    "difference_interval",
    "draw_keys",
    "draw_shares",
    "effective_labels",
    "f1",
    "f1_influence",
    "f1_interval",
    "in_units",
    "keys_after",
    "krippendorff_alpha",
    "mean_interval",
    "pooled_f1",
    "projected",
    "rater_variance",
]
