"""All that a project's runs on multiple-choice questions show."""

from dataclasses import asdict, dataclass, replace
from statistics import fmean
from typing import Any

from ragjury.qa.accuracy import Accuracy, Gain, baselines, rights_of, score_marks
from ragjury.qa.curves import Outcomes, Positions, Scaling, positions, scalings
from ragjury.qa.retriever_recall import Recall, recalls
from ragjury.qa.run_import import IMPORTED
from ragjury.records.choices import Setup
from ragjury.records.remedies import Remedy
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
class ChoiceReport:
    """`sets` counts each set's questions. Runs that moved the gold snippet are in `positions` alone."""

    sets: dict[str, int]
    setups: tuple[RunFacts, ...]
    runs: tuple[Accuracy, ...]
    differences: tuple[Gain, ...]
    scaling: tuple[Scaling, ...]
    positions: tuple[Positions, ...]
    recall: tuple[Recall, ...]
    notes: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        """The report as `ragjury qa report --json` prints it."""
        return asdict(self)


def choice_report(transaction: Transaction, baseline: str | None) -> ChoiceReport:
    answers, marks = qa_questions.answers(transaction), qa_replies.marks(transaction)
    held = qa_replies.runs(transaction)
    imported = {name for name, (_, signature) in held.items() if signature == IMPORTED}
    runs = [
        Outcomes(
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


def _facts(run: Outcomes, baseline: str | None) -> RunFacts:
    replied = [mark for mark in run.marks.values() if mark.choice]
    return RunFacts(
        run.setup.name,
        run.setup,
        baseline,
        retrieved=fmean([mark.retrieved for mark in replied] or [0]),
        fitted=fmean([mark.fitted for mark in replied] or [0]),
        asked_again=sum(mark.asked_again for mark in replied),
    )
