"""Which judge agrees best with this project's people?"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean, mode
from textwrap import shorten
from typing import Any

import numpy as np

from ragjury.annotation.calibration.label_sample import Survey
from ragjury.annotation.calibration.label_snapshot import Ledger
from ragjury.metrics import KINDS
from ragjury.records import Subject, Verdict
from ragjury.records.wording import count
from ragjury.stats import Interval
from ragjury.stats.judge_comparison import Labelled
from ragjury.store import Transaction, checks, known_judges, labels
from ragjury.store.known_judges import Cost

CONFIDENCE = 0.95
# A judge that answered less than this share would leave the others too few checks in common.
_LEAST_ANSWERED = 0.5
# Only the checks that a judge answered are measured, so one that lacks more is never recommended.
_MOST_LACKING = 0.1


@dataclass(frozen=True)
class Majority:
    """What most people said of a check. `weight` is None unless a random draw chose it."""

    subject: Subject
    supported: bool
    weight: float | None


@dataclass(frozen=True)
class Standing:
    """One judge. Of the labelled checks it `failed` on some, and has not met those `pending`.

    The figures are None if it answered under half. `gap` is its balanced accuracy minus the
    baseline's, and `real` when its interval leaves out 0. `cost` is all its work in the project.
    """

    judge: str
    signature: str
    in_use: bool
    failed: int
    pending: int
    cost: Cost
    balanced_accuracy: Interval | None = None
    accuracy: float | None = None
    kappa: float | None = None
    brier: float | None = None
    gap: Interval | None = None
    real: bool = False


@dataclass(frozen=True)
class Failing:
    """What follows the judge's name in a headline, and the commonest cause."""

    judge: str
    headline: str
    cause: str


@dataclass(frozen=True)
class Said:
    judge: str
    supported: bool
    probability: float
    detail: str


@dataclass(frozen=True)
class Split:
    """A check on which the judges differ. `supported` is what people said."""

    check_id: str
    subject: Subject
    supported: bool
    verdicts: tuple[Said, ...]


