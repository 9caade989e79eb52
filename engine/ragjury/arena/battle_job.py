"""Puts the battles that a judge has not voted on to it, and saves its votes batch by batch."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ragjury import jobs
from ragjury.annotation.battles import battle_pairs
from ragjury.annotation.battles.project_votes import JUDGE_SETTING, NAMES_SETTING, judge_names
from ragjury.jobs.judge_switch import adopt_judge
from ragjury.jobs.usage import RunEstimate, destinations
from ragjury.judges import Usage
from ragjury.judges.battles import BattleJudge
from ragjury.records import Battle, InputError, Verdict, Watcher, digest
from ragjury.records.batches import batches
from ragjury.records.checks import Orders
from ragjury.scoring.media_job import prepare
from ragjury.store import Database, Transaction, answers, battles, checks

_LOAD_SIZE = 2048
_READ_UP_TO = "arena_read_up_to:"

# A battle, with the orders of its answers that the judge has already been asked.
_Begun = tuple[Battle, Orders | None]


def require_battles(database: Database, queries: int | None) -> None:
    battle_pairs.pair(database, queries)
    with database.read() as transaction:
        if not battles.pairings(transaction):
            raise InputError(
                "A battle takes two systems that answered the same query, and this project has none. "
                "Import another system's answers; they pair by their questions."
            )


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


class BattleJob(jobs.Job[BattleJudge, _Begun, Verdict]):
    """The leaderboard moves to the judge once it has a vote."""

    stage = "Judging battles"

    def __init__(self, database: Database, judge: BattleJudge, ids: Sequence[str]) -> None:
        self._database = database
        self.model, self.chat, self.account = judge, judge.chat, judge.signature
        with database.read() as transaction:
            todo = {*checks.unanswered(transaction, judge.signature, ids), *_renewed(transaction, judge)}
            self._begun = checks.unfinished(transaction, judge.signature)
        self._ids = [id for id in ids if id in todo]

    def __len__(self) -> int:
        return len(self._ids)

    def pending(self) -> Iterator[Sequence[_Begun]]:
        """Another process may have replaced an answer meanwhile, and its battles are then gone."""
        for page in batches(self._ids, _LOAD_SIZE):
            with self._database.read() as transaction:
                loaded = battles.load(transaction, page)
            found = [(loaded[id], self._begun.get(id)) for id in page if id in loaded]
            yield from batches(found, self.model.batch_size)

    def cost(self, batch: Sequence[_Begun]) -> Usage:
        return self.model.cost([battle for battle, _ in batch], self._begun)

    @staticmethod
    def work(model: BattleJudge, batch: Sequence[_Begun]) -> Iterator[Verdict]:
        begun = {battle.id: orders for battle, orders in batch if orders}
        return model.judge([battle for battle, _ in batch], begun)

    def save(self, transaction: Transaction, outputs: Sequence[Verdict]) -> None:
        checks.add_verdicts(transaction, self.model.signature, outputs)
        failed = any(verdict.status == "failed" for verdict in outputs)
        adopt_judge(transaction, JUDGE_SETTING, self.model.signature, failed)


def estimate(database: Database, judge: BattleJudge, queries: int | None) -> RunEstimate:
    """How many battles a run would judge, and the tokens that it would take.

    Battles of further `queries` are counted without being made, or the next run would take them on.
    """
    job = BattleJob(database, judge, wanted(database, queries))
    count, usage = len(job), jobs.estimate(job)
    for page in _unmade(database, judge, queries) if queries else ():
        count, usage = count + len(page), usage + judge.cost(page, {})
    return RunEstimate(count, usage, destinations([judge]))


def enlist(database: Database, judge: BattleJudge, name: str) -> None:
    with database.write() as transaction:
        transaction.set_setting(NAMES_SETTING, json.dumps(judge_names(transaction) | {judge.signature: name}))


def run(database: Database, judge: BattleJudge, queries: int | None, watch: Watcher) -> None:
    ids = wanted(database, queries)
    prepare(database, ids, watch)
    with database.write() as transaction:
        renewed = _renewed(transaction, judge)
        adopt_judge(transaction, JUDGE_SETTING, judge.signature)
    jobs.run(BattleJob(database, judge, ids), database, watch)
    if renewed and set(ids) >= renewed.keys() & set(wanted(database, None)):
        with database.write() as transaction:
            transaction.set_setting(_READ_UP_TO + judge.signature, str(max(renewed.values())))


def _renewed(transaction: Transaction, judge: BattleJudge) -> dict[str, int]:
    """The battles whose references may have changed since the judge last went through them all."""
    if not judge.reads_references:
        return {}
    return checks.battles_since(transaction, int(transaction.setting(_READ_UP_TO + judge.signature) or 0))


def _unmade(database: Database, judge: BattleJudge, queries: int) -> Iterator[list[Battle]]:
    """The battles that the judge would be asked if the arena grew to so many."""
    with database.read() as transaction:
        lacking, _ = battle_pairs.unmet(transaction, queries)
    seen = set(wanted(database, None))
    for page in batches(lacking, _LOAD_SIZE):
        with database.read() as transaction:
            sides = answers.load(transaction, {id for pair in page for id in pair})
            made = (Battle.of(sides[a], sides[b]) for a, b in page if a in sides and b in sides)
            new = {battle.id: battle for battle in made if not battle.identical and battle.id not in seen}
            todo = checks.unanswered(transaction, judge.signature, list(new))
        seen.update(new)
        yield [new[id] for id in todo]
