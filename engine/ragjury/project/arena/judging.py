"""A judge's votes."""

from contextlib import suppress
from threading import Event

from ragjury.arena import judging, pairing
from ragjury.arena.judging_summary import JudgeSummary, summarize
from ragjury.arena.votes import JUDGE_SETTING
from ragjury.judges.battles import LOCAL_JUDGE, BattleJudge, load_battle_judge
from ragjury.project import folder
from ragjury.project.endpoints import is_llm
from ragjury.project.judges import lasting
from ragjury.project.part import Part
from ragjury.project.receipts import Forecast, Receipt, allow, destinations, sending, tell_excerpts
from ragjury.records import Cancelled, InputError, Watcher
from ragjury.store import battles

_NO_BATTLES = (
    "A battle takes two systems that answered the same query, and this project has none. Import another "
    "system's answers; they pair by their questions."
)


class Judging(Part):
    def judge(
        self,
        judge: str | None = None,
        *,
        queries: int | None = None,
        watcher: Watcher | None = None,
        cancel: Event | None = None,
        receipt: Receipt | None = None,
    ) -> JudgeSummary:
        """Have an LLM, or else the local judge, vote on the battles that it has not voted on yet.

        `queries` keeps the run to so many in each language. Setting `cancel`, or raising `Cancelled` from
        `watcher`, stops it; the votes so far are kept, and the next run goes on from there.
        """
        rater = load_battle_judge(judge)
        self._pair_for_judge(queries)
        judging.enlist(self._database, rater, lasting(judge) if judge and is_llm(judge) else LOCAL_JUDGE)
        with suppress(Cancelled), sending([rater], lambda: self._foresee(rater, queries), receipt, cancel):
            allow([rater])
            judging.run(self._database, rater, queries, folder.watcher(watcher, cancel))
        if receipt:
            receipt.notes += tell_excerpts(self._database, rater, receipt)
        with self._database.read() as transaction:
            return summarize(transaction, rater.signature)

    def judge_estimate(self, judge: str | None = None, *, queries: int | None = None) -> Forecast:
        """The battles, as `checks`, and the tokens that `judge` would take. It sends no request."""
        rater = load_battle_judge(judge)
        self._pair_for_judge(queries and min(queries, pairing.DEFAULT_QUERIES))
        return self._foresee(rater, queries)

    def judge_summary(self) -> JudgeSummary | None:
        """The judge whose votes the leaderboard shows, or None if none has voted. It only reads."""
        with self._database.read() as transaction:
            signature = transaction.setting(JUDGE_SETTING)
            return summarize(transaction, signature) if signature else None

    def _pair_for_judge(self, queries: int | None) -> None:
        pairing.pair(self._database, queries)
        with self._database.read() as transaction:
            if not battles.pairings(transaction):
                raise InputError(_NO_BATTLES)

    def _foresee(self, judge: BattleJudge, queries: int | None) -> Forecast:
        return Forecast(*judging.foresee(self._database, judge, queries), destinations([judge]))
