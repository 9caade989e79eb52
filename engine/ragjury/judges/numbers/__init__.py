"""Reads numbers however they are written, and works out how a claim's numbers follow from its evidence.

Limits: a short text may hide its language, and then only English number words are read. When a claim and a
table are in different languages, words point to no row, so fewer steps are found. A claim's own case, as in
"A £60 table ships free", is known only by how the claim opens, in about ten languages.
"""

from ragjury.judges.numbers.calculation_results import Step, Working
from ragjury.judges.numbers.numerals import Quantity, quantities
from ragjury.judges.numbers.solver import unstated_numbers, work_out

__all__ = ["Quantity", "Step", "Working", "quantities", "unstated_numbers", "work_out"]
