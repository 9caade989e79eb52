"""Judges claims against evidence, with no project."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ragjury import jobs
from ragjury.claims import split_facts
from ragjury.formats.claim_rows import LabelledClaim
from ragjury.judges import Judge
from ragjury.judges.user_turns import with_user
from ragjury.media import segment_index
from ragjury.media.segment_index import SpeechOptions
from ragjury.metrics.case import join
from ragjury.records import Check, Index, Source, Status, Verdict, Watcher
from ragjury.records.remedies import restated
from ragjury.records.tabular import Tabular, as_dict
from ragjury.scoring.judge_job import JudgeJob, side_by_side
from ragjury.scoring.media_job import numbered
from ragjury.stats.agreement import Agreement, agreement
from ragjury.text.sentences import sentence_spans


@dataclass(frozen=True)
class Quote:
    """A segment of the evidence whose id, or else position from 1, is `source`; or else of "the user"."""

    source: str
    modality: str
    text: str
    start: float
    end: float
    origin: str = ""
    page: int | None = None


@dataclass(frozen=True)
class ClaimVerdict:
    claim: str
    status: Status
    supported: bool | None
    probability: float | None
    segments: tuple[Quote, ...]
    detail: str
    modalities: tuple[str, ...] = ()
    conflict: tuple[Quote, ...] = ()


@dataclass(frozen=True)
class Verification(Tabular):
    """`agreement` is None without labels. It leaves out the claims that have no verdict."""

    verdicts: tuple[ClaimVerdict, ...]
    agreement: Agreement | None
    judge: str
    notes: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        """The result as `ragjury verify --json` prints it."""
        verdicts = [as_dict(v) for v in self.verdicts]
        labelled = {"agreement": asdict(self.agreement)} if self.agreement else {}
        return {"verdicts": verdicts, **labelled, "judge": self.judge, "notes": list(self.notes)}


def questions(
    rows: Sequence[LabelledClaim], notes: list[str], hearing: SpeechOptions, watch: Watcher
) -> list[Check]:
    """One check for each row, with its media read."""
    read = _read_media([source for row in rows for source in row.evidence], hearing, notes, watch)
    return [
        _check(row, [s.indexed(read[s.media.key]) if s.media else s for s in row.evidence]) for row in rows
    ]


def _check(row: LabelledClaim, evidence: Sequence[Source]) -> Check:
    """A claim that leans on the query is judged as the query completes it, and any other as it is given."""
    claim = row.claim
    if row.query or row.history:
        facts = split_facts(claim, row.query, row.history)
        # Facts that each stand beside the question need it only once.
        sentences = dict.fromkeys(fact[a:b] for fact in facts for a, b in sentence_spans(fact))
        claim = join(sentences) if facts and facts != split_facts(claim) else claim
    return Check.support(claim, with_user(claim, row.query, row.history, evidence), "together")


def verify_claims(
    rows: Sequence[LabelledClaim], asked: Sequence[Check], judge: Judge, notes: list[str], watch: Watcher
) -> Verification:
    job = JudgeJob(judge, side_by_side(asked), "Judging claims")
    found = {verdict.check_id: verdict for verdict in jobs.results(job, watch)}
    verdicts = tuple(_describe(row, check, found[check.id]) for row, check in zip(rows, asked, strict=True))
    pairs = [(v.supported, row.label) for v, row in zip(verdicts, rows, strict=True) if row.label is not None]
    judged = agreement((verdict, label) for verdict, label in pairs if verdict is not None) if pairs else None
    return Verification(verdicts, judged, judge.signature, tuple(notes))


def _read_media(
    evidence: Sequence[Source], hearing: SpeechOptions, notes: list[str], watch: Watcher
) -> dict[str, Index]:
    files = {source.media.key: source.media for source in evidence if source.media}
    read = {}
    for number, (key, media) in enumerate(files.items(), 1):
        found = read[key] = segment_index.index(media, hearing, numbered(watch, number, len(files)))
        remarks = [*found.notes, *([found.problem] if found.problem else [])]
        notes += [f"{Path(media.file).name}: {remark.rstrip('.')}." for remark in remarks]
    notes += dict.fromkeys(f"{s.path or s.id}: {restated(s.problem)}." for s in evidence if s.problem)
    return read


def _describe(row: LabelledClaim, check: Check, verdict: Verdict) -> ClaimVerdict:
    names = {source.digest: source.id for source in check.evidence}
    segments, conflict = (
        tuple(Quote(names[s.source], s.modality, s.text, s.start, s.end, s.origin, s.page) for s in quoted)
        for quoted in (verdict.segments, verdict.conflict)
    )
    modalities = verdict.modalities or (("text",) if verdict.supported else ())
    return ClaimVerdict(
        row.claim,
        verdict.status,
        verdict.supported,
        verdict.probability,
        segments,
        verdict.detail,
        modalities,
        conflict,
    )
