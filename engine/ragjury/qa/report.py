"""All that a project's runs on multiple-choice questions show."""

from dataclasses import asdict, dataclass, replace
from statistics import fmean
from typing import Any

from ragjury.qa.accuracy import Accuracy, Gain, baselines, rights_of, score_marks
from ragjury.qa.curves import PositionCurve, RunOutcomes, ScalingCurve, positions, scalings
from ragjury.qa.retriever_recall import Recall, recalls
from ragjury.qa.run_import import IMPORTED
from ragjury.records.choices import MEAN, Setup
from ragjury.records.headline import Headline
from ragjury.records.remedies import Remedy
from ragjury.records.tabular import Tabular
from ragjury.records.wording import count
from ragjury.store import Transaction, qa_questions, qa_replies

_STRICT = (
    "A reply that names no single option is not right here. MIRAGE's own scorer guesses at it, mostly A, so "
    "its paper's figures for the same replies are higher."
)


@dataclass(frozen=True)
class RunFacts:
    """On average so many snippets were `retrieved` and `fitted`.

    So many replies were `asked_again` for a choice.
    """

    run: str
    setup: Setup
    baseline: str | None
    retrieved: float
    fitted: float
    asked_again: int


@dataclass(frozen=True)
class ChoiceReport(Tabular):
    """`sets` counts each set's questions. Runs that moved the gold snippet are in `positions` alone."""

    sets: dict[str, int]
    setups: tuple[RunFacts, ...]
    runs: tuple[Accuracy, ...]
    differences: tuple[Gain, ...]
    scaling: tuple[ScalingCurve, ...]
    positions: tuple[PositionCurve, ...]
    recall: tuple[Recall, ...]
    notes: tuple[str, ...]

    main_table = "runs"

    def to_dict(self) -> dict[str, Any]:
        """The report as `ragjury qa report --json` prints it."""
        return asdict(self)

    def headline(self, set: str = MEAN) -> Headline:
        """Does retrieval help on this set? Its name is the best run's."""
        rows = {row.run: row for row in self.runs if row.set == set}
        most = max((row.sets for row in rows.values()), default=0)
        scored = {
            run: row.accuracy for run, row in rows.items() if row.accuracy is not None and row.sets == most
        }
        if not scored:
            detail = "Below is how often each retriever finds a gold document."
            return Headline("No model has answered these questions yet", detail)
        unaided = [facts.run for facts in self.setups if facts.setup.method == "cot"]
        gains: dict[str, Gain] = {}
        for gain in self.differences:
            if gain.set == set and gain.run in scored and gain.baseline in unaided:
                gains.setdefault(gain.run, gain)
        top = rows[max(gains or scored, key=scored.__getitem__)]
        right = f"{scored[top.run]:.1%}"
        if not gains:
            expected = f"{100 * (top.low or 0):.1f} to {top.high or 0:.1%}"
            title = f"The {'best ' if len(scored) > 1 else ''}run is right on {right} of the questions"
            return Headline(title, f"{{0}}. On new questions like these, expect {expected}.", (top.run,))
        gain = gains[top.run]
        title = "Retrieval makes no clear difference"
        if gain.low > 0 or gain.high < 0:
            verb = "adds" if gain.low > 0 else "costs"
            title = f"Retrieval {verb} {100 * abs(gain.value):.1f} points of accuracy"
        detail = (
            f"{{0}}: {right} against {rows[gain.baseline].accuracy or 0:.1%} without, a change of "
            f"{_points(gain.value)} ({_points(gain.low)} to {_points(gain.high)})."
        )
        if top.sets > 1:
            each = [own for own in self.differences if own.run == top.run and own.set != MEAN]
            helps, hurts = sum(own.low > 0 for own in each), sum(own.high < 0 for own in each)
            detail += (
                f" That is the mean of {top.sets} sets: it clearly helps on {helps}, and hurts on {hurts}."
            )
        else:
            detail += f" It fixed {count(gain.fixed, 'question')} and broke {gain.broken:,}."
        if len(gains) > 1:
            detail += (
                f" It is the best of {len(gains)} runs with retrieval, so its gain is somewhat flattered."
            )
        return Headline(title, detail, (top.run,))


def _points(change: float) -> str:
    return f"{'+' if change >= 0.0005 else ''}{100 * change:z.1f}"


def choice_report(transaction: Transaction, baseline: str | None) -> ChoiceReport:
    answers, marks = qa_questions.answers(transaction), qa_replies.marks(transaction)
    held = qa_replies.runs(transaction)
    imported = {name for name, (_, signature) in held.items() if signature == IMPORTED}
    runs = [
        RunOutcomes(
            setup,
            marks[name],
            {k: v for own in rights_of(answers, marks[name]).values() for k, v in own.items()},
        )
        for name, (setup, _) in held.items()
        if marks[name]
    ]
    models = list(dict.fromkeys(run.setup.model for run in runs))
    listed = sorted(
        (run for run in runs if run.setup.method != "moved"),
        key=lambda r: (
            models.index(r.setup.model),
            r.setup.corpus,
            r.setup.retriever,
            r.setup.method,
            r.setup.k,
        ),
    )
    scores = score_marks(answers, {run.setup.name: run.marks for run in listed}, "strict", baseline)
    others = baselines([run.setup.name for run in listed], baseline)
    # MIRAGE's folders give their runs names of a known form.
    guessed = any(r.unparsed and r.run in imported and held[r.run][0].method != "other" for r in scores.runs)
    return ChoiceReport(
        sets={name: len(own) for name, own in answers.items()},
        setups=tuple(_facts(run, others.get(run.setup.name)) for run in listed),
        runs=tuple(r if r.run in imported else replace(r, unasked=r.missing - r.failed) for r in scores.runs),
        differences=scores.differences,
        scaling=scalings(runs),
        positions=positions(runs, qa_questions.with_gold(transaction)),
        recall=recalls(qa_questions.finds(transaction)),
        notes=(*scores.notes, f"{_STRICT}{Remedy.PUBLISHED_PARSER}") if guessed else scores.notes,
    )


def _facts(run: RunOutcomes, baseline: str | None) -> RunFacts:
    replied = [mark for mark in run.marks.values() if mark.choice]
    return RunFacts(
        run.setup.name,
        run.setup,
        baseline,
        retrieved=fmean([mark.retrieved for mark in replied] or [0]),
        fitted=fmean([mark.fitted for mark in replied] or [0]),
        asked_again=sum(mark.asked_again for mark in replied),
    )
