"""The part of `Project.training` that tests a judge on mock systems."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from threading import Event

from ragjury import jobs
from ragjury.annotation.calibration.judge_comparison import Gold
from ragjury.formats import read_claims
from ragjury.formats.answers.ares import read_triples
from ragjury.formats.tables.reader import Table, path_of
from ragjury.jobs.usage import RunEstimate, UsageRecord, caveats, destinations
from ragjury.judges import DEFAULT_JUDGE, Judge, load_judge
from ragjury.judges.llm.destinations import Destination
from ragjury.judges.trained.adapted import base_of
from ragjury.media.segment_index import SpeechOptions
from ragjury.records import InputError, Progress, RagjuryError, Watcher
from ragjury.scoring.few_shot import remembered, teach
from ragjury.scoring.project_folder import ProjectFolder
from ragjury.scoring.verification import questions
from ragjury.store import Database
from ragjury.training.mock_systems import labelled_checks, results, run
from ragjury.training.mock_systems.labelled_checks import LabelCount, Specimen
from ragjury.training.mock_systems.plan import (
    DEFAULT_LABELS,
    DEFAULT_POSITIVES,
    DEFAULT_SEEDS,
    Plan,
    Settings,
    plan,
)
from ragjury.training.mock_systems.results import MockSystem, MockTest, Ranking, Supply
from ragjury.training.mock_systems.unseen_checks import unseen

__all__ = ["LabelCount", "MockState", "MockSystem", "MockTest", "Mocks", "Ranking", "Supply", "mock_systems"]


@dataclass(frozen=True)
class MockState:
    """The project's own labels that a test could use, and the `last` test, or the `problem` in reading it."""

    labelled: tuple[LabelCount, ...] = ()
    last: MockTest | None = None
    problem: str = ""


class Mocks:
    def __init__(self, folder: ProjectFolder) -> None:
        self._folder = folder

    def mock_systems(
        self,
        table: Table | None = None,
        *,
        criterion: str | None = None,
        judge: str | Judge | None = None,
        labels: int = DEFAULT_LABELS,
        seeds: int = DEFAULT_SEEDS,
        positives: int = DEFAULT_POSITIVES,
        size: int | None = None,
        progress: Callable[[Progress], None] | None = None,
        cancel: Event | None = None,
        receipt: UsageRecord | None = None,
    ) -> MockTest:
        """Build nine systems with true rates of 70% to 90%, and see how well a judge and labels rank them.

        They are made of a labelled `table`, or else of the project's labels. `criterion` is one of ARES's,
        or "support" for claims; by default it is the one with the most labels. The judge is by default the
        project's, which stays in use whichever is tested. Each system gets so many `labels`. It has at most
        so many `positives`, which all the nine share, or with `size` so many rows of its own.

        Setting `cancel` raises `Cancelled`. The verdicts so far are kept, and so is the last result.
        """
        settings = Settings(criterion, labels, seeds, positives, size)
        folder, notes = self._folder, list[str]()
        with jobs.monitor(progress, cancel, receipt) as watch:
            labelled = self._labelled(table, criterion, notes, watch)
            name, rater = _judge(judge, folder.overview().judge if folder.exists() else DEFAULT_JUDGE)
            self._teach(rater)
            planned = _plan(*labelled, rater, settings, notes)
            test = _run(planned, rater, name, folder.create().database, watch)
        try:
            if test.failed < test.checks:
                results.keep(folder.path, test)
        except RagjuryError as error:
            return replace(test, notes=(*test.notes, f"These figures were not saved: {error}"))
        return test

    def mock_estimate(
        self,
        table: Table | None = None,
        *,
        criterion: str | None = None,
        judge: str,
        labels: int = DEFAULT_LABELS,
        seeds: int = DEFAULT_SEEDS,
        positives: int = DEFAULT_POSITIVES,
        size: int | None = None,
    ) -> RunEstimate:
        """What `mock_systems` would take. It sends no request, and does not count as naming an endpoint."""
        settings, rater = Settings(criterion, labels, seeds, positives, size), load_judge(judge.strip())
        self._teach(rater)
        planned = _plan(*self._labelled(table, criterion, [], jobs.Monitor()), rater, settings, [])
        return _forecast(planned, rater, self._folder.database if self._folder.exists() else None)

    def mock_state(self) -> MockState:
        """What `mock_systems` could use, and what it last found. No model is looked for."""
        if not self._folder.exists():
            return MockState()
        with self._folder.database.read() as transaction:
            labelled = labelled_checks.label_counts(Gold(transaction))
        try:
            return MockState(labelled, results.kept(self._folder.path))
        except RagjuryError as error:
            return MockState(labelled, problem=str(error))

    def _teach(self, judge: Judge) -> None:
        """An LLM is tested as it scores, with the project's examples."""
        if self._folder.exists():
            teach(judge, remembered(self._folder.database))

    def _labelled(
        self, table: Table | None, criterion: str | None, notes: list[str], watch: Watcher
    ) -> tuple[str, str, list[Specimen]]:
        if table is not None:
            return _read(table, criterion, self._folder.speech_options(), notes, watch)
        with self._folder.database.read() as transaction:
            return "This project", *labelled_checks.in_project(transaction, criterion)


