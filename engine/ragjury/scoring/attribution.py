"""Which sources support each reference claim, when the reference does not say.

Only cited sources are asked about: no other can enter CiteP or CiteR.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ragjury.judges import Judge
from ragjury.metrics import Case, Metric
from ragjury.records import Check, Claim, Source, Watcher
from ragjury.scoring.judge_job import ask_stored, side_by_side
from ragjury.store import Database, derivations

# For a check's id: the judge that answered it, and whether the source supports the claim.
Attributions = Mapping[str, tuple[str, bool]]

STAGE = "Finding the sources of the reference claims"


def must_derive(case: Case, parts: Sequence[Metric]) -> bool:
    given = case.answer.reference is not None and case.answer.reference.attributed
    return not given and any("attribution" in part.needs for part in parts)


def questions(case: Case) -> list[Check]:
    return [_question(case, claim, source) for claim in case.reference.claims for source in _askable(case)]


def derive(
    database: Database, judge: Judge | None, cases: Sequence[Case], watch: Watcher
) -> dict[str, tuple[str, bool]]:
    """Return the frozen attributions for these cases, after asking the judge for those not made yet."""
    asked = {check.id: check for check in side_by_side(q for case in cases for q in questions(case))}
    if not asked:
        return {}
    with database.read() as transaction:
        frozen = derivations.attributions(transaction, asked)
    unfrozen = [check for id, check in asked.items() if id not in frozen]
    if judge is None or not unfrozen:
        return frozen
    verdicts = ask_stored(database, judge, unfrozen, STAGE, watch)
    new = {v.check_id: (judge.signature, bool(v.supported)) for v in verdicts if v.status == "ok"}
    with database.write() as transaction:
        derivations.save_attributions(transaction, new)
    return frozen | new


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
