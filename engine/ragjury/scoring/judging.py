"""Puts checks to a judge in batches, and decides in code those that need none."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from ragjury.judges import Judge, with_media
from ragjury.judges.adapted import AdaptedJudge
from ragjury.judges.trained import TrainedJudge
from ragjury.media.indexing import at_hand
from ragjury.models.cluster import current_cluster
from ragjury.records import Check, Progress, Source, Verdict, Watcher
from ragjury.scoring.indexing import prepare
from ragjury.scoring.metering import STOPPED, Meter
from ragjury.scoring.paging import CHECKS, batches, pages
from ragjury.store import Database, checks, raters
from ragjury.store.raters import Cost

BATCH_SIZE = 32
# A check on pictures takes seconds, and progress and cancelling wait for a batch.
_PICTURES_BATCH_SIZE = 4

_Answered = tuple[list[Verdict], Cost]


def batch_size(judge: Judge) -> int:
    """An LLM takes enough checks at once to keep its requests side by side."""
    return getattr(judge, "batch_size", BATCH_SIZE)


def in_batches(judge: Judge, asked: Sequence[Check]) -> Iterator[Sequence[Check]]:
    """A judge whose checks differ much in cost has `batches` of its own."""
    own = getattr(judge, "batches", None)
    return own(asked) if own else batches(asked, batch_size(judge))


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


def readable(batch: Sequence[Check]) -> list[Check]:
    """The checks with only the evidence that a judge can be shown."""
    return [replace(check, evidence=tuple(filter(_readable, check.evidence))) for check in batch]


def decide(judge: Judge, batch: Sequence[Check]) -> list[Verdict]:
    """Answer checks. The judge sees only the readable evidence, and no check that has none.

    A "no" that a missing source might have turned into a "yes" is not a verdict.
    """
    if isinstance(judge, AdaptedJudge):
        return judge.revise(batch, decide(judge.base, batch))
    shown = readable(batch)
    asked = [check for check in shown if check.evidence]
    answered = (
        {verdict.check_id: _sound(verdict) for verdict in with_media(judge).judge(asked)} if asked else {}
    )
    verdicts = []
    for check, seen in zip(batch, shown, strict=True):
        if seen.evidence:
            verdict = answered.get(check.id) or Verdict(
                check.id, "failed", detail="The judge gave no verdict."
            )
        else:
            verdict = Verdict(check.id, "ok", False, 0.0, detail="There is no evidence.")
        problems = [source.fault for source in check.evidence if source.fault]
        if problems and verdict.supported is False:
            detail = f"No readable source supports it, and one could not be read in full: {problems[0]}."
            verdict = Verdict(check.id, "missing_source", segments=verdict.segments, detail=detail)
        verdicts.append(verdict)
    return verdicts


def judge_and_save(
    database: Database, judge: Judge, ids: Sequence[str], stage: str, watch: Watcher
) -> Iterator[list[Verdict]]:
    """Judge stored checks, and yield each batch once it is saved. The file is free during inference."""
    prepare(database, ids, watch)
    if isinstance(judge, AdaptedJudge):
        yield from revise_and_save(database, judge, judge.base, judge.revise, ids, stage, watch)
        return
    if isinstance(judge, TrainedJudge):
        deferred = _deferred(database, judge, ids)
        theirs, ids = [id for id in ids if id in deferred], [id for id in ids if id not in deferred]
        yield from revise_and_save(database, judge, judge.deputy, lambda _, same: same, theirs, stage, watch)
    done = 0

    def tick() -> None:
        watch(Progress(stage, done, len(ids)))

    for batch, answered in _handed_out(judge, _loaded(database, ids, judge), tick):
        tick()
        verdicts, cost = answered or _metered(database, judge, batch)
        with database.write() as transaction:
            checks.add_verdicts(transaction, judge.signature, verdicts)
            raters.add_cost(transaction, judge.signature, replace(cost, checks=len(verdicts)))
        done += len(verdicts)
        yield verdicts
    if ids:
        tick()


def revise_and_save(
    database: Database,
    judge: Judge,
    base: Judge,
    revise: Callable[[list[Check], list[Verdict]], list[Verdict]],
    ids: Sequence[str],
    stage: str,
    watch: Watcher,
    ask: Callable[[list[str]], Iterator[list[Verdict]]] | None = None,
) -> Iterator[list[Verdict]]:
    """The base judge is asked only what it has not answered, and its verdicts are kept as its own."""
    with database.read() as transaction:
        todo = checks.unanswered(transaction, base.signature, ids)
    new = ask(todo) if ask else judge_and_save(database, base, todo, stage, watch)
    stored = pages(sorted(set(ids).difference(todo)), CHECKS)
    for page in chain(stored, ([verdict.check_id for verdict in batch] for batch in new)):
        with database.read() as transaction:
            asked = checks.load(transaction, page)
            given = checks.verdicts(transaction, base.signature, page)
        verdicts = revise(list(asked.values()), list(given.values()))
        with database.write() as transaction:
            checks.add_verdicts(transaction, judge.signature, verdicts)
        yield verdicts


def _loaded(database: Database, ids: Sequence[str], judge: Judge) -> Iterator[list[Check]]:
    """A judge that asks for a batch size of its own gets it, pictures or not."""
    flexible = not hasattr(judge, "batch_size")
    for page in pages(ids, CHECKS):
        with database.read() as transaction:
            loaded = checks.load(transaction, page)
        for batch in in_batches(judge, [loaded[id] for id in page]):
            slow = flexible and any(map(_has_pictures, batch))
            yield from map(list, batches(batch, _PICTURES_BATCH_SIZE if slow else len(batch)))


def _has_pictures(check: Check) -> bool:
    return any(source.media and source.media.kind in ("video", "image") for source in check.evidence)


def _handed_out(
    judge: Judge, todo: Iterator[list[Check]], tick: Callable[[], None]
) -> Iterator[tuple[list[Check], _Answered | None]]:
    """Each batch, with its verdicts if a cluster gave them. An LLM is asked from here, where its key is."""
    cluster = current_cluster()
    if cluster is None or hasattr(getattr(judge, "deputy", judge), "usage"):
        return ((batch, None) for batch in todo)
    return cluster.map(_on_worker, judge, todo, tick)


def _on_worker(judge: Judge, batch: list[Check]) -> _Answered | None:
    """None if this machine lacks one of the files."""
    if not all(at_hand(source.media) for check in batch for source in check.evidence if source.media):
        return None
    began = time.perf_counter()
    return decide(judge, batch), Cost(seconds=time.perf_counter() - began)


def _metered(database: Database, judge: Judge, batch: list[Check]) -> _Answered:
    with Meter(database, judge.signature, judge) as meter:
        verdicts = decide(judge, batch)
    # A check that a cancelled run never asked has not failed.
    return [v for v in verdicts if v.status == "ok" or STOPPED not in v.detail], meter.cost


def _deferred(database: Database, judge: TrainedJudge, ids: Sequence[str]) -> set[str]:
    with database.read() as transaction:
        loaded = (checks.load(transaction, page).values() for page in pages(ids, CHECKS))
        return {check.id for check in chain.from_iterable(loaded) if judge.defers(check)}


def _readable(source: Source) -> bool:
    return not source.fault or bool(source.index and source.index.segments)


def _sound(verdict: Verdict) -> Verdict:
    if verdict.status != "ok":
        return replace(verdict, supported=None, probability=None)
    if verdict.supported is None or verdict.probability is None or not math.isfinite(verdict.probability):
        return Verdict(verdict.check_id, "failed", detail="The judge gave no probability.")
    return verdict
