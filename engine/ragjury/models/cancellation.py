"""Lets code deep inside a run see that the user has cancelled it, and stop waiting for a server."""

import queue
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from typing import TypeVar

from ragjury.records import Cancelled

Item = TypeVar("Item")
Result = TypeVar("Result")

# Seconds. A reply that is on its way has been paid for, so it gets a moment to arrive.
GRACE = 1.0
_POLL = 0.05

_cancel: ContextVar[threading.Event | None] = ContextVar("cancel", default=None)


@contextmanager
def cancelled_by(event: threading.Event | None) -> Iterator[None]:
    """Within the block, and the threads that this module starts from it, setting `event` cancels."""
    token = _cancel.set(event or _cancel.get())
    try:
        yield
    finally:
        _cancel.reset(token)


def is_cancelled() -> bool:
    event = _cancel.get()
    return event is not None and event.is_set()


def stop_if_cancelled() -> None:
    if is_cancelled():
        raise Cancelled


def sleep(seconds: float) -> None:
    (_cancel.get() or threading.Event()).wait(seconds)
    stop_if_cancelled()


def interruptible(call: Callable[[], Result]) -> Result:
    """Return what `call` does, or raise `Cancelled` however long it hangs."""
    (result,) = in_threads(lambda _: call(), [None], 1)
    return result


def in_threads(
    work: Callable[[Item], Result], items: Sequence[Item], workers: int, idle: Sequence[Result] = ()
) -> Iterator[Result]:
    """Yield each result as it comes, from so many threads, and from `idle` now and then while none comes.

    After an exception or a cancellation no item is begun. What is under way is yielded first, but a
    cancelled run waits only `GRACE` for it.
    """
    waiting = deque(items)
    # None says that a thread has ended.
    arrivals: queue.SimpleQueue[tuple[Result] | None] = queue.SimpleQueue()
    errors: list[BaseException] = []

    def serve() -> None:
        try:
            while waiting and not errors:
                stop_if_cancelled()
                try:
                    item = waiting.popleft()
                except IndexError:
                    break
                arrivals.put((work(item),))
        except BaseException as error:
            errors.append(error)
        arrivals.put(None)

    running, deadline = min(workers, len(items)), None
    for _ in range(running):
        # An executor's threads would hold up the program's exit until a stalled server had replied.
        threading.Thread(target=copy_context().run, args=(serve,), daemon=True).start()
    try:
        while running:
            try:
                arrival = arrivals.get(timeout=_POLL)
            except queue.Empty:
                deadline = deadline or (time.monotonic() + GRACE if is_cancelled() else None)
                if deadline and time.monotonic() > deadline:
                    raise Cancelled from None
                yield from idle
                continue
            if arrival is None:
                running -= 1
            else:
                yield arrival[0]
    finally:
        waiting.clear()
    if errors:
        raise errors[0]
