"""Two live systems answer one typed question, unnamed, and somebody votes before the judge has its say."""

import logging
import secrets
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import copy_context
from dataclasses import dataclass, replace
from typing import Literal

from ragjury import jobs
from ragjury.formats.queries import Query
from ragjury.imports.document_corpus import heard
from ragjury.judges import Judge
from ragjury.live.claim_marks import JudgedClaim, mark
from ragjury.live.collection_run import now
from ragjury.live.retry_policy import TIMEOUT
from ragjury.live.systems.connect import ConnectedSystem
from ragjury.media.segment_index import SpeechOptions
from ragjury.records import Answer, Cancelled, InputError, Progress, RagjuryError, Source, Watcher
from ragjury.store import Database, ask_votes
from ragjury.store.ask_votes import Side, TypedVote

logger = logging.getLogger(__name__)

# "skip" shows the names and the marks, and gives up the vote.
DuelVote = Literal["first", "second", "tie", "both_bad", "skip"]
_STOPPED = "It was stopped."
_SHARES = {"first": 1.0, "second": 0.0, "tie": 0.5, "both_bad": 0.5}


@dataclass(frozen=True)
class DuelSide:
    """One side. `text` grows until there is an `answer` or an `error`; before that, it is at some `stage`.

    `name` and `claims` are None while they could sway the vote. The claims are all there once `marked`.
    """

    text: str = ""
    stage: str = ""
    answer: Answer | None = None
    error: str = ""
    name: str | None = None
    claims: tuple[JudgedClaim, ...] | None = None
    marked: bool = False


class Duel:
    """It begins at once, in threads of its own. A coin decides which system is the first side."""

    def __init__(
        self,
        database: Database,
        question: str,
        contenders: Sequence[ConnectedSystem],
        hearing: SpeechOptions,
        judge: Callable[[], Judge],
        judging: threading.Lock,
    ) -> None:
        self.id, self.question = secrets.token_hex(16), question
        self.choice: DuelVote | None = None
        self.problem = ""
        self._database, self._hearing, self._judge, self._judging = database, hearing, judge, judging
        self._contenders = secrets.SystemRandom().sample(contenders, 2)
        self._corners = [DuelSide(), DuelSide()]
        self._cancelled, self._voting = threading.Event(), threading.Lock()
        threading.Thread(target=copy_context().run, args=(self._run,), daemon=True).start()

    @property
    def corners(self) -> list[DuelSide]:
        """If a side has failed there is nothing to vote on, and so nothing to hide."""
        corners = list(self._corners)
        if self.choice or any(corner.error for corner in corners):
            return [
                replace(corner, name=own.name) for corner, own in zip(corners, self._contenders, strict=True)
            ]
        return [replace(corner, claims=None, marked=False) for corner in corners]

    def vote(self, choice: DuelVote, rater: str = "") -> None:
        """The same vote again is harmless. Another one is refused, since the names have been seen."""
        with self._voting:
            if self.choice not in (None, choice):
                raise InputError("This question has had its vote. Ask another.")
            if not all(corner.answer for corner in self._corners):
                raise InputError("A vote takes both answers.")
            if self.choice is None and choice in _SHARES:
                pairs = zip(self._contenders, self._corners, strict=True)
                sides = tuple(Side(own.name, own.definition.signature, corner.text) for own, corner in pairs)
                vote = TypedVote(
                    self.id, now(), rater, self.question, _SHARES[choice], choice == "both_bad", sides
                )
                with self._database.write() as transaction:
                    ask_votes.add(transaction, vote)
            self.choice = choice

    def undo(self) -> None:
        """Take the vote back. No other takes its place, since the names have been seen."""
        with self._voting:
            if self.choice in _SHARES:
                with self._database.write() as transaction:
                    ask_votes.remove(transaction, self.id)
                self.choice = "skip"

    def cancel(self) -> None:
        """A side that has stalled is left behind."""
        self._cancelled.set()
        if not all(corner.marked or corner.error for corner in self._corners):
            self.problem = self.problem or _STOPPED
        self._corners = [
            own if own.answer or own.error else replace(own, error=_STOPPED) for own in self._corners
        ]

    def source(self, digest: str) -> Source | None:
        shown = (source for corner in self._corners if corner.answer for source in corner.answer.material)
        return next((source for source in shown if source.digest == digest), None)

    def _run(self) -> None:
        """The judge works while the user reads, so that the marks are there by the vote."""
        threads = [
            threading.Thread(target=copy_context().run, args=(self._answer, side), daemon=True)
            for side in (0, 1)
        ]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        try:
            with self._judging, suppress(Cancelled), jobs.monitor(cancel=self._cancelled) as watch:
                for side in (0, 1):
                    self._mark(side, watch)
        except Exception as error:
            self.problem = _explained(error)

    def _answer(self, side: int) -> None:
        contender, query = self._contenders[side], Query(query_id=self.id, query=self.question)

        def watch(step: Progress) -> None:
            self._update(side, stage="Reading the documents")

        try:
            contender.target.prepare(watch)
            self._update(side, stage="")
            response = contender.target.ask(query, TIMEOUT, lambda text: self._update(side, text=text))
            self._update(side, text=response.text)
            (answer,) = contender.answers("", [(query, response)])
            sources = answer.sources and tuple(heard(s, [], self._hearing, watch) for s in answer.sources)
            self._update(side, stage="", answer=replace(answer, sources=sources))
        except Exception as error:
            self._corners[side] = replace(self._corners[side], stage="", error=_explained(error))

    def _mark(self, side: int, watch: Watcher) -> None:
        if answer := self._corners[side].answer:
            self._update(side, claims=())
            for claim in mark(answer, self._judge(), watch):
                self._update(side, claims=(*(self._corners[side].claims or ()), claim))
            self._update(side, marked=True)

    def _update(self, side: int, **changes: object) -> None:
        if self._cancelled.is_set():
            raise Cancelled
        self._corners[side] = replace(self._corners[side], **changes)  # type: ignore[arg-type]


def _explained(error: Exception) -> str:
    if isinstance(error, RagjuryError | Cancelled):
        return str(error) or _STOPPED
    logger.error("Asking failed", exc_info=error)
    return f"Something went wrong ({type(error).__name__}). The terminal that runs ragjury has the details."
