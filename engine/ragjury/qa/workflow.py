"""`Project.qa`."""

from contextlib import suppress
from threading import Event

from ragjury import jobs
from ragjury.formats.output_files import Output
from ragjury.formats.qa.benchmark import read_questions
from ragjury.formats.qa.predictions import read_predictions
from ragjury.formats.tables.reader import Table
from ragjury.jobs.usage import RunEstimate, UsageRecord
from ragjury.qa import run_import
from ragjury.qa.grid import Grid
from ragjury.qa.grid_retrieval import RetrievalReport, measure_retrieval
from ragjury.qa.grid_run import GridRun, GridSummary, at_stake
from ragjury.qa.question_lists import QuestionKind, QuestionPage, RunReply, question_page, run_reply
from ragjury.qa.replies_as_answers import publish
from ragjury.qa.report import ChoiceReport, choice_report
from ragjury.qa.run_export import reply_lines
from ragjury.records import Cancelled, InputError, Watcher
from ragjury.records.choices import Question
from ragjury.records.remedies import Remedy
from ragjury.scoring.project_folder import PathLike, ProjectFolder
from ragjury.store import qa_questions, qa_replies


class Qa:
    """Multiple-choice questions, the runs that answer them, and what retrieval does for those.

    Wherever `benchmark` is None, the questions are those that the project holds.
    """

    def __init__(self, folder: ProjectFolder) -> None:
        self._folder = folder

    def import_replies(
        self,
        benchmark: Table,
        predictions: Table = None,
        *,
        replace: bool = False,
        answers: bool = True,
        progress: Watcher | None = None,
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
        return at_stake(self._folder, asked, names)

    def retrieve(
        self, benchmark: Table, grid: Grid, *, progress: Watcher | None = None, cancel: Event | None = None
    ) -> RetrievalReport:
        """Build the grid's indexes and measure their recall, with no LLM.

        Raises `Cancelled` after `cancel`.
        """
        if not grid.corpora:
            raise InputError(f"Retrieval needs something to search. {Remedy.NAME_CORPUS}")
        notes: list[str] = []
        asked = grid.choose(self._questions(benchmark, notes))
        with jobs.monitor(progress, cancel) as watch:
            return measure_retrieval(self._folder, grid, asked, notes, watch)

    def run(
        self,
        benchmark: Table,
        grid: Grid,
        *,
        replace: bool = False,
        answers: bool = True,
        progress: Watcher | None = None,
        cancel: Event | None = None,
        receipt: UsageRecord | None = None,
    ) -> GridSummary:
        """Ask what the grid's runs have not answered yet.

        After `cancel` or an error, the replies so far are kept. A request that got no reply is counted, and
        the next call asks it again. `replace` begins the runs anew: their stored replies go once each
        question that is asked again has a new one, and until then the same call goes on. With `answers`, each
        run also becomes a system, with its reasoning as answers and its snippets as sources.
        """
        notes: list[str] = []
        run = GridRun(self._folder, grid, grid.choose(self._questions(benchmark, notes)), replace)
        with jobs.monitor(progress, cancel, receipt) as watch:
            return run.run(notes, answers, watch)

    def estimate(self, benchmark: Table, grid: Grid, *, replace: bool = False) -> RunEstimate:
        """The replies that `run` still lacks, as `checks`, and about their tokens.

        It indexes and sends nothing.
        """
        return GridRun(self._folder, grid, grid.choose(self._questions(benchmark, [])), replace).estimate()

    def report(self, baseline: str | None = None) -> ChoiceReport:
        """The runs' accuracies, each beside `baseline` or else its model's chain of thought."""
        with self._folder.database.read() as transaction:
            return choice_report(transaction, baseline)

    def questions(
        self,
        run: str,
        kind: QuestionKind,
        *,
        baseline: str | None = None,
        set: str | None = None,
        offset: int = 0,
        limit: int = 50,
    ) -> QuestionPage:
        """The questions that a run got "right" or "wrong", left "unparsed" or "failed" on.

        Against the run `baseline`, also those that it "fixed", and those that are now "broken".
        """
        with self._folder.database.read() as transaction:
            return question_page(transaction, run, baseline, kind, set, slice(offset, offset + limit))

    def reply(self, run: str, set: str, id: str) -> RunReply:
        """What a run made of one question, with the snippets that it was shown."""
        with self._folder.database.read() as transaction:
            return run_reply(transaction, run, (set, id))

    def export(self, file: PathLike, *, overwrite: bool = False) -> int:
        """Write every run's replies as JSON Lines that `score_choices` reads. Return how many."""
        output = Output(file, "an export of replies", overwrite)
        with self._folder.database.read() as transaction:
            lines = list(reply_lines(transaction))
        output.write("".join(lines))
        return len(lines)

    def remove(self, run: str) -> None:
        """Drop a run's replies, and its system's answers."""
        with self._folder.database.write() as transaction:
            if run not in qa_replies.runs(transaction):
                raise InputError(f'{self._folder.path} has no run "{run}".')
            run_import.drop(transaction, run)

    def _questions(self, benchmark: Table, notes: list[str]) -> list[Question]:
        if benchmark is not None:
            return read_questions(benchmark, notes)
        with self._folder.database.read() as transaction:
            if held := qa_questions.load(transaction):
                return held
        raise InputError(f"{self._folder.path} has no multiple-choice questions. {Remedy.NAME_BENCHMARK}")
