"""How every workflow begins long work: progress, cancelling, the estimate and the count of tokens."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from threading import Event

from ragjury.jobs.usage import RunEstimate, UsageRecord, destinations
from ragjury.judges.llm.endpoint_consent import UsesChat
from ragjury.models.cancellation import cancelled_by, stop_if_cancelled
from ragjury.models.llm.chat import Chat, Usage
from ragjury.records import Progress


class Monitor:
    """The `Watcher` of one task. Calling it shows a step, and raises `Cancelled` after a cancel."""

    def __init__(
        self, progress: Callable[[Progress], None] | None = None, record: UsageRecord | None = None
    ) -> None:
        self._progress, self._record = progress, record
        self._before: dict[Chat, Usage] = {}

    def __call__(self, step: Progress) -> None:
        if self._progress:
            self._progress(step)
        stop_if_cancelled()

    def will_use(self, models: Sequence[UsesChat], estimate: Callable[[], RunEstimate] | None = None) -> None:
        """Call this before the models work. If any has an LLM, it announces the estimate and counts tokens.

        Their addresses now count as named by the user. So for a model that only the project names, call
        `Destination.require_named` first.
        """
        chats = [model.chat for model in models if model.chat]
        if chats and estimate and self._record and self._record.expected is None:
            self._record.expected = estimate()
            self._record.announce(self._record.expected)
        for destination in destinations(models):
            destination.allow()
        for chat in chats:
            self._before.setdefault(chat, chat.usage)

    def _count_tokens(self) -> None:
        if self._record and self._before:
            spent = (chat.usage - before for chat, before in self._before.items())
            self._record.used = sum(spent, self._record.used or Usage())


@contextmanager
def monitor(
    progress: Callable[[Progress], None] | None = None,
    cancel: Event | None = None,
    record: UsageRecord | None = None,
) -> Iterator[Monitor]:
    """Within the block, setting `cancel` raises `Cancelled`, also deep inside a model or a request.

    The `record` is filled in however the block ends. A workflow that returns what it has got so far
    catches `Cancelled` around it.
    """
    watch = Monitor(progress, record)
    with cancelled_by(cancel):
        try:
            yield watch
        finally:
            watch._count_tokens()