def mock_systems(
    table: Table,
    *,
    criterion: str | None = None,
    judge: str | Judge | None = None,
    labels: int = DEFAULT_LABELS,
    seeds: int = DEFAULT_SEEDS,
    positives: int = DEFAULT_POSITIVES,
    size: int | None = None,
    progress: Callable[[Progress], None] | None = None,
    receipt: UsageRecord | None = None,
) -> MockTest:
    """`Project.training.mock_systems` with no project, so that nothing is kept."""
    settings = Settings(criterion, labels, seeds, positives, size)
    notes: list[str] = []
    with jobs.monitor(progress, record=receipt) as watch:
        labelled = _read(table, criterion, SpeechOptions(False, None), notes, watch)
        name, rater = _judge(judge, DEFAULT_JUDGE)
        return _run(_plan(*labelled, rater, settings, notes), rater, name, None, watch)


def _read(
    table: Table, criterion: str | None, hearing: SpeechOptions, notes: list[str], watch: Watcher
) -> tuple[str, str, list[Specimen]]:
    """The table's name, the criterion and the labelled rows."""
    source = path.name if (path := path_of(table)) else "The table"
    if criterion != labelled_checks.SUPPORT:
        return source, *labelled_checks.in_table(read_triples(table, notes), criterion, source)
    rows = [row for row in read_claims(table, notes) if row.label is not None]
    if not rows:
        raise InputError(f'{source} has no labels. Write 1 or 0 in a column "label".')
    asked = zip(questions(rows, notes, hearing, watch), rows, strict=True)
    return source, criterion, [Specimen.labelled(check, bool(row.label)) for check, row in asked]


def _judge(judge: str | Judge | None, in_use: str) -> tuple[str, Judge]:
    """The judge and its name. An endpoint that only the project names gets no text."""
    named = (judge.strip() or None) if isinstance(judge, str) else judge
    chosen = in_use if named is None else named
    name, rater = chosen if isinstance(chosen, str) else chosen.signature, load_judge(chosen)
    endpoint = Destination.of(rater)
    if endpoint and named is None:
        endpoint.require_named("judge", name)
    elif endpoint:
        endpoint.allow()
    return name, rater


def _plan(
    source: str, criterion: str, specimens: list[Specimen], judge: Judge, settings: Settings, notes: list[str]
) -> Plan:
    distinct = labelled_checks.distinct(specimens, notes)
    fair = unseen(distinct, judge, notes)
    return plan(source, criterion, fair, settings, len(distinct) - len(fair), notes)


def _run(
    planned: Plan,
    judge: Judge,
    name: str,
    database: Database | None,
    watch: jobs.Monitor,
) -> MockTest:
    watch.will_use([judge], lambda: _forecast(planned, judge, database))
    return run.run(planned, judge, name, database, watch)


def _forecast(planned: Plan, judge: Judge, database: Database | None) -> RunEstimate:
    todo = run.unjudged(planned, base_of(judge), database)
    return RunEstimate(len(todo), judge.cost(todo), destinations([judge]), notes=caveats([judge]))
