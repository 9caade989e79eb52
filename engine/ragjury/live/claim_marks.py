"""Marks each claim of one answer against that answer's own sources, as faithfulness does.

Nothing is stored.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from ragjury import jobs
from ragjury.judges import Judge
from ragjury.judges.base import BATCH_SIZE
from ragjury.metrics import REASONS, Case
from ragjury.metrics.ragas import FAITHFULNESS
from ragjury.records import Answer, Segment, Watcher
from ragjury.records.batches import batches
from ragjury.scoring.decompositions import NO_ACCOUNT, UnsplitText
from ragjury.scoring.judge_job import JudgeJob


@dataclass(frozen=True)
class JudgedClaim:
    """`supported` is None if there is no verdict, and `detail` then says why.

    `evidence` pairs each segment that the verdict points at with the number of its source, from 1.
    """

    text: str
    supported: bool | None
    detail: str = ""
    probability: float | None = None
    evidence: tuple[tuple[int, Segment], ...] = ()


def mark(answer: Answer, judge: Judge, watch: Watcher) -> Iterator[JudgedClaim]:
    """The claims in their order, a batch at a time."""
    account = UnsplitText(answer, is_reference=False).by_rules()
    if answer.sources is None:
        yield from (
            JudgedClaim(claim.text, None, "The system does not tell its sources.") for claim in account.claims
        )
        return
    numbers = {source.digest: number for number, source in reversed(list(enumerate(answer.sources, 1)))}
    terms = list(zip(account.claims, FAITHFULNESS.terms(Case(answer, account, NO_ACCOUNT)), strict=True))
    for batch in batches(terms, BATCH_SIZE):
        checks = {term.check.id: term.check for _, term in batch if term.check}
        job = JudgeJob(judge, list(checks.values()), "Marking the claims")
        verdicts = {verdict.check_id: verdict for verdict in jobs.results(job, watch)}
        for claim, term in batch:
            if term.check is None:
                reason = term.reason or "failed"
                yield JudgedClaim(claim.text, False if reason == "no_sources" else None, REASONS[reason])
                continue
            verdict = verdicts[term.check.id]
            evidence = tuple((numbers[s.source], s) for s in verdict.segments if s.source in numbers)
            yield JudgedClaim(claim.text, verdict.supported, verdict.detail, verdict.probability, evidence)
