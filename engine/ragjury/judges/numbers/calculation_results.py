"""What working out a claim's numbers yields."""

from dataclasses import dataclass

from ragjury.judges.numbers.evidence_figures import NumberFact
from ragjury.text.statements import Statement


@dataclass(frozen=True)
class Step:
    """`text` is for a model and `reason` for people. `statements` is the evidence that the step rests on.

    A step that `respells` only gives a number of the evidence in the claim's spelling, scale or unit.
    """

    text: str
    reason: str
    statements: tuple[Statement, ...]
    respells: bool = False


@dataclass(frozen=True)
class Working:
    """`steps` has the best first. `unfound` holds the claim's numbers that the evidence neither gives nor
    yields, as written. `wrong` corrects a calculation that the claim writes out and gets wrong.
    """

    steps: tuple[Step, ...]
    unfound: tuple[str, ...]
    wrong: str = ""


@dataclass(frozen=True, slots=True)
class Result:
    """A value in the claim's unit. `text` and `formula` are templates over the facts.

    A result without `text` is a known mistake. `points` marks a difference of percentages, and `unit_name`
    is added where the claim names no unit.
    """

    value: float
    text: str
    formula: str
    facts: tuple[NumberFact, ...]
    points: bool = False
    unit_name: str = ""


def step(text: str, reason: str, *facts: NumberFact) -> Step:
    return Step(text, reason, tuple(dict.fromkeys(fact.statement for fact in facts if fact.statement)))


def show(value: float) -> str:
    return f"{value:,.2f}".rstrip("0").rstrip(".") if abs(value) >= 1 else f"{value:.3g}"
