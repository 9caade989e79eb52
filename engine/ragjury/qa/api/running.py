"""Taking in questions and replies, retrieving for them, and running a grid."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from threading import Event

from ragjury import jobs
from ragjury.formats import Table
from ragjury.imports.document_corpus import CorpusSpec, index_folder
from ragjury.jobs.usage import RunEstimate, UsageRecord, destinations
from ragjury.judges import Usage, load_chat
from ragjury.qa import replacement_runs, run_import
from ragjury.qa.grid import Grid
from ragjury.qa.grid_job import GridSummary, ModelRuns
from ragjury.qa.predictions import read_predictions
from ragjury.qa.question_snippets import Supply
from ragjury.qa.questions import choose, read_questions
from ragjury.qa.replies_as_answers import publish
from ragjury.qa.retriever_recall import Recall, recalls
from ragjury.records import Cancelled, InputError, Progress, Watcher
from ragjury.records.choices import Question, Setup
from ragjury.records.remedies import Remedy
from ragjury.records.wording import count
from ragjury.retrieval.search import Retriever
from ragjury.scoring.project_folder import ProjectFolder
from ragjury.store import qa_questions, qa_replies

Report = Callable[[Progress], None]


@dataclass(frozen=True)
class IndexFacts:
    """An approximate index finds the share `recall` of exact search's first 32. An exact one has None."""

    corpus: str
    retriever: str
    snippets: int
    recall: float | None


@dataclass(frozen=True)
class Retrieval:
    """The indexes lie in `folder`, which is safe to delete."""

    recall: tuple[Recall, ...]
    indexes: tuple[IndexFacts, ...]
    folder: str
    notes: tuple[str, ...]


class Running:
    """Wherever `benchmark` is None, the questions are those that the project holds."""

    def __init__(self, folder: ProjectFolder) -> None:
        self._folder = folder

    def import_replies(
        self,
        benchmark: Table,
        predictions: Table = None,
        *,
        replace: bool = False,
        answers: bool = True,
        progress: Report | None = None,
        cancel: Event | None = None,
    ) -> tuple[str, ...]:
        """Store the questions and any runs, or raise `InputError` and store none. Return notes for the user.

        With `answers`, each run also becomes a system, whose answers are its replies. With `replace`, a run
        takes the place of the stored one of its name, if it has a reply wherever that has one.
        """
        notes: list[str] = []
        asked = self._questions(benchmark, notes)
        runs = {} if predictions is None else read_predictions(predictions, asked, notes)
        with self._folder.create().database.write() as transaction:
            notes += run_import.keep_questions(transaction, asked)
            run_import.keep_replies(transaction, asked, runs, replace)
        with suppress(Cancelled), jobs.monitor(progress, cancel) as watch:
            publish(self._folder.database, list(runs) if answers else [], watch)
        return tuple(notes)

    def preview_import(
        self, benchmark: Table, predictions: Table, *, replace: bool = False
    ) -> tuple[str, ...]:
        """Notes on what `import_replies` would replace."""
        if not self._folder.exists():
            return ()
        asked = self._questions(benchmark, [])
        names = read_predictions(predictions, asked, []) if replace else ()
        return self._at_stake(asked, names)

    def retrieve(
        self, benchmark: Table, grid: Grid, *, progress: Report | None = None, cancel: Event | None = None
    ) -> Retrieval:
        """Build the grid's indexes and measure their recall, with no LLM.

        Raises `Cancelled` after `cancel`.
        """
        if not grid.corpora:
            raise InputError(f"Retrieval needs something to search. {Remedy.NAME_CORPUS}")
        notes: list[str] = []
        asked = choose(self._questions(benchmark, notes), grid.sets, grid.limit)
        with jobs.monitor(progress, cancel) as watch:
            supplies = self._open(grid, asked, notes, watch)
            found = self._retrieve(supplies, [1], watch)
        if not found:
            notes.append(
                'No corpus holds a document that a question names in "PMID" or "gold", so recall is unknown.'
            )
        indexes = [
            IndexFacts(name, member.name, len(supply.search.corpus), supply.search.recall(member))
            for name, supply in supplies.items()
            for member in dict.fromkeys(
                m for retriever in supply.retrievers.values() for m in retriever.members
            )
        ]
        return Retrieval(found, tuple(indexes), str(index_folder()), tuple(notes))

    def run(
        self,
        benchmark: Table,
        grid: Grid,
        *,
        replace: bool = False,
        answers: bool = True,
        progress: Report | None = None,
        cancel: Event | None = None,
        receipt: UsageRecord | None = None,
    ) -> GridSummary:
        """Ask what the grid's runs have not answered yet.

        After `cancel` or an error, the replies so far are kept. A request that got no reply is counted, and
        the next call asks it again. `replace` begins the runs anew: their stored replies go once each
        question that is asked again has a new one, and until then the same call goes on. With `answers`, each
        run also becomes a system, with its reasoning as answers and its snippets as sources.
        """
        summary = GridSummary()
        asked = choose(self._questions(benchmark, summary.notes), grid.sets, grid.limit)
        models = _models(grid)
        setups, keys = [setup for model in models for setup in model.setups], {q.key for q in asked}
        summary.runs, summary.waiting = [setup.name for setup in setups], replace
        at_stake = self._at_stake(asked, summary.runs if replace else ())
        try:
            with jobs.monitor(progress, cancel, receipt) as watch:
                supplies = self._open(grid, asked, summary.notes, watch)
                signatures = _signatures(models, supplies)
                with self._folder.database.write() as transaction:
                    if replace:
                        replacement_runs.require_replaceable(transaction, signatures, keys)
                        for model in models:
                            model.begin_anew()
                    run_import.claim(transaction, _signatures(models, supplies))
                    marks = qa_replies.marks(transaction)
                self._retrieve(supplies, grid.k, watch)
                summary.before = sum(model.plan(asked, marks, supplies) for model in models)
                total = sum(map(len, models))
                if left_out := len(asked) * len(signatures) - summary.before - total:
                    summary.notes.append(
                        f"The gold snippet cannot be moved in {count(left_out, 'prompt')}: the question "
                        "names no gold document, the corpus lacks it, or too few other snippets match."
                    )
                watch.will_use(models, lambda: _forecast(models, at_stake))
                for model in models:
                    model.run(self._folder.database, supplies, summary, total, watch)
                if replace:
                    with self._folder.database.write() as transaction:
                        hindrances = replacement_runs.promote(transaction, signatures, keys)
                    summary.notes += hindrances
                    summary.waiting = bool(hindrances)
                publish(self._folder.database, summary.runs if answers and not summary.waiting else [], watch)
        except Cancelled:
            summary.cancelled = True
        finally:
            if summary.waiting and self._folder.exists():
                with self._folder.database.write() as transaction:
                    replacement_runs.drop_empty(transaction, setups)
        return summary

    def estimate(self, benchmark: Table, grid: Grid, *, replace: bool = False) -> RunEstimate:
        """The replies that `run` still lacks, as `checks`, and about their tokens.

        It indexes and sends nothing.
        """
        asked, models = choose(self._questions(benchmark, []), grid.sets, grid.limit), _models(grid)
        marks = {}
        if self._folder.exists():
            with self._folder.database.read() as transaction:
                marks = qa_replies.marks(transaction)
        names = [setup.name for model in models for setup in model.setups] if replace else []
        for model in models:
            if replace:
                model.begin_anew()
            model.plan(asked, marks, {})
        return _forecast(models, self._at_stake(asked, names))

    def _at_stake(self, asked: Sequence[Question], replaced: Collection[str]) -> tuple[str, ...]:
        if not self._folder.exists():
            return ()
        with self._folder.database.read() as transaction:
            replies = replacement_runs.at_stake(transaction, replaced, {question.key for question in asked})
            return (*run_import.corrections(transaction, asked), *replies)

    def _questions(self, benchmark: Table, notes: list[str]) -> list[Question]:
        if benchmark is not None:
            return read_questions(benchmark, notes)
        with self._folder.database.read() as transaction:
            if held := qa_questions.load(transaction):
                return held
        raise InputError(f"{self._folder.path} has no multiple-choice questions. {Remedy.NAME_BENCHMARK}")

    def _open(self, grid: Grid, asked: list[Question], notes: list[str], watch: Watcher) -> dict[str, Supply]:
        """Store the questions, and read each corpus."""
        specs, retrievers = _corpora(grid), _retrievers(grid)
        with self._folder.create().database.write() as transaction:
            notes += run_import.keep_questions(transaction, asked)
        searches = {name: spec.open(self._folder.speech_options(), watch) for name, spec in specs.items()}
        notes += dict.fromkeys(note for search in searches.values() for note in search.corpus.notes)
        return {name: Supply(search, retrievers, asked) for name, search in searches.items()}

    def _retrieve(
        self, supplies: dict[str, Supply], counts: Sequence[int], watch: Watcher
    ) -> tuple[Recall, ...]:
        finds = {}
        for corpus, supply in supplies.items():
            own = supply.retrieve(counts, watch)
            with self._folder.database.write() as transaction:
                for retriever, found in own.items():
                    qa_questions.save_finds(transaction, corpus, retriever, found)
                    finds[corpus, retriever] = found
        return recalls(finds)


