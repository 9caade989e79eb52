"""Which examples each adapter sees, how often, and with what weight."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from judge_training.changed_details import changed_details
from judge_training.examples import Example
from judge_training.generated import generate
from judge_training.labelled import training_side
from judge_training.translation import translated
from judge_training.unlabelled import unlabelled
from judge_training.written import written
from ragjury.records import digest

_HELD_BACK_PERCENT = 14
# A pass takes every example of the rarer label, and at most this many times as many of the other.
_MOST_SKEW = 3
_ASKED_BACK = 0.05


@dataclass(frozen=True)
class Share:
    """How many `passes` are made over a kind of example; a fraction is a share of its documents."""

    passes: float
    weight: float = 1.0


@dataclass(frozen=True)
class Drawn:
    """Examples of one `round` may be grouped. `held_back` ones are not trained on."""

    example: Example
    weight: float
    round: int
    held_back: bool = False


# By origin, or by the part of it before a slash.
_SHARES = {
    "ragtruth_qa": Share(4, 2),
    "ragtruth_summary": Share(4, 2),
    "ragtruth_data2txt": Share(3, 2),
    "factcg_doc": Share(2),
    "summedits": Share(1),
    "qafeedback_faith": Share(2),
    "storysumm": Share(2),
    "clapnq_faith": Share(1),
    "citecheck_zh": Share(3, 2),
    "wice": Share(3, 2),
    "factcheck_bench": Share(1, 1.5),
    "expertqa": Share(1),
    "wikivideo": Share(3, 2),
    "written": Share(1, 2),
    "translated": Share(1, 1.5),
    "changed": Share(0.7, 0.5),
    "generated": Share(1, 0.7),
    "unlabelled": Share(0.7, 0.5),
}


def all_examples(data: Path) -> list[Example]:
    made = [*changed_details(data), *(replace(e, origin=f"generated/{e.origin}") for e in generate())]
    # A user who asks whether a number is right has not given it.
    draw = random.Random(0)
    made = [
        replace(e, query=f"{e.claim.rstrip('.。')}?") if not e.query and draw.random() < _ASKED_BACK else e
        for e in made
    ]
    return [*training_side(data), *written(data), *translated(data), *made, *unlabelled(data)]


def draw_mix(examples: Sequence[Example], english: bool) -> Iterator[Drawn]:
    """The English adapter sees English alone, and the multilingual one sees everything."""
    by_origin: dict[str, list[Example]] = defaultdict(list)
    for example in examples:
        if english and {example.language, example.evidence_language} - {"en", ""}:
            continue
        if not _is_held_back(example):
            by_origin[example.origin].append(example)
        elif example.support is not None:
            yield Drawn(example, 1.0, 0, held_back=True)
    for origin, own in by_origin.items():
        share = _SHARES[origin.partition("/")[0]]
        for round in range(max(1, int(share.passes))):
            chosen = [e for e in own if _percentile("pass", e.document) < 100 * share.passes]
            for example, weight in _balanced(chosen, random.Random(f"{origin} {round}")):
                yield Drawn(example, weight * share.weight, round)


def _balanced(examples: Sequence[Example], draw: random.Random) -> list[tuple[Example, float]]:
    """Yes and no count alike in every set, so that 0.5 is the threshold however rare one is."""
    yes = [e for e in examples if e.support is None or e.support > 0.5]
    no = [e for e in examples if e.support is not None and e.support <= 0.5]
    if not (yes and no):
        return [(example, 1.0) for example in examples]
    sides = [draw.sample(side, min(len(side), _MOST_SKEW * min(len(yes), len(no)))) for side in (yes, no)]
    return [(example, sum(map(len, sides)) / (2 * len(side))) for side in sides for example in side]


def _is_held_back(example: Example) -> bool:
    return _percentile("back", example.document) < _HELD_BACK_PERCENT and "wikivideo" not in example.origin


def _percentile(purpose: str, document: str) -> int:
    return int(digest(purpose, document)[:8], 16) % 100
