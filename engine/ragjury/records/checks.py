"""A check is one question; a verdict is one rater's answer to it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from ragjury.records.hashing import digest
from ragjury.records.sources import Modality, Segment, Source

Rule = Literal["any", "together"]
Status = Literal["ok", "failed", "missing_source", "skipped"]
# The first answer's share of a battle when it is shown first, and when it is shown second.
Orders = tuple[float | None, float | None]


@dataclass(frozen=True, slots=True)
class Check:
    """Is `claim` supported by `evidence`: by `any` one source alone, or by all of them `together`?

    `context` is the sentence that the claim came from. It helps to read the claim and is never evidence.
    Other kinds of check ask other questions of the same three things; see `records.kinds`.
    """

    id: str
    kind: str
    claim: str
    context: str
    rule: Rule
    evidence: tuple[Source, ...]

    @classmethod
    def support(cls, claim: str, evidence: Iterable[Source], rule: Rule, context: str = "") -> "Check":
        return cls.of("support", claim, evidence, rule, context)

    @classmethod
    def of(cls, kind: str, claim: str, evidence: Iterable[Source], rule: Rule, context: str = "") -> "Check":
        """Build a check whose id depends on the question alone, not on the names or order of sources."""
        distinct = {s.digest: s for s in evidence if s.problem or s.has_content}
        digests = sorted(distinct)
        if len(digests) < 2:
            rule = "together"
        id = digest(kind, claim, context, rule, digests)
        return cls(id, kind, claim, context, rule, tuple(distinct[d] for d in digests))


# Ends the detail of a verdict whose judge was not shown all the evidence at once.
EXCERPTED = "It was shown excerpts of the sources."


@dataclass(frozen=True, slots=True)
class Verdict:
    """A judge's answer. `supported` and `probability` are None unless `status` is `ok`.

    `segments` is the evidence that the answer rests on or, for a rejected claim, the closest there
    was. `detail` is a short reason for people, such as why a judgment failed.

    `modalities` names each way in which media support the claim, the surest first. `conflict` holds
    the segments of another modality that say otherwise. `contradicted` marks a claim that the evidence
    denies, rather than leaves out; it is not stored.

    In a battle, `probability` is the first answer's share of the win, and `supported` is None. A judge
    that is shown both `orders` gives them too; in a failed verdict, one or both are None.
    """

    check_id: str
    status: Status
    supported: bool | None = None
    probability: float | None = None
    segments: tuple[Segment, ...] = ()
    detail: str = ""
    modalities: tuple[Modality, ...] = ()
    conflict: tuple[Segment, ...] = ()
    contradicted: bool = False
    orders: Orders | None = None
