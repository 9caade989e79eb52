"""Which sources support each reference claim, when the reference does not say.

Only cited sources are asked about: no other can enter CiteP or CiteR.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ragjury.metrics import Case, Metric
from ragjury.records import Check, Claim, Source
from ragjury.scoring.judge_job import side_by_side

# For a check's id: the judge that answered it, and whether the source supports the claim.
Attributions = Mapping[str, tuple[str, bool]]

STAGE = "Finding the sources of the reference claims"


def must_derive(case: Case, parts: Sequence[Metric]) -> bool:
    given = case.answer.reference is not None and case.answer.reference.attributed
    return not given and any("attribution" in part.needs for part in parts)


def questions(cases: Sequence[Case]) -> dict[str, Check]:
    """Whether each cited source supports each reference claim, by check id."""
    asked = (
        _question(c, claim, source) for c in cases for claim in c.reference.claims for source in _askable(c)
    )
    return {check.id: check for check in side_by_side(asked)}


def attribute(case: Case, attributions: Attributions) -> tuple[Case, set[str], bool]:
    """Return the case with its reference claims' sources, the judges that found them, and if any failed."""
    unknown = {source.id: source for source in _cited(case) if source.problem}
    unreadable = len(unknown)
    claims = []
    judges = set()
    for claim in case.reference.claims:
        supporting = []
        for source in _askable(case):
            found = attributions.get(_question(case, claim, source).id)
            if found is None:
                unknown[source.id] = Source.missing(source.id, source.fault or "the judge failed on it")
                continue
            judges.add(found[0])
            if found[1]:
                supporting.append(source.id)
        claims.append(replace(claim, citations=tuple(supporting)))
    reference = replace(case.reference, claims=tuple(claims))
    return (
        replace(case, reference=reference, unknown=tuple(unknown.values())),
        judges,
        len(unknown) > unreadable,
    )


def _cited(case: Case) -> list[Source]:
    cited = set(case.answer.citations)
    return [source for source in case.answer.sources or () if source.id in cited]


def _askable(case: Case) -> list[Source]:
    return [source for source in _cited(case) if source.has_content]


def _question(case: Case, claim: Claim, source: Source) -> Check:
    return Check.support(claim.text, [source], "together", case.reference.context(claim))
