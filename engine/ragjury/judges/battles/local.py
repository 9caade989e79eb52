"""A judge of battles that needs no model: it predicts people's vote from the traits of each answer."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files

from ragjury.judges.battles.answer_traits import TRAITS, Traits, traits_of
from ragjury.models.llm.chat import Usage
from ragjury.records import Answer, Battle, Verdict, digest
from ragjury.records.checks import Orders

# Raise the number whenever a change in the traits can alter a verdict.
METHOD = "battle-local-1"

_MOST_REASONS = 3
_LEAST_REASON = 0.05  # Logits.


class LocalBattleJudge:
    """A logistic regression on the differences of the traits, with no intercept, so order cannot matter.

    `python -m benchmarks.arena_judge --fit` writes the shipped weights. No trait compares an answer with
    the other systems' answers, since a vote would then depend on who else competes.
    """

    batch_size = 2048
    chat = None
    reads_references = True

    def __init__(self, weights: Mapping[str, float] | None = None) -> None:
        shipped = files("ragjury.judges.battles").joinpath("weights.json")
        self.weights = weights or json.loads(shipped.read_text(encoding="utf-8"))

    @property
    def signature(self) -> str:
        return f"{METHOD}|weights:{digest(sorted(self.weights.items()))[:8]}"

    def cost(self, battles: Sequence[Battle], begun: Mapping[str, Orders]) -> Usage:
        return Usage()

    def judge(self, battles: Sequence[Battle], begun: Mapping[str, Orders]) -> Iterator[Verdict]:
        known: dict[tuple[int, str], Traits] = {}

        def traits(answer: Answer, query: str) -> Traits:
            if (key := (id(answer), query)) not in known:
                known[key] = traits_of(answer, query)
            return known[key]

        for battle in battles:
            gaps = differences(traits(battle.first, battle.query), traits(battle.second, battle.query))
            pulls = {name: self.weights.get(name, 0.0) * gap for name, gap in gaps.items()}
            share = (1 + math.tanh(sum(pulls.values()) / 2)) / 2
            yield Verdict(battle.id, "ok", probability=share, detail=_explained(pulls, gaps))


def differences(first: Traits, second: Traits) -> dict[str, float]:
    """A trait that either answer lacks, such as one that needs sources, counts for neither."""
    return {name: first[name] - second[name] if name in first and name in second else 0.0 for name in TRAITS}


def _explained(pulls: Mapping[str, float], gaps: Mapping[str, float]) -> str:
    strongest = sorted(pulls, key=lambda name: -abs(pulls[name]))[:_MOST_REASONS]
    lines = []
    for side, sign in (("first", 1), ("second", -1)):
        own = [
            TRAITS[name][gaps[name] * sign < 0] for name in strongest if pulls[name] * sign > _LEAST_REASON
        ]
        if own:
            lines.append(f"The {side} answer {' and '.join(filter(None, [', '.join(own[:-1]), own[-1]]))}.")
    return " ".join(lines) or "The answers hardly differ in what the local judge can measure."
