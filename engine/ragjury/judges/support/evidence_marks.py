"""Picks what bears on a claim, from the model's attention and the claim's words."""

from dataclasses import dataclass
from itertools import chain

from ragjury.judges.numbers import Step
from ragjury.judges.support.premise import Premise
from ragjury.models.support.support_model import SupportReading
from ragjury.records import Segment
from ragjury.text.word_overlap import coverage, terms

_MOST_LINES = 4
# Beside the line with most attention, another is marked if it has this share of that attention,
_RIVAL = 0.7
# or else this share, and with it this much of the claim that the marked lines lack.
_NOTICED, _LEAST_GAIN = 0.15, 0.12


@dataclass(frozen=True)
class Marks:
    """`steps` are those taken from the `segments`, and `coverage` is their share of the claim's words."""

    segments: tuple[Segment, ...]
    steps: tuple[Step, ...]
    coverage: float


def find_marks(claim: str, premise: Premise, reading: SupportReading) -> Marks:
    lines, grounds = list(chain(*premise.passages)), premise.grounds
    attention, wanted = list(chain(*reading.attention)), terms(claim)
    ranked = sorted((i for i in range(len(lines)) if grounds[i]), key=lambda i: -attention[i])
    marked: list[int] = []
    said: set[str] = set()
    for i in ranked:
        share = attention[i] / (attention[ranked[0]] or 1)
        if marked and (share < _NOTICED or len(marked) == _MOST_LINES):
            break
        own = terms(lines[i]).keys()
        gain = coverage(wanted, own - said)
        # A rival with only the same words repeats what is marked. Across languages words cannot tell that.
        if not marked or gain >= _LEAST_GAIN or (share >= _RIVAL and (gain or not coverage(wanted, own))):
            marked.append(i)
            said.update(own)
    statements = [statement for i in marked for statement in grounds[i]]
    steps = [step for step in premise.working.steps if not set(step.statements).isdisjoint(statements)]
    statements += [statement for step in steps for statement in step.statements]
    return Marks(
        tuple(sorted({s.segment for s in statements}, key=lambda segment: (segment.source, segment.start))),
        tuple(steps),
        coverage(wanted, said),
    )
