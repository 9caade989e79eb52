"""One run of a grid: name its runs, retrieve, give each model its job, and make the replies answers."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from ragjury import jobs
from ragjury.jobs.usage import RunEstimate, destinations
from ragjury.judges import load_chat
from ragjury.models.llm.chat import Chat, Usage
from ragjury.models.ray_cluster import current_cluster
from ragjury.qa import grid_retrieval, prompts, replacement_runs, run_import
from ragjury.qa.grid import Grid
from ragjury.qa.grid_job import GridJob
from ragjury.qa.grid_retrieval import Corpora
from ragjury.qa.question_answerer import Answerer
from ragjury.qa.replacement_runs import successor
from ragjury.qa.replies_as_answers import publish
from ragjury.records import Cancelled, InputError, digest
from ragjury.records.choices import Question, Setup
from ragjury.records.remedies import Remedy
from ragjury.records.wording import count
from ragjury.scoring.project_folder import ProjectFolder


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


class GridRun:
    """Creating it sends and stores nothing. To `replace` the runs, it fills their successors."""

    def __init__(self, folder: ProjectFolder, grid: Grid, asked: list[Question], replace: bool) -> None:
        if not grid.models:
            raise InputError(f"{Remedy.NAME_MODEL}, such as ollama:MODEL, openai:MODEL or chat:NAME.")
        self._folder, self._grid, self._asked, self._replace = folder, grid, asked, replace
        names = list(grid_retrieval.corpora_of(grid)), list(grid_retrieval.retrievers_of(grid))
        chats = map(load_chat, grid.models)
        self._models = [(chat, grid.setups(chat.name.partition("@")[0], *names)) for chat in chats]
        grid_retrieval.require_distinct(
            [own[0].model for _, own in self._models], "models", f"Run them apart, each with a {Remedy.TAG}."
        )
        self._setups = [setup for _, own in self._models for setup in own]
        self._at_stake = at_stake(folder, asked, [setup.name for setup in self._setups] if replace else ())
        self._jobs: list[GridJob] = []

    def estimate(self) -> RunEstimate:
        planned = self._jobs or self._plan({})
        usage = sum((job.cost(job.open) for job in planned), Usage())
        replies = sum(job.prompts for job in planned)
        return RunEstimate(replies, usage, destinations(planned), notes=self._at_stake)

    def run(self, notes: list[str], as_answers: bool, watch: jobs.Monitor) -> GridSummary:
        summary = GridSummary([setup.name for setup in self._setups], waiting=self._replace, notes=notes)
        try:
            self._ask(summary, watch)
            publish(self._folder.database, summary.runs if as_answers and not summary.waiting else [], watch)
        except Cancelled:
            summary.cancelled = True
        finally:
            if summary.waiting and self._folder.exists():
                with self._folder.database.write() as transaction:
                    replacement_runs.drop_empty(transaction, self._setups)
        failures = sum((job.failures for job in self._jobs), Counter[str]())
        summary.made, summary.failed = sum(job.made for job in self._jobs), failures.total()
        summary.failures = dict(failures.most_common())
        return summary

    def _ask(self, summary: GridSummary, watch: jobs.Monitor) -> None:
        corpora = grid_retrieval.open_corpora(self._folder, self._grid, self._asked, summary.notes, watch)
        database, keys = self._folder.database, {question.key for question in self._asked}
        signatures = {s: _signature(chat, self._grid, s, corpora) for chat, own in self._models for s in own}
        with database.write() as transaction:
            if self._replace:
                replacement_runs.require_replaceable(transaction, signatures, keys)
            run_import.claim(transaction, {self._filled(setup): own for setup, own in signatures.items()})
        grid_retrieval.retrieve(database, corpora, self._grid.k, watch)
        self._jobs = self._plan(corpora)
        summary.before = sum(job.before for job in self._jobs)
        if left_out := len(keys) * len(signatures) - summary.before - sum(j.prompts for j in self._jobs):
            summary.notes.append(
                f"The gold snippet cannot be moved in {count(left_out, 'prompt')}: the question names "
                "no gold document, the corpus lacks it, or too few other snippets match."
            )
        if current_cluster() and any(setup.method == "imedrag" for setup in self._setups):
            summary.notes.append(
                "i-MedRAG searches between its prompts, so no model of this grid ran on Ray."
            )
        watch.will_use(self._jobs, self.estimate)
        for job in self._jobs:
            jobs.run(job, database, watch)
        if self._replace:
            with database.write() as transaction:
                hindrances = replacement_runs.promote(transaction, signatures, keys)
            summary.notes += hindrances
            summary.waiting = bool(hindrances)

    def _plan(self, corpora: Corpora) -> list[GridJob]:
        grid, database = self._grid, self._folder.database if self._folder.exists() else None
        return [
            GridJob(
                database,
                Answerer(chat, grid.context or chat.limit, grid.max_tokens, grid.rounds, grid.queries),
                list(map(self._filled, setups)),
                self._asked,
                corpora,
                self._replace,
            )
            for chat, setups in self._models
        ]

    def _filled(self, setup: Setup) -> Setup:
        """The run that gets the replies."""
        return successor(setup) if self._replace else setup


def at_stake(folder: ProjectFolder, asked: Sequence[Question], replaced: Collection[str]) -> tuple[str, ...]:
    """Notes on the right options that these questions change, and on the replies that would go."""
    if not folder.exists():
        return ()
    with folder.database.read() as transaction:
        replies = replacement_runs.at_stake(transaction, replaced, {question.key for question in asked})
        return (*run_import.corrections(transaction, asked), *replies)


def _signature(chat: Chat, grid: Grid, setup: Setup, corpora: Corpora) -> str:
    """All that shapes a run's replies and is not in its name."""
    parts: list[object] = [chat.name, prompts.VERSION, grid.max_tokens]
    if setup.method != "cot":
        corpus = corpora[setup.corpus]
        parts += [grid.context or chat.context, corpus.search.signature(corpus.retrievers[setup.retriever])]
    return digest(parts, [grid.rounds, grid.queries] if setup.method == "imedrag" else [])
