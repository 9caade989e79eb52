"""One test on mock systems, from labelled rows and a judge's name to the result that a project keeps."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from ragjury import jobs
from ragjury.annotation.calibration.judge_comparison import Gold
from ragjury.formats.answers.ares import read_triples
from ragjury.formats.claim_rows import read_claims
from ragjury.formats.tables.reader import Table, path_of
from ragjury.jobs.usage import RunEstimate, UsageRecord, caveats, destinations
from ragjury.judges import DEFAULT_JUDGE, Judge, load_judge
from ragjury.judges.base import with_those_asked
from ragjury.judges.llm.endpoint_consent import Destination
from ragjury.media.segment_index import SpeechOptions
from ragjury.records import InputError, Progress, RagjuryError, Watcher
from ragjury.scoring.few_shot import remembered, teach
from ragjury.scoring.project_folder import ProjectFolder
from ragjury.scoring.standalone_verification import questions
from ragjury.training.mock_systems import labelled_checks, results, run
from ragjury.training.mock_systems.labelled_checks import LabelCount, LabelledCheck
from ragjury.training.mock_systems.plan import (
    DEFAULT_LABELS,
    DEFAULT_POSITIVES,
    DEFAULT_SEEDS,
    MockOptions,
    plan,
)
from ragjury.training.mock_systems.results import MockTest
from ragjury.training.mock_systems.unseen_checks import unseen


class MockExperiment:
    """Creating one reads the labels and plans the test. With no `folder`, nothing is kept."""

    def __init__(
        self,
        folder: ProjectFolder | None,
        table: Table | None,
        judge: str | Judge | None,
        options: MockOptions,
        watch: Watcher,
    ) -> None:
        notes: list[str] = []
        source, criterion, labelled = _labelled(folder, table, options.criterion, notes, watch)
        project = folder if folder and folder.exists() else None
        self._folder, self._database = folder, project.database if project else None
        named = (judge.strip() or None) if isinstance(judge, str) else judge
        chosen = named or (project.overview().judge if project else DEFAULT_JUDGE)
        self._name = chosen if isinstance(chosen, str) else chosen.signature
        self._judge, self._named = load_judge(chosen), named is not None
        if self._database:
            # An LLM is tested as it scores, with the project's examples.
            teach(self._judge, remembered(self._database))
        distinct = labelled_checks.distinct(labelled, notes)
        fair = unseen(distinct, self._judge, notes)
        self._plan = plan(source, criterion, fair, options, len(distinct) - len(fair), notes)

    def estimate(self) -> RunEstimate:
        """What the LLM under the judge has already answered costs nothing."""
        judge = self._judge
        paid = next((own for own in with_those_asked(judge) if own.chat and not own.asks), judge)
        todo = run.unjudged(self._plan, paid, self._database)
        return RunEstimate(len(todo), judge.cost(todo), destinations([judge]), notes=caveats([judge]))

    def run(self, watch: jobs.Monitor) -> MockTest:
        """An endpoint that only the project names gets no text."""
        if not self._named and (endpoint := Destination.of(self._judge)):
            endpoint.require_named("judge", self._name)
        watch.will_use([self._judge], self.estimate)
        database = self._folder.create().database if self._folder else None
        test = run.run(self._plan, self._judge, self._name, database, watch)
        try:
            if self._folder and test.failed < test.checks:
                results.keep(self._folder.path, test)
        except RagjuryError as error:
            return replace(test, notes=(*test.notes, f"These figures were not saved: {error}"))
        return test


@dataclass(frozen=True)
class MockState:
    """The project's own labels that a test could use, and the `last` test, or the `problem` in reading it."""

    labelled: tuple[LabelCount, ...] = ()
    last: MockTest | None = None
    problem: str = ""


def state(folder: ProjectFolder) -> MockState:
    if not folder.exists():
        return MockState()
    with folder.database.read() as transaction:
        labelled = labelled_checks.label_counts(Gold(transaction))
    try:
        return MockState(labelled, results.kept(folder.path))
    except RagjuryError as error:
        return MockState(labelled, problem=str(error))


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
    """Test a judge on mock systems with no project, and keep nothing. See `Training.mock_systems`."""
    options = MockOptions(criterion, labels, seeds, positives, size)
    with jobs.monitor(progress, record=receipt) as watch:
        return MockExperiment(None, table, judge, options, watch).run(watch)


def _labelled(
    folder: ProjectFolder | None, table: Table | None, criterion: str | None, notes: list[str], watch: Watcher
) -> tuple[str, str, list[LabelledCheck]]:
    """Where the rows come from, the criterion, and the labelled rows."""
    if folder and table is None:
        with folder.database.read() as transaction:
            return "This project", *labelled_checks.in_project(transaction, criterion)
    source = path.name if (path := path_of(table)) else "The table"
    if criterion != labelled_checks.SUPPORT:
        return source, *labelled_checks.in_table(read_triples(table, notes), criterion, source)
    rows = [row for row in read_claims(table, notes) if row.label is not None]
    if not rows:
        raise InputError(f'{source} has no labels. Write 1 or 0 in a column "label".')
    hearing = folder.speech_options() if folder else SpeechOptions(False, None)
    asked = zip(questions(rows, notes, hearing, watch), rows, strict=True)
    return source, criterion, [LabelledCheck.labelled(check, bool(row.label)) for check, row in asked]
