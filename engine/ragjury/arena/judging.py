"""Puts the battles that a judge has not voted on to it, and saves its votes batch by batch."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from ragjury.arena import pairing
from ragjury.arena.votes import JUDGE_SETTING, NAMES_SETTING, judge_names
from ragjury.judges import Usage
from ragjury.judges.battles import BattleJudge
from ragjury.records import Battle, Progress, Verdict, Watcher, digest
from ragjury.records.checks import Orders
from ragjury.scoring.indexing import prepare
from ragjury.scoring.metering import Meter
from ragjury.scoring.paging import batches
from ragjury.store import Database, Transaction, answers, battles, checks, raters

_STAGE = "Judging battles"
_LOAD_SIZE = 2048
_READ_UP_TO = "arena_read_up_to:"


def wanted(database: Database, queries: int | None) -> list[str]:
    """The battles of so many queries in each language, or of all.

    They come query by query, in the order that the arena takes them, and the languages take turns. So a run
    that is stopped leaves a random sample of whole queries.
    """
    with database.read() as transaction:
        pairings = battles.pairings(transaction)
    by_language: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for row in pairings:
        by_language[row.language][row.query_id] += [] if row.identical else [row.check_id]
    turns = sorted(
        (turn, language, own[query_id])
        for language, own in by_language.items()
        for turn, query_id in enumerate(sorted(own, key=digest)[:queries])
    )
    return list(dict.fromkeys(id for _, _, ids in turns for id in ids))


def foresee(database: Database, judge: BattleJudge, queries: int | None) -> tuple[int, Usage]:
    """How many battles a run would judge, and the tokens that it would take.

    Battles of further `queries` are counted without being made, or the next run would take them on.
    """
    todo, begun = _lacking(database, judge, wanted(database, queries))
    count, usage, estimate = 0, Usage(), getattr(judge, "estimate", None)
    for page in chain(_pages(database, todo), _unmade(database, judge, queries) if queries else ()):
        count += len(page)
        usage += estimate(page, begun) if estimate else Usage()
    return count, usage


def enlist(database: Database, judge: BattleJudge, name: str) -> None:
    with database.write() as transaction:
        transaction.set_setting(NAMES_SETTING, json.dumps(judge_names(transaction) | {judge.signature: name}))


def run(database: Database, judge: BattleJudge, queries: int | None, watch: Watcher) -> None:
    """The leaderboard moves to this judge once it has a vote. The file is free while the judge works."""
    ids = wanted(database, queries)
    prepare(database, ids, watch)
    todo, begun = _lacking(database, judge, ids)
    with database.write() as transaction:
        renewed = _renewed(transaction, judge)
        _adopt(transaction, judge)
    done = 0
    for page in _pages(database, todo):
        for batch in batches(page, judge.batch_size):
            watch(Progress(_STAGE, done, len(todo)))
            _judge_and_save(database, judge, batch, begun)
            done += len(batch)
    if renewed and set(ids) >= renewed.keys() & set(wanted(database, None)):
        with database.write() as transaction:
            transaction.set_setting(_READ_UP_TO + judge.signature, str(max(renewed.values())))
    if todo:
        watch(Progress(_STAGE, done, len(todo)))


def _lacking(
    database: Database, judge: BattleJudge, ids: Sequence[str]
) -> tuple[list[str], dict[str, Orders]]:
    with database.read() as transaction:
        todo = {*checks.unanswered(transaction, judge.signature, ids), *_renewed(transaction, judge)}
        return [id for id in ids if id in todo], checks.unfinished(transaction, judge.signature)


def _renewed(transaction: Transaction, judge: BattleJudge) -> dict[str, int]:
    """The battles whose references may have changed since the judge last went through them all."""
    if not judge.reads_references:
        return {}
    return checks.battles_since(transaction, int(transaction.setting(_READ_UP_TO + judge.signature) or 0))


def _unmade(database: Database, judge: BattleJudge, queries: int) -> Iterator[list[Battle]]:
    """The battles that the judge would be asked if the arena grew to so many."""
    with database.read() as transaction:
        lacking, _ = pairing.unmet(transaction, queries)
    seen = set(wanted(database, None))
    for page in batches(lacking, _LOAD_SIZE):
        with database.read() as transaction:
            sides = answers.load(transaction, {id for pair in page for id in pair})
            made = (Battle.of(sides[a], sides[b]) for a, b in page if a in sides and b in sides)
            new = {battle.id: battle for battle in made if not battle.identical and battle.id not in seen}
            todo = checks.unanswered(transaction, judge.signature, list(new))
        seen.update(new)
        yield [new[id] for id in todo]


def _pages(database: Database, ids: Sequence[str]) -> Iterator[list[Battle]]:
    """Another process may have replaced an answer meanwhile, and its battles are then gone."""
    for page in batches(ids, _LOAD_SIZE):
        with database.read() as transaction:
            loaded = battles.load(transaction, page)
        yield [loaded[id] for id in page if id in loaded]


def _judge_and_save(
    database: Database, judge: BattleJudge, batch: Sequence[Battle], begun: Mapping[str, Orders]
) -> None:
    """Votes that came before an error or a cancellation are saved too."""
    verdicts: list[Verdict] = []
    stopped: BaseException | None = None
    with Meter(database, judge.signature, judge) as meter:
        try:
            verdicts.extend(judge.judge(batch, begun))
        except (Exception, KeyboardInterrupt) as error:
            stopped = error
    with database.write() as transaction:
        checks.add_verdicts(transaction, judge.signature, verdicts)
        raters.add_cost(transaction, judge.signature, replace(meter.cost, checks=len(verdicts)))
        _adopt(transaction, judge, failed=any(verdict.status == "failed" for verdict in verdicts))
    if stopped:
        raise stopped


def _adopt(transaction: Transaction, judge: BattleJudge, failed: bool = False) -> None:
    """A judge that has only failed is adopted where no votes are at stake, so that its failures show."""
    earlier = transaction.setting(JUDGE_SETTING) or ""
    if earlier != judge.signature and (
        checks.count_answered(transaction, judge.signature)
        or (failed and not checks.count_answered(transaction, earlier))
    ):
        transaction.set_setting(JUDGE_SETTING, judge.signature)
