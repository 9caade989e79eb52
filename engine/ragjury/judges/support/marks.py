"""Picks the lines of a premise that bear on a claim, from the model's attention and the claim's words."""

from itertools import chain

from ragjury.judges.support.premise import Premise
from ragjury.judges.terms import coverage, terms
from ragjury.models.support_model import SupportReading

_MOST_LINES = 4
# Beside the line with most attention, another is marked if it has this share of that attention,
_RIVAL = 0.7
# or else this share, and with it this much of the claim that the marked lines lack.
_NOTICED, _LEAST_GAIN = 0.15, 0.12


def marked_lines(claim: str, premise: Premise, reading: SupportReading) -> list[int]:
    """Return places among the lines of the premise's passages, the most telling first."""
    lines, attention, grounds = (
        list(chain(*premise.passages)),
        list(chain(*reading.attention)),
        premise.grounds,
    )
    ranked = sorted((i for i in range(len(lines)) if grounds[i]), key=lambda i: -attention[i])
    wanted = terms(claim)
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
    return marked
