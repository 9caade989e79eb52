"""A judge's votes."""

from contextlib import suppress
from threading import Event

from ragjury import jobs
from ragjury.annotation.battles import battle_pairs
from ragjury.annotation.battles.project_votes import JUDGE_SETTING
from ragjury.annotation.calibration.judge_list import lasting
from ragjury.arena import battle_job
from ragjury.arena.judge_summary import JudgeSummary, summarize
from ragjury.jobs.usage import RunEstimate, UsageRecord, destinations, tell_excerpts
from ragjury.judges.battles import LOCAL_JUDGE, BattleJudge, load_battle_judge
from ragjury.judges.llm.destinations import is_llm
from ragjury.records import Cancelled, InputError, Watcher
from ragjury.scoring.project_folder import ProjectFolder
from ragjury.store import battles

_NO_BATTLES = (
    "A battle takes two systems that answered the same query, and this project has none. Import another "
    "system's answers; they pair by their questions."
)


class Judging:
    def __init__(self, folder: ProjectFolder) -> None:
        self._folder = folder

    def judge(
        self,
        judge: str | None = None,
        *,
        queries: int | None = None,
        watcher: Watcher | None = None,
        cancel: Event | None = None,
        receipt: UsageRecord | None = None,
    ) -> JudgeSummary:
        """Have an LLM, or else the local judge, vote on the battles that it has not voted on yet.

        `queries` keeps the run to so many in each language. Setting `cancel`, or raising `Cancelled` from
        `watcher`, stops it; the votes so far are kept, and the next run goes on from there.
        """
        rater = load_battle_judge(judge)
        self._pair_for_judge(queries)
        battle_job.enlist(
            self._folder.database, rater, lasting(judge) if judge and is_llm(judge) else LOCAL_JUDGE
        )
        with suppress(Cancelled), jobs.monitor(watcher, cancel, receipt) as watch:
            watch.will_use([rater], lambda: self._foresee(rater, queries))
            battle_job.run(self._folder.database, rater, queries, watch)
        if receipt:
            receipt.notes += tell_excerpts(self._folder.database, rater, receipt)
        with self._folder.database.read() as transaction:
            return summarize(transaction, rater.signature)

    def judge_estimate(self, judge: str | None = None, *, queries: int | None = None) -> RunEstimate:
        """The battles, as `checks`, and the tokens that `judge` would take. It sends no request."""
        rater = load_battle_judge(judge)
        self._pair_for_judge(queries and min(queries, battle_pairs.DEFAULT_QUERIES))
        return self._foresee(rater, queries)

    def judge_summary(self) -> JudgeSummary | None:
        """The judge whose votes the leaderboard shows, or None if none has voted. It only reads."""
        with self._folder.database.read() as transaction:
            signature = transaction.setting(JUDGE_SETTING)
            return summarize(transaction, signature) if signature else None

    def _pair_for_judge(self, queries: int | None) -> None:
        battle_pairs.pair(self._folder.database, queries)
        with self._folder.database.read() as transaction:
            if not battles.pairings(transaction):
                raise InputError(_NO_BATTLES)

    def _foresee(self, judge: BattleJudge, queries: int | None) -> RunEstimate:
        return RunEstimate(*battle_job.foresee(self._folder.database, judge, queries), destinations([judge]))
