"""Asks many questions at once under a limit, tries again what may pass, and gives up on a system that is
down.
"""

import queue
import random
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence

from ragjury.formats.queries import Query
from ragjury.live.systems.protocol import Failure, Response, Target
from ragjury.models.llm import rate_limits
from ragjury.records.runs import Call

TIMEOUT, RETRIES = 120.0, 2
# So many questions in a row without an answer: the rest would only wait and fail too.
MOST_IN_A_ROW = 8
_SAVE_SECONDS = 0.5

Outcome = tuple[Query, Call, Response | None]


class Asking:
    def __init__(self, target: Target, workers: int, timeout: float, retries: int) -> None:
        self._target, self._workers, self._timeout, self._retries = target, workers, timeout, retries
        self._done: queue.SimpleQueue[Outcome | BaseException | None] = queue.SimpleQueue()
        self._stopped = threading.Event()
        self._paused_until = 0.0
        self._in_a_row = 0
        self.gave_up = False

    def run(
        self, queries: Sequence[Query], save: Callable[[list[Outcome]], None], check: Callable[[], None]
    ) -> None:
        """`save` gets what has come, twice a second and before any exception. `check` may raise to stop."""
        waiting, active = deque(queries), min(self._workers, len(queries))
        # An executor's threads would hold up Ctrl+C until a stalled service had replied.
        for _ in range(active):
            threading.Thread(target=self._serve, args=(waiting,), daemon=True).start()
        arrived: list[Outcome] = []
        try:
            while active:
                check()
                due = time.monotonic() + _SAVE_SECONDS
                while active and (left := due - time.monotonic()) > 0:
                    active -= self._take(left, arrived)
                batch, arrived = arrived, []
                save(batch)
        finally:
            self._stopped.set()
            rest = (self._done.get() for _ in range(self._done.qsize()))
            save([*arrived, *(one for one in rest if isinstance(one, tuple))])

    def _take(self, seconds: float, arrived: list[Outcome]) -> bool:
        """Wait for one thing from a worker, and say whether it was that worker's end."""
        try:
            one = self._done.get(timeout=seconds)
        except queue.Empty:
            return False
        if isinstance(one, BaseException):
            raise one
        arrived += [one] if one else []
        return one is None

    def _serve(self, waiting: deque[Query]) -> None:
        try:
            while not (self._stopped.is_set() or self.gave_up):
                try:
                    query = waiting.popleft()
                except IndexError:
                    break
                if outcome := self._ask(query):
                    self._in_a_row = 0 if outcome[2] else self._in_a_row + 1
                    self.gave_up = self.gave_up or (self._in_a_row >= MOST_IN_A_ROW and bool(waiting))
                    self._done.put(outcome)
        except BaseException as error:
            self._done.put(error)
        self._done.put(None)

    def _ask(self, query: Query) -> Outcome | None:
        """A stall is tried again only once. A pause that the service asks for holds for every worker."""
        tries, delay = 0, 0.0
        while not self._stopped.wait(max(delay, self._paused_until - time.monotonic())):
            tries, began = tries + 1, time.perf_counter()
            try:
                response = self._target.ask(query, self._timeout)
            except Failure as failure:
                allowed = min(self._retries, 1) if failure.fault == "timeout" else self._retries
                if not failure.passing or tries > allowed or (failure.pause or 0) > rate_limits.LONGEST_DELAY:
                    seconds = time.perf_counter() - began
                    return (
                        query,
                        Call(query.id, seconds, tries, fault=failure.fault, error=str(failure)),
                        None,
                    )
                self._paused_until = max(self._paused_until, time.monotonic() + (failure.pause or 0))
                delay = min(
                    rate_limits.FIRST_DELAY * 2 ** min(tries - 1, 20), rate_limits.LONGEST_DELAY
                ) * random.uniform(1, 1.25)
            else:
                seconds = time.perf_counter() - began
                return (
                    query,
                    Call(query.id, seconds, tries, response.input_tokens, response.output_tokens),
                    response,
                )
        return None
