"""Picks what bears on a claim, from the model's attention and the claim's words."""

from dataclasses import dataclass
from itertools import chain

from ragjury.judges.numbers import Step
from ragjury.judges.support.premise import Premise
from ragjury.judges.word_overlap import coverage, terms
from ragjury.models.support.support_model import SupportReading
from ragjury.records import Segment
from ragjury.text.language import differ, guess_language

_MOST_LINES = 4
# Beside the line with most attention, another is marked if it has this share of that attention,
_RIVAL = 0.7
# or else this share, and with it this much of the claim that the marked lines lack.
_NOTICED, _LEAST_GAIN = 0.15, 0.12
_MOST_OF_A_WORD = 0.9


@dataclass(frozen=True)
class EvidenceMarks:
    """`steps` are those taken from the `segments`, and `coverage` is their share of the claim's words."""

    segments: tuple[Segment, ...]
    steps: tuple[Step, ...]
    coverage: float


def find_marks(claim: str, premise: Premise, reading: SupportReading) -> EvidenceMarks:
    lines, grounds = list(chain(*premise.passages)), premise.grounds
    attention, wanted = list(chain(*reading.attention)), terms(claim)
    ranked = sorted((i for i in range(len(lines)) if grounds[i]), key=lambda i: -attention[i])
    one_word = 1.01 / (sum(wanted.values()) or 1)
    marked: list[int] = []
    said: set[str] = set()
    for i in ranked:
        share = attention[i] / (attention[ranked[0]] or 1)
        if marked and (share < _NOTICED or len(marked) == _MOST_LINES):
            break
        own = terms(lines[i]).keys()
        gain = coverage(wanted, own - said)
        if not marked:
            bears = True
        elif share >= _RIVAL:
            # With no new word it repeats what is marked, or is beside the point, if words can tell at all.
            blind = not coverage(wanted, said) or differ(guess_language(claim), guess_language(lines[i]))
            bears = bool(gain) or (blind and not coverage(wanted, own))
        else:
            # One word in another source is chance, unless something beside the claim links the two lines.
            near = any(grounds[i][0].segment.source == grounds[j][0].segment.source for j in marked)
            linked = sum(weight for term, weight in terms(lines[i]).items() if term in said - wanted.keys())
            bears = gain >= _LEAST_GAIN and (near or linked > _MOST_OF_A_WORD or gain > one_word)
        if bears:
            marked.append(i)
            said.update(own)
    statements = [statement for i in marked for statement in grounds[i]]
    steps = [step for step in premise.working.steps if not set(step.statements).isdisjoint(statements)]
    statements += [statement for step in steps for statement in step.statements]
    return EvidenceMarks(
        tuple(sorted({s.segment for s in statements}, key=lambda segment: (segment.source, segment.start))),
        tuple(steps),
        coverage(wanted, said),
    )
