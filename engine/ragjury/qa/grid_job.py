"""Runs a grid, a few questions at a time, and stores each reply that was paid for."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from ragjury.models.llm.chat import Chat, Usage, prompt_tokens
from ragjury.qa import prompts
from ragjury.qa.grid import Grid
from ragjury.qa.question_answerer import Answerer, Outcome
from ragjury.qa.question_snippets import Supply
from ragjury.qa.replacement_runs import successor
from ragjury.records import Progress, Watcher, digest
from ragjury.records.choices import Key, Mark, Question, Setup
from ragjury.records.wording import count
from ragjury.retrieval.prompt_context import evenly, leading
from ragjury.store import Database, qa_replies

_USUAL_SNIPPET_TOKENS, _USUAL_REPLY_TOKENS, _USUAL_FINDING_TOKENS = 250, 300, 120
_REPLIES_PER_WORKER = 4


@dataclass
class GridSummary:
    """Of the `runs`' replies, so many were there `before`, were `made` now, or `failed`, by cause in
    `failures`. Runs that began anew are `waiting` while their new replies cannot replace the stored ones.
    """

    runs: list[str] = field(default_factory=list)
    before: int = 0
    made: int = 0
    failed: int = 0
    failures: dict[str, int] = field(default_factory=dict)
    cancelled: bool = False
    waiting: bool = False
    notes: list[str] = field(default_factory=list)

    @property
    def message(self) -> str:
        replies = count(self.before + self.made, "reply", "replies")
        return f"{count(len(self.runs), 'run')} with {replies}, {self.made:,} of them new."


class ModelRuns:
    """One model's part of a grid. Creating it sends nothing."""

    def __init__(self, chat: Chat, grid: Grid, corpora: Sequence[str], retrievers: Sequence[str]) -> None:
        self.chat, self._grid = chat, grid
        self.setups = grid.setups(chat.name.partition("@")[0], corpora, retrievers)
        self._context = grid.context or chat.limit
        self.waiting: list[tuple[Question, list[Setup]]] = []
        self.anew = False

    def begin_anew(self) -> None:
        """The replies go to the runs' successors, and none is taken from another run."""
        self.setups, self.anew = list(map(successor, self.setups)), True

    def signature(self, setup: Setup, supplies: Mapping[str, Supply]) -> str:
        """All that shapes a run's replies and is not in its name."""
        parts: list[object] = [self.chat.name, prompts.VERSION, self._grid.max_tokens]
        if setup.method != "cot":
            supply = supplies[setup.corpus]
            context = self._grid.context or self.chat.context
            parts += [context, supply.search.signature(supply.retrievers[setup.retriever])]
        return digest(parts, [self._grid.rounds, self._grid.queries] if setup.method == "imedrag" else [])

    def plan(
        self,
        questions: Sequence[Question],
        marks: Mapping[str, Mapping[Key, Mark]],
        supplies: Mapping[str, Supply],
    ) -> int:
        """Find what is left to ask, and return how much is not.

        With no `supplies`, any gold may be movable.
        """
        self.waiting, done = [], 0
        # A file may be sorted by its answers, and a run that is half done should be a fair sample.
        for question in sorted(questions, key=lambda question: digest(question.key)):
            left = []
            for setup in self.setups:
                if (mark := marks.get(setup.name, {}).get(question.key)) and mark.choice:
                    done += 1
                elif setup.method != "moved" or (
                    supplies[setup.corpus].can_move(setup, question) if supplies else question.gold
                ):
                    left.append(setup)
            self.waiting += [(question, left)] if left else []
        return done

    def __len__(self) -> int:
        return sum(len(setups) for _, setups in self.waiting)

    def estimate(self) -> Usage:
        grid, total = self._grid, Usage()
        reply = min(grid.max_tokens, _USUAL_REPLY_TOKENS)
        for question, setups in self.waiting:
            alone = prompt_tokens(prompts.choose(question))
            for setup in setups:
                shown = min(self._context, alone + setup.k * _USUAL_SNIPPET_TOKENS)
                if setup.method != "imedrag":
                    total += Usage(1, shown, reply)
                    continue
                asked, found = grid.rounds * grid.queries, min(grid.max_tokens, _USUAL_FINDING_TOKENS)
                history = (grid.rounds + 1) * (alone + asked * found // 2)
                total += Usage(
                    asked + grid.rounds + 1, asked * shown + history, (asked + grid.rounds) * found + reply
                )
        return total

    def run(
        self,
        database: Database,
        supplies: Mapping[str, Supply],
        summary: GridSummary,
        total: int,
        watch: Watcher,
    ) -> None:
        """A question goes through all its runs at once, so every run grows alike and they share replies."""
        outcomes: list[tuple[Setup, Question, Outcome]] = []

        def ask(answerer: Answerer, work: tuple[Question, list[Setup]]) -> None:
            question, setups = work
            for setup in setups:
                outcomes.append((setup, question, self._ask(answerer, setup, question, supplies)))

        size = self.chat.workers * max(1, _REPLIES_PER_WORKER // len(self.setups))
        for start in range(0, len(self.waiting), size):
            watch(Progress("Answering the questions", summary.made + summary.failed, total))
            batch = self.waiting[start : start + size]
            with database.read() as transaction:
                known = (
                    {}
                    if self.anew
                    else qa_replies.by_prompt(transaction, [question.key for question, _ in batch])
                )
            try:
                self.chat.each(
                    partial(ask, Answerer(self.chat, self._context, self._grid.max_tokens, known)), batch
                )
            finally:
                _store(database, list(outcomes), summary)
                outcomes.clear()

    def _ask(
        self, answerer: Answerer, setup: Setup, question: Question, supplies: Mapping[str, Supply]
    ) -> Outcome:
        if setup.method == "cot":
            return answerer.answer(question)
        supply = supplies[setup.corpus]
        if setup.method == "imedrag":
            find = partial(supply.search.find, supply.retrievers[setup.retriever], count=setup.k)
            return answerer.investigate(question, find, self._grid.rounds, self._grid.queries)
        # Were the last snippets dropped, the experiment would drop the gold one with them.
        fit = evenly if setup.method == "moved" else leading
        return answerer.answer(question, supply.snippets(setup, question), fit)


def _store(database: Database, outcomes: list[tuple[Setup, Question, Outcome]], summary: GridSummary) -> None:
    if not outcomes:
        return
    with database.write() as transaction:
        for run in dict.fromkeys(setup for setup, _, _ in outcomes):
            own = {question.key: outcome for setup, question, outcome in outcomes if setup == run}
            shown = [snippet for _, snippets in own.values() for snippet in snippets]
            qa_replies.save(transaction, run.name, {key: attempt for key, (attempt, _) in own.items()}, shown)
    failures = Counter(attempt.failure for _, _, (attempt, _) in outcomes if attempt.failure is not None)
    summary.made += len(outcomes) - failures.total()
    summary.failed += failures.total()
    summary.failures = dict((failures + Counter(summary.failures)).most_common())