@dataclass(frozen=True)
class Comparison:
    """Of the `labelled` checks, the figures rest on the `checks` that every measured judge answered.

    People `supported` some of those, and a random draw chose those `drawn`. Left out are the checks
    whose votes are `undecided`, and those only `overruled` while browsing. `baseline` is the judge in
    use, or else the first that is measured. `best` is a judge that really beats it, or else itself.
    `failing` names the judges that could not be measured because of their failures.
    """

    judges: tuple[Standing, ...]
    baseline: str | None
    best: str | None
    labelled: int
    checks: int
    supported: int
    drawn: int
    undecided: int
    overruled: int
    confidence: float
    splits: tuple[Split, ...]
    failing: tuple[Failing, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """The result as `ragjury judges compare --json` prints it."""
        return asdict(self)


class Gold:
    """The checks with a yes or no from people's votes, and how many others have some label."""

    def __init__(self, transaction: Transaction) -> None:
        ledger = Ledger(transaction)
        subjects = labels.subjects(transaction, ledger.opinions)
        asked = {id: ledger.opinions[id] for id, subject in subjects.items() if yes_or_no(subject.kind)}
        weights = draw_weights(ledger.surveys.values())
        # An overrule is given where the judge in use erred, so any other judge would look better on them.
        voted = {id: opinion.value for id, opinion in sorted(asked.items()) if opinion.answered}
        self.majorities = {
            id: Majority(subjects[id], value > 0.5, weights.get(id))
            for id, value in voted.items()
            if value is not None and value != 0.5
        }
        self.overruled = len(asked) - len(voted)
        self.undecided = len(voted) - len(self.majorities)


def compare(transaction: Transaction, signatures: Mapping[str, str], in_use: str) -> Comparison:
    """Set the stored verdicts of these judges, by name, against people's."""
    gold, costs = Gold(transaction), known_judges.costs(transaction)
    everything = gold.majorities
    given = {name: checks.verdicts(transaction, own, everything) for name, own in signatures.items()}
    answered = {name: {id for id, v in own.items() if v.status == "ok"} for name, own in given.items()}
    measured = [name for name, own in answered.items() if len(own) >= _LEAST_ANSWERED * len(everything) > 0]
    common = [id for id in everything if measured and all(id in answered[name] for name in measured)]
    baseline = in_use if in_use in measured else next(iter(measured), None)
    verdicts = {name: [given[name][id] for id in common] for name in measured if common}
    people = [everything[id] for id in common]
    standings = [
        Standing(
            judge=name,
            signature=signature,
            in_use=name == in_use,
            failed=len(given[name]) - len(answered[name]),
            pending=len(everything) - len(given[name]),
            cost=costs.get(signature, Cost()),
            **(_figures(people, verdicts, name, baseline) if baseline and name in verdicts else {}),
        )
        for name, signature in signatures.items()
    ]
    ahead = {
        row.judge: row.gap.value
        for row in standings
        if row.gap and row.gap.low > 0 and row.failed + row.pending <= _MOST_LACKING * len(everything)
    }
    return Comparison(
        judges=tuple(standings),
        baseline=baseline,
        best=max(ahead, key=ahead.__getitem__, default=baseline),
        labelled=len(everything),
        checks=len(common),
        supported=sum(majority.supported for majority in people),
        drawn=sum(majority.weight is not None for majority in people),
        undecided=gold.undecided,
        overruled=gold.overruled,
        confidence=CONFIDENCE,
        splits=_splits(common, people, verdicts),
        failing=tuple(
            _failing(row, given[row.judge].values(), len(everything))
            for row in standings
            if row.failed and row.judge not in measured
        ),
    )


def _failing(row: Standing, verdicts: Iterable[Verdict], labelled: int) -> Failing:
    cause = mode(verdict.detail for verdict in verdicts if verdict.status != "ok")
    headline = f"failed on {row.failed:,} of {count(labelled, 'labelled check')}, so it cannot be compared"
    return Failing(row.judge, headline, shorten(cause, 240, placeholder=" …"))


def _figures(
    people: Sequence[Majority], verdicts: Mapping[str, Sequence[Verdict]], name: str, baseline: str
) -> dict[str, Any]:
    truth = Labelled(np.array([m.supported for m in people]), np.array([m.weight or 1.0 for m in people]))
    own, other = (np.array([bool(v.supported) for v in verdicts[judge]]) for judge in (name, baseline))
    # The gaps' intervals hold together, or else trying enough judges would find a winner by chance.
    jointly = 1 - (1 - CONFIDENCE) / max(len(verdicts) - 1, 1)
    gap = None if name == baseline else truth.gap(own, other, jointly)
    return {
        "balanced_accuracy": truth.balanced_accuracy(own, CONFIDENCE),
        "accuracy": truth.accuracy(own),
        "kappa": truth.kappa(own),
        "brier": truth.brier(np.array([verdict.probability for verdict in verdicts[name]])),
        "gap": gap,
        "real": gap is not None and (gap.low > 0 or gap.high < 0),
    }


def _splits(
    ids: Sequence[str], people: Sequence[Majority], verdicts: Mapping[str, Sequence[Verdict]]
) -> tuple[Split, ...]:
    found = []
    for id, majority, *own in zip(ids, people, *verdicts.values(), strict=True):
        if len({verdict.supported for verdict in own}) > 1:
            said = (
                Said(name, bool(v.supported), v.probability or 0.0, v.detail)
                for name, v in zip(verdicts, own, strict=True)
            )
            found.append(Split(id, majority.subject, majority.supported, tuple(said)))
    return tuple(sorted(found, key=lambda s: (s.subject.query_id, s.subject.system, s.subject.claim)))


def draw_weights(surveys: Iterable[Survey]) -> dict[str, float]:
    """Undo the draws' liking for checks that the judge in use doubts, which would count against it.

    Each sample's weights have the mean 1, so that it counts by its labels rather than by its system's size.
    """
    found: dict[str, list[float]] = {}
    for survey in surveys:
        inverse = {check: 1 / chance for check, chance in survey.chances.items()}
        mean = fmean(inverse.values()) if inverse else 1.0
        for check, weight in inverse.items():
            found.setdefault(check, []).append(weight / mean)
    return {check: fmean(weights) for check, weights in found.items()}


def yes_or_no(kind: str) -> bool:
    return kind in KINDS and all(choice.value in (0, 1, None) for choice in KINDS[kind].choices)
