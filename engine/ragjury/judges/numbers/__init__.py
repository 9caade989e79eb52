"""Reads numbers however they are written, and works out how a claim's numbers follow from its evidence."""

from ragjury.judges.numbers.numerals import Quantity, quantities
from ragjury.judges.numbers.solver import unstated_numbers, work_out
from ragjury.judges.numbers.steps import Step, Working

__all__ = ["Quantity", "Step", "Working", "quantities", "unstated_numbers", "work_out"]
