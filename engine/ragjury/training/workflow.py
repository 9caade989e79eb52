"""`Project.training`: synthetic examples, fine-tuned and adapted judges, and tests on mock systems."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from threading import Event

from ragjury import jobs
from ragjury.formats.output_files import Output
from ragjury.formats.tables.reader import Table
from ragjury.jobs.usage import RunEstimate, UsageRecord
from ragjury.judges import Judge
from ragjury.records import CRITERIA, Cancelled, Progress, StoreError
from ragjury.scoring.project_folder import PathLike, ProjectFolder
from ragjury.training.adapt import adaptation
from ragjury.training.adapt.results import Adaptation, AdaptingState
from ragjury.training.examples import ExampleSet
from ragjury.training.fine_tune import start_or_resume
from ragjury.training.fine_tune.files import TrainingLayout
from ragjury.training.fine_tune.results import LossPoint, TrainedJudges
from ragjury.training.fine_tune.settings import TrainOptions, read_criteria
from ragjury.training.fine_tune.start_or_resume import Triples
from ragjury.training.mock_systems import experiment
from ragjury.training.mock_systems.experiment import MockExperiment, MockState
from ragjury.training.mock_systems.plan import DEFAULT_LABELS, DEFAULT_POSITIVES, DEFAULT_SEEDS, MockOptions
from ragjury.training.mock_systems.results import MockTest
from ragjury.training.synthesis import export, review
from ragjury.training.synthesis.files import SyntheticFiles
from ragjury.training.synthesis.pipeline import SynthesisRun
from ragjury.training.synthesis.results import Mark, ReviewItem, ReviewTally, SyntheticSet


class Training:
    def __init__(self, folder: ProjectFolder) -> None:
        self._folder, self._synthetic = folder, SyntheticFiles(folder.path)

    def synthesize(
        self,
        *paths: Table,
        passages: int | None = None,
        model: str | None = None,
        examples: Table | None = None,
        column: str | None = None,
        seed: int = 0,
        progress: Callable[[Progress], None] | None = None,
        cancel: Event | None = None,
        receipt: UsageRecord | None = None,
        announce: Callable[[str], None] | None = None,
    ) -> SyntheticSet:
        """Make labelled examples from these tables, files and folders, or else from the project's sources.

        It samples so many `passages`, by default 500. `model` is a text-to-text model or an LLM, and is shown
        the rows of the few-shot table `examples`. The new set takes the place of the last one once it is
        whole; `announce` is told so first. After `cancel` or an error the last one stays, and the next run
        reuses what was written.
        """
        try:
            with jobs.monitor(progress, cancel, receipt) as watch:
                synthesis = SynthesisRun(self._folder, paths, passages, model, examples, column, seed, watch)
                if announce and (displaced := self.displaced_by_synthesis()):
                    announce(displaced)
                watch.will_use([synthesis.job], synthesis.estimate)
                synthesis.run(watch)
        except Cancelled:
            return SyntheticSet(model or "", seed, cancelled=True)
        return review.tallied(self._synthetic, *self._synthetic.require())

    def synthesize_estimate(
        self,
        *paths: Table,
        passages: int | None = None,
        model: str | None = None,
        examples: Table | None = None,
        column: str | None = None,
        seed: int = 0,
        progress: Callable[[Progress], None] | None = None,
    ) -> RunEstimate:
        """The passages still to write about, as `checks`, and an LLM's tokens. It sends no request."""
        watch = jobs.Monitor(progress)
        found = SynthesisRun(self._folder, paths, passages, model, examples, column, seed, watch).estimate()
        return replace(found, notes=tuple(filter(None, [self.displaced_by_synthesis()])))

    def displaced_by_synthesis(self) -> str:
        """What a new set would replace, or "" if there is no set that can be read."""
        with suppress(StoreError):
            if made := self.synthetic():
                return (
                    f"Once the new set is whole, it replaces the {made.examples:,} stored examples. "
                    "Any marks stay, and count for an example that comes again."
                )
        return ""

    def synthetic(self) -> SyntheticSet | None:
        """The stored set with its review so far, or None. It loads no model."""
        stored = self._synthetic.load()
        return review.tallied(self._synthetic, *stored) if stored else None

    def examples(self) -> ExampleSet:
        """The stored examples, with those marked wrong flipped and those marked drop left out.

        Each has a label for one criterion. Those that share a document, directly or through others, make a
        block of about four documents, so a split by such blocks loses none.
        """
        return review.reviewed(self._synthetic)

    def examples_to_review(self, count: int = 20) -> tuple[ReviewItem, ...]:
        """A random sample of the examples that have no mark. It is the same until some are marked."""
        return review.unmarked(self._synthetic, count)

    def review_examples(self, marks: Mapping[str, Mark]) -> ReviewTally:
        """Mark examples by id: their label is "right" or "wrong", or "drop" them. A later mark wins."""
        return review.mark(self._synthetic, marks)

    def export_examples(self, file: PathLike, *, overwrite: bool = False) -> int:
        """Write `examples()` to a .tsv file as ARES's synthetic table, or to .jsonl. Return how many."""
        examples = self.examples().examples
        export.write(Output(file, "an export of examples", overwrite), examples, self._synthetic.marks())
        return len(examples)

    def fit(
        self,
        triples: Triples | None = None,
        *,
        criteria: str | Iterable[str] | None = None,
        held_out: Triples | None = None,
        base: str | None = None,
        epochs: int | None = None,
        learning_rate: float | None = None,
        batch: int | None = None,
        seed: int = 0,
        overwrite: bool = False,
        announce: Callable[[str], None] | None = None,
        on_loss: Callable[[LossPoint], None] | None = None,
        progress: Callable[[Progress], None] | None = None,
        cancel: Event | None = None,
    ) -> TrainedJudges:
        """Train a judge for each criterion, on the synthetic examples or on a table of labelled `triples`.

        Training stops early by the loss on held-out documents, or on the table `held_out`, whose labels
        must then not also calibrate. Settings that are None suit the machine. `on_loss` gets every step.

        The previous judges stay until all the new ones are done, and then move to `training/previous`;
        `announce` is told so first. After `cancel` or a kill, the result of `trained` has an `unfinished`
        run: the same call goes on with it, and so does `resume_fit`. Another call needs `overwrite`.
        """
        notes: list[str] = []
        chosen, options = read_criteria(criteria), TrainOptions(base, epochs, learning_rate, batch, seed)
        planned = start_or_resume.plan_for(self._folder, triples, held_out, chosen, options, notes)
        with jobs.monitor(progress, cancel) as watch:
            return start_or_resume.begin(self._folder, planned, overwrite, announce, on_loss, watch, notes)

    def resume_fit(
        self,
        *,
        on_loss: Callable[[LossPoint], None] | None = None,
        progress: Callable[[Progress], None] | None = None,
        cancel: Event | None = None,
    ) -> TrainedJudges:
        """Go on with the unfinished run, on the examples and with the settings that it began with."""
        with jobs.monitor(progress, cancel) as watch:
            return start_or_resume.resume(self._folder, on_loss, watch)

    def displaced_by_fit(self, criteria: str | Iterable[str] | None = None) -> str:
        """What becomes of the trained judges if these criteria, by default all, are trained. It may be ""."""
        return TrainingLayout(self._folder.path).displaced(read_criteria(criteria) or CRITERIA)

    def trained(self) -> TrainedJudges:
        """The trained judges and any unfinished run, with their losses so far. It is cheap enough to poll."""
        return TrainingLayout(self._folder.path).state()

    def adapt(
        self, *, progress: Callable[[Progress], None] | None = None, cancel: Event | None = None
    ) -> Adaptation:
        """Fit a light head to people's labels, and switch to it if it beats the judge on labels left out.

        It works on stored verdicts: no model runs, and nothing is sent. An adapted judge is adapted anew
        from its base. Setting `cancel` raises `Cancelled`; like any error, that leaves the judge as it was.
        """
        with jobs.monitor(progress, cancel) as watch:
            return adaptation.adapt(self._folder, watch)

    def unadapt(self) -> str:
        """Go back to the judge that the one in use was adapted from, and return its spec. No model runs."""
        return adaptation.unadapt(self._folder)

    def adapting_state(self) -> AdaptingState:
        """The labels at hand, whether `adapt` can run, and how it last went. No model is looked for."""
        return adaptation.state(self._folder)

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
        options = MockOptions(criterion, labels, seeds, positives, size)
        with jobs.monitor(progress, cancel, receipt) as watch:
            return MockExperiment(self._folder, table, judge, options, watch).run(watch)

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
        options = MockOptions(criterion, labels, seeds, positives, size)
        return MockExperiment(self._folder, table, judge, options, jobs.Monitor()).estimate()

    def mock_state(self) -> MockState:
        """What `mock_systems` could use, and what it last found. No model is looked for."""
        return experiment.state(self._folder)
