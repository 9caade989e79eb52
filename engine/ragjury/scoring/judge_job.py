"""The job that puts checks to a judge, with a project's stored verdicts or with no project."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from ragjury import jobs
from ragjury.judges import Judge, Usage
from ragjury.judges.base import CompoundJudge, ask_directly, in_order
from ragjury.judges.compound import compound_kinds
from ragjury.judges.protocol import Ask
from ragjury.media.segment_index import at_hand
from ragjury.models.cancellation import is_cancelled
from ragjury.records import Cancelled, Check, ModelError, Progress, Verdict, Watcher
from ragjury.records.batches import CHECKS, pages
from ragjury.scoring.media_job import prepare
from ragjury.store import Database, Transaction, checks

COMPOUND_STAGE = "Judging citations and whole answers"

# Called with each batch of verdicts, in the transaction that saves it.
Saved = Callable[[Transaction, Sequence[Verdict]], None]


@dataclass(frozen=True)
class _Asked:
    judge: Judge
    ask: Ask = ask_directly

    @property
    def signature(self) -> str:
        return self.judge.signature


class JudgeJob(jobs.Job[_Asked, Check, Verdict]):
    """Judges checks that are at hand."""

    def __init__(self, judge: Judge, asked: Sequence[Check], stage: str) -> None:
        self._judge, self._asked, self.stage = judge, asked, stage
        self.model, self.chat = _Asked(judge), judge.chat

    def __len__(self) -> int:
        return len(self._asked)

    def pending(self) -> Iterable[Sequence[Check]]:
        return self._judge.batches(self._asked)

    def cost(self, batch: Sequence[Check]) -> Usage:
        return self._judge.cost(batch)

    @staticmethod
    def work(model: _Asked, batch: Sequence[Check]) -> list[Verdict]:
        """A check that a cancelled run did not get to has not failed."""
        verdicts = model.judge.decide(batch, model.ask)
        return [verdict for verdict in verdicts if verdict.status != "failed" or not is_cancelled()]

    @staticmethod
    def can_work_here(model: _Asked, batch: Sequence[Check]) -> bool:
        return all(at_hand(source.media) for check in batch for source in check.evidence if source.media)


class StoredJudgeJob(JudgeJob):
    """Judges a project's checks. What the judge asks of another is a job of its own, saved as that one's."""

    def __init__(
        self,
        database: Database,
        judge: Judge,
        ids: Sequence[str],
        stage: str,
        watch: Watcher,
        saved: Saved | None = None,
    ) -> None:
        super().__init__(judge, (), stage)
        self._database, self._ids, self._watch, self._saved = database, ids, watch, saved
        self._stored_already: set[str] = set()
        self._done = self._shown = self._most = 0
        self._unsaved: Sequence[Check] = ()
        if judge.asks:
            self.model = _Asked(judge, self._ask)
        else:
            self.account = judge.signature

    @property
    def runs_on_ray(self) -> bool:
        return not self._judge.asks and super().runs_on_ray

    def __len__(self) -> int:
        return len(self._ids)

    def pending(self) -> Iterator[Sequence[Check]]:
        for page in pages(self._ids, CHECKS):
            with self._database.read() as transaction:
                loaded = checks.load(transaction, page)
            for batch in self._judge.batches([loaded[id] for id in page]):
                self._done = self._shown = self._most
                self._most += len(batch)
                self._unsaved = batch
                yield batch

    def save(self, transaction: Transaction, outputs: Sequence[Verdict]) -> None:
        self._unsaved = ()
        new = [verdict for verdict in outputs if verdict.check_id not in self._stored_already]
        checks.add_verdicts(transaction, self._judge.signature, new)
        if self._saved:
            self._saved(transaction, outputs)

    def save_answered(self) -> None:
        """After a stop in mid-batch, decide the checks that the judges underneath had got to."""
        if not (self._judge.asks and self._unsaved):
            return
        ids, decided = [check.id for check in self._unsaved], []
        with self._database.read() as transaction:
            stored = {
                (other.signature, id): verdict
                for other in self._judge.asks
                for id, verdict in checks.verdicts(transaction, other.signature, ids).items()
                if verdict.status == "ok"
            }
        for check in self._unsaved:
            with suppress(KeyError):
                decided += self._judge.decide(
                    [check], lambda other, asked: [stored[other.signature, own.id] for own in asked]
                )
        if decided:
            with self._database.write() as transaction:
                self.save(transaction, decided)

    def _ask(self, other: Judge, asked: Sequence[Check]) -> list[Verdict]:
        if other.signature == self._judge.signature:
            self._stored_already.update(check.id for check in asked)
        return ask_stored(self._database, other, asked, self.stage, self._within_batch)

    def _within_batch(self, step: Progress) -> None:
        """The other judge's progress moves this job's along, as far as the end of the batch."""
        self._shown = max(self._shown, min(self._done + step.done, self._most))
        self._watch(Progress(self.stage, self._shown, len(self)))


def judge_stored(
    database: Database,
    judge: Judge,
    plain: Sequence[str],
    compound: Sequence[str],
    stage: str,
    watch: Watcher,
    saved: Saved | None = None,
) -> None:
    """Judge these stored checks, once their media are read. `compound_kinds` says which are which."""
    for rater, ids, said in ((judge, plain, stage), (CompoundJudge(judge), compound, COMPOUND_STAGE)):
        if ids:
            prepare(database, ids, watch)
            job = StoredJudgeJob(database, rater, ids, said, watch, saved)
            try:
                jobs.run(job, database, watch)
            except (Cancelled, ModelError, KeyboardInterrupt):
                job.save_answered()
                raise


def ask_stored(
    database: Database, judge: Judge, asked: Sequence[Check], stage: str, watch: Watcher
) -> list[Verdict]:
    """The judge's verdict on each check, stored or not. It is asked only those that it has not answered."""
    if not asked:
        return []
    with database.read() as transaction:
        todo = set(checks.unanswered(transaction, judge.signature, [check.id for check in asked]))
        found = checks.verdicts(transaction, judge.signature, (check.id for check in asked))
    if new := side_by_side(check for check in asked if check.id in todo):
        with database.write() as transaction:
            checks.save(transaction, new)
        kinds = compound_kinds(judge)
        plain = [check.id for check in new if check.kind not in kinds]
        compound = [check.id for check in new if check.kind in kinds]

        def note(_: Transaction, verdicts: Sequence[Verdict]) -> None:
            found.update((verdict.check_id, verdict) for verdict in verdicts)

        judge_stored(database, judge, plain, compound, stage, watch, note)
    return in_order(asked, found.values())


def side_by_side(asked: Iterable[Check]) -> list[Check]:
    """Each check once, beside the earlier ones that it shares a source with, for a judge that caches them."""
    places: dict[str, int] = {}
    groups: dict[int, dict[str, Check]] = {}
    for check in asked:
        digests = [source.digest for source in check.evidence]
        place = min((places[digest] for digest in digests if digest in places), default=len(groups))
        places |= dict.fromkeys(digests, place)
        groups.setdefault(place, {})[check.id] = check
    return list({id: check for group in groups.values() for id, check in group.items()}.values())
