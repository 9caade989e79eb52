"""Puts a question to a live system, tries again what may pass, and gives up on a system that is down."""

import random
import time
from dataclasses import dataclass

from ragjury.formats.queries import Query
from ragjury.live.systems.protocol import AskFailure, SystemResponse, Target
from ragjury.models import cancellation
from ragjury.models.llm import rate_limits
from ragjury.records import Answer, InputError
from ragjury.records.remedies import Remedy
from ragjury.records.runs import Call

TIMEOUT, RETRIES = 120.0, 2
# So many questions in a row without an answer: the rest would only wait and fail too.
MOST_IN_A_ROW = 8
_MOST_WORKERS = 256
_LONGEST_TIMEOUT = 1e6


@dataclass
class AskedQuestion:
    """A question, the record of its `call`, and any `response`, which becomes an `answer` to be saved."""

    query: Query
    call: Call
    response: SystemResponse | None = None
    answer: Answer | None = None

    @classmethod
    def of(
        cls, query: Query, result: SystemResponse | AskFailure, began: float, tries: int = 1
    ) -> "AskedQuestion":
        seconds = time.perf_counter() - began
        if isinstance(result, AskFailure):
            return cls(query, Call(query.id, seconds, tries, fault=result.fault, error=str(result)))
        return cls(query, Call(query.id, seconds, tries, result.input_tokens, result.output_tokens), result)


class RetryPolicy:
    """So many `workers` share it. A pause that the service asks for holds for them all."""

    def __init__(self, target: Target, workers: int | None, timeout: float, retries: int) -> None:
        self._target, self._timeout, self._retries = target, timeout, retries
        self.workers = workers or target.workers
        self.gave_up = self.stopped = False
        self._paused_until = 0.0
        self._in_a_row = 0

    def ask(self, query: Query) -> AskedQuestion | None:
        """None for a question that is left unasked. A stall is tried again only once."""
        self.gave_up = self.gave_up or self._in_a_row >= MOST_IN_A_ROW
        if self.gave_up:
            return None
        tries, delay = 0, 0.0
        while True:
            cancellation.sleep(max(delay, self._paused_until - time.monotonic()))
            if self.stopped:
                return None
            tries, began = tries + 1, time.perf_counter()
            try:
                response = self._target.ask(query, self._timeout)
            except AskFailure as failure:
                allowed = min(self._retries, 1) if failure.fault == "timeout" else self._retries
                if not failure.passing or tries > allowed or (failure.pause or 0) > rate_limits.LONGEST_DELAY:
                    self._in_a_row += 1
                    return AskedQuestion.of(query, failure, began, tries)
                self._paused_until = max(self._paused_until, time.monotonic() + (failure.pause or 0))
                delay = min(rate_limits.FIRST_DELAY * 2 ** min(tries - 1, 20), rate_limits.LONGEST_DELAY)
                delay *= random.uniform(1, 1.25)
            else:
                self._in_a_row = 0
                return AskedQuestion.of(query, response, began, tries)


def check_pace(timeout: float, concurrency: int | None = None, retries: int = 0) -> None:
    workers = 1 if concurrency is None else concurrency
    if not (1 <= workers <= _MOST_WORKERS and 0 < timeout < _LONGEST_TIMEOUT and retries >= 0):
        raise InputError(
            f"{Remedy.CONCURRENCY} must be from 1 to {_MOST_WORKERS}, {Remedy.TIMEOUT} above 0, and "
            f"{Remedy.RETRIES} 0 or more."
        )