def _models(grid: Grid) -> list[ModelRuns]:
    if not grid.models:
        raise InputError(f"{Remedy.NAME_MODEL}, such as ollama:MODEL, openai:MODEL or chat:NAME.")
    corpora, retrievers = list(_corpora(grid)), list(_retrievers(grid))
    models = [ModelRuns(load_chat(spec), grid, corpora, retrievers) for spec in grid.models]
    _distinct(
        [model.setups[0].model for model in models], "models", f"Run them apart, each with a {Remedy.TAG}."
    )
    return models


def _signatures(models: Sequence[ModelRuns], supplies: dict[str, Supply]) -> dict[Setup, str]:
    return {setup: model.signature(setup, supplies) for model in models for setup in model.setups}


def _corpora(grid: Grid) -> dict[str, CorpusSpec]:
    specs = list(dict.fromkeys(map(CorpusSpec.parse, grid.corpora if grid.retrieves else ())))
    _distinct([spec.name for spec in specs], "corpora", f"Name each, as in {Remedy.NAMED_CORPUS}.")
    return {spec.name: spec for spec in specs}


def _retrievers(grid: Grid) -> dict[str, Retriever]:
    retrievers = list(dict.fromkeys(map(Retriever.named, grid.retrievers)))
    _distinct([retriever.name for retriever in retrievers], "retrievers", "Rename one's folder.")
    return {retriever.name: retriever for retriever in retrievers}


def _distinct(names: list[str], what: str, advice: str) -> None:
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f'Two {what} are called "{twice[0]}". {advice}')


def _forecast(models: Sequence[ModelRuns], notes: tuple[str, ...]) -> RunEstimate:
    usage = sum((model.estimate() for model in models), Usage())
    return RunEstimate(sum(map(len, models)), usage, destinations(models), notes=notes)
