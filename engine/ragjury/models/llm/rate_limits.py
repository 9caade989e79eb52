"""How many requests an endpoint gets at once, when they are tried again, and when it counts as down."""

import random
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import Context, copy_context
from dataclasses import dataclass, field

from ragjury.models.cancellation import is_cancelled, stop_if_cancelled
from ragjury.models.llm.chat import ChatFailure
from ragjury.records import ModelError

# Seconds. The delay doubles with each try; a server that asks for more than the longest is down.
FIRST_DELAY, LONGEST_DELAY = 0.5, 120.0
_POLL = 0.25
_MOST_TIMEOUTS = 2
# A server that is down, and strained by so many more requests, is left alone for a while.
_MOST_WASTED = 16


@dataclass
class PendingRequest:
    """One request, over all its tries. `sent` is when the last of them left."""

    begun: float = field(default_factory=time.monotonic)
    sent: float = 0.0
    failures: int = 0
    timeouts: int = 0


class Pacer:
    """Begins with one request at a time, adds more while they succeed, and halves them under strain.

    While the server is down nothing waits for it: a request gets one try, or none during a pause.
    The first reply ends that.
    """

    def __init__(self, most: int) -> None:
        self.limit = 1.0
        self._most = most
        self._running: list[Context] = []
        self._paused_until = self._last_reply = self._last_cut = 0.0
        self._timeouts = self._wasted = 0
        self._down = ""
        self._halt = (0.0, "")
        self._changed = threading.Condition()

    @contextmanager
    def turn(self, errand: PendingRequest) -> Iterator[None]:
        """A cancelled run sends no more, and its requests, which may hang, leave their places to others."""
        own = copy_context()
        with self._changed:
            while True:
                stop_if_cancelled()
                pause = self._paused_until - time.monotonic()
                if self._halt[0] >= errand.begun:
                    raise ModelError(self._halt[1])
                if self._down and pause > 0:
                    raise ChatFailure(self._down)
                awaited = sum(not context.run(is_cancelled) for context in self._running)
                if pause <= 0 and awaited < int(self.limit):
                    break
                self._changed.wait(min(pause, _POLL) if pause > 0 else _POLL)
            self._running.append(own)
            errand.sent = time.monotonic()
        try:
            yield
        finally:
            with self._changed:
                self._running.remove(own)
                self._changed.notify_all()

    def replied(self, errand: PendingRequest, timeout: float) -> None:
        with self._changed:
            self._last_reply, self._down, self._timeouts, self._wasted = time.monotonic(), "", 0, 0
            # A server that works through a queue never refuses; it only takes longer.
            if self._last_reply - errand.sent > timeout / 4:
                self._cut(errand)
            else:
                self.limit = min(self._most, self.limit + (1 / self.limit if self._last_cut else 1))

    def failed(
        self, errand: PendingRequest, why: str, retries: int, strained: bool, pause: float | None
    ) -> float:
        """Return how long to wait before the next try, or raise `ChatFailure` if there is to be none."""
        with self._changed:
            errand.failures += 1
            if strained:
                self._cut(errand)
            if pause is not None:
                self._paused_until = max(self._paused_until, time.monotonic() + pause)
            spent = errand.failures > retries
            if (spent and self._last_reply < errand.begun) or (pause or 0) > LONGEST_DELAY:
                self._down = why
            self._wasted += bool(self._down and strained)
            if self._wasted >= _MOST_WASTED:
                self._paused_until = max(self._paused_until, time.monotonic() + LONGEST_DELAY / 4)
            if spent or self._down:
                raise ChatFailure(why)
        delay = min(FIRST_DELAY * 2 ** min(errand.failures - 1, 20), LONGEST_DELAY)
        return 0.0 if pause else delay * random.uniform(1, 1.25)

    def timed_out(self, errand: PendingRequest, why: str, timeout: float, retries: int) -> None:
        """Raise `ChatFailure` unless the request is to be tried again."""
        with self._changed:
            errand.timeouts += 1
            if self._cut(errand) and self._last_reply < errand.sent:
                self._timeouts += 1
            if self._timeouts >= _MOST_TIMEOUTS:
                self._down, self._paused_until = why, time.monotonic() + max(timeout, LONGEST_DELAY)
            if self._down or errand.timeouts > min(retries, _MOST_TIMEOUTS - 1):
                raise ChatFailure(why)

    def halt(self, why: str) -> ModelError:
        """Make the requests that are waiting give up for the same reason."""
        with self._changed:
            self._halt = (time.monotonic(), why)
        return ModelError(why)

    def _cut(self, errand: PendingRequest) -> bool:
        """Requests that were already on their way tell of the same strain, and cut nothing more."""
        if errand.sent < self._last_cut:
            return False
        self.limit, self._last_cut = max(1.0, self.limit / 2), time.monotonic()
        return True
