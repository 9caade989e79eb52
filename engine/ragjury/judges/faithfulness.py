"""ARES's answer faithfulness for a judge of claims: one verdict on an answer, from those on its claims."""

import math
from collections.abc import Generator, Sequence
from dataclasses import replace
from functools import lru_cache

from ragjury.claims import decompose, parse_text
from ragjury.judges.user_turns import with_user
from ragjury.records import Check, Verdict
from ragjury.records.criteria import parts_of_check

FAITHFULNESS = "answer_faithfulness"

# From 0, for the product, to 1, for the geometric mean. `python -m benchmarks.criteria` gives it.
LENIENCE = 1.0
# No judge is as sure of a claim as some say that they are.
_SUREST = 0.98
_THRESHOLD = 0.5


def claims_of(check: Check) -> list[Check]:
    """The very checks that the metric `faithfulness` asks of the answer, so that none is judged twice."""
    turns, query, answer = parts_of_check(check)
    history = tuple((role, said) for role, _, said in (turn.partition(": ") for turn in turns))
    return [
        Check.support(claim, with_user(claim, query, history, check.evidence), "together", sentence)
        for claim, sentence in _claims(answer, query, history)
    ]


@lru_cache(maxsize=1024)
def _claims(answer: str, query: str, history: tuple[tuple[str, str], ...]) -> list[tuple[str, str]]:
    sentences = parse_text(answer).sentences
    return [(c.text, sentences[c.sentences[0]].text) for c in decompose(sentences, query, history)]


def all_hold(probabilities: Sequence[float], lenience: float = LENIENCE) -> float:
    """The product of n claims' probabilities, to the power of n to the minus `lenience`.

    The plain product sinks with every claim that is added, since each is one more chance for the judge
    to misread, and since the claims of one answer tend to hold or fail together.
    """
    logs = [math.log(max(probability, 1 - _SUREST)) for probability in probabilities]
    return math.exp(sum(logs) * len(logs) ** -lenience)


def by_claims(check: Check) -> Generator[list[Check], list[Verdict], Verdict]:
    """The user's words are this check's context and not its evidence, so its verdict marks none of them."""
    claims, shown = claims_of(check), {source.digest for source in check.evidence}
    verdicts = yield claims
    found = [
        (claim.claim, replace(verdict, segments=tuple(s for s in verdict.segments if s.source in shown)))
        for claim, verdict in zip(claims, verdicts, strict=True)
    ]
    if not found:
        return Verdict(check.id, "ok", True, _SUREST, detail="The answer states nothing.")
    # A claim with no verdict is given the benefit of the doubt, to see if the others settle the matter.
    probability = all_hold([1.0 if v.probability is None else v.probability for _, v in found])
    if probability >= _THRESHOLD and (unknown := [v for _, v in found if v.status != "ok"]):
        return unknown[0]
    text, weakest = min(
        ((text, v) for text, v in found if v.status == "ok"), key=lambda pair: pair[1].probability or 0
    )
    held = sum(bool(verdict.supported) for _, verdict in found)
    detail = f"Claims supported: {held} of {len(found)}. " if len(found) > 1 else ""
    if probability < _THRESHOLD or not weakest.supported:
        detail += f"Least supported: “{text}” {weakest.detail}"
    if probability < _THRESHOLD:
        return replace(weakest, supported=False, probability=probability, detail=detail.strip())
    supporting = [verdict for _, verdict in found if verdict.supported]
    return Verdict(
        check.id,
        "ok",
        True,
        probability,
        tuple(dict.fromkeys(segment for verdict in supporting for segment in verdict.segments)),
        detail.strip(),
        tuple(dict.fromkeys(modality for verdict in supporting for modality in verdict.modalities)),
    )
