"""What a run came to: its answers, its failures by cause, its latency and its tokens."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ragjury.records.runs import FAULTS, Call, Fault, Run
from ragjury.records.tabular import Tabular
from ragjury.records.wording import count
from ragjury.reports.claim_texts import named_query
from ragjury.store import Transaction, live_runs

_NAMED = 3


@dataclass(frozen=True)
class FailureGroup:
    """The questions that failed in one way. `message` says how, for the user."""

    fault: Fault
    queries: tuple[str, ...]
    message: str


@dataclass(frozen=True)
class RunSummary(Tabular):
    """Of its `questions`, so many were `answered`, `failed`, or are `unasked`.

    Latency is in seconds, over the answers. People have `labelled` so many of its checks, in any run.
    """

    system: str
    number: int
    started: str
    description: str
    note: str
    questions: int
    answered: int
    failed: int
    unasked: int
    failures: tuple[FailureGroup, ...]
    median_seconds: float | None
    p95_seconds: float | None
    input_tokens: int | None
    output_tokens: int | None
    labelled: int
    calls: tuple[Call, ...]

    main_table = "calls"


def summaries(transaction: Transaction, listed: Sequence[Run]) -> tuple[RunSummary, ...]:
    labelled = live_runs.labelled(transaction)
    return tuple(_summary(transaction, run, labelled.get(run.system, 0)) for run in listed)


def _summary(transaction: Transaction, run: Run, labelled: int) -> RunSummary:
    calls = live_runs.calls(transaction, run.system)
    seconds = [call.seconds for call in calls if call.fault is None]
    median, p95 = np.quantile(seconds, [0.5, 0.95]).tolist() if seconds else (None, None)
    texts = (
        {row["query_id"]: row["query"] for row in live_runs.questions(transaction, run.system)}
        if run.failed
        else {}
    )
    by_fault = {fault: own for fault in FAULTS if (own := [call for call in calls if call.fault == fault])}
    return RunSummary(
        run.system,
        run.number,
        run.started,
        run.description,
        run.note,
        run.questions,
        run.answered,
        run.failed,
        run.lacking - run.failed,
        tuple(_failures(fault, own, texts) for fault, own in by_fault.items()),
        median,
        p95,
        _total([call.input_tokens for call in calls]),
        _total([call.output_tokens for call in calls]),
        labelled,
        tuple(calls),
    )


def _failures(fault: Fault, calls: Sequence[Call], texts: dict[str, str]) -> FailureGroup:
    named = "; ".join(named_query(call.query_id, texts[call.query_id]) for call in calls[:_NAMED])
    more = f"; and {len(calls) - _NAMED:,} more" if len(calls) > _NAMED else ""
    message = f"It {FAULTS[fault]} on {count(len(calls), 'question')}: {named}{more}. {calls[0].error}"
    return FailureGroup(fault, tuple(call.query_id for call in calls), message)


def _total(counts: Sequence[int | None]) -> int | None:
    known = [one for one in counts if one is not None]
    return sum(known) if known else None
