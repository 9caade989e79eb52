"""Accuracy for each run and set, their mean, and paired differences between runs."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ragjury.records import InputError
from ragjury.records.choices import MEAN, GradedAttempt, Key, Setup
from ragjury.records.tabular import Tabular, as_dict
from ragjury.stats.accuracy_intervals import accuracy_interval, change_interval

# For each set, the right letter of each of its questions.
Answers = Mapping[str, Mapping[Key, str]]
Marks = Mapping[Key, GradedAttempt]


@dataclass(frozen=True)
class Accuracy:
    """A run is `right` on so many of its `replies`.

    In the row of the mean, the counts are sums over its `sets`.

    An `unparsed` reply is not right, unless the published parser's guess was `lucky`. Among those are the
    `refusals`, the `errors`, and the replies that name `several` options. A `missing` reply is left out of
    `accuracy`, and not right in `of_all`; for so many of those, a request `failed`, and so many were
    `unasked`, as when a run in the project takes a sample.
    """

    run: str
    set: str
    accuracy: float | None
    low: float | None
    high: float | None
    of_all: float
    sets: int
    questions: int
    replies: int
    right: int
    unparsed: int
    refusals: int
    errors: int
    several: int
    lucky: int
    missing: int
    failed: int
    unasked: int = 0


@dataclass(frozen=True)
class Gain:
    """A run's accuracy less its baseline's, on the `questions` that both replied to."""

    run: str
    baseline: str
    set: str
    value: float
    low: float
    high: float
    questions: int
    fixed: int
    broken: int


@dataclass(frozen=True)
class ChoiceScores(Tabular):
    parser: str
    runs: tuple[Accuracy, ...]
    differences: tuple[Gain, ...]
    notes: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """The result as `ragjury qa score --json` prints it."""
        return as_dict(self)


def score_marks(
    answers: Answers, runs: Mapping[str, Marks], parser: str, baseline: str | None, notes: Sequence[str] = ()
) -> ChoiceScores:
    """Only the sets that some run has met are reported."""
    met = {key[0] for marks in runs.values() for key in marks}
    unmet = [name for name in answers if name not in met]
    answers = {name: own for name, own in answers.items() if name in met}
    rows = [row for run, marks in runs.items() for row in _accuracies(run, answers, marks)]
    rights = {run: rights_of(answers, marks) for run, marks in runs.items()}
    gains = [
        gain
        for run, other in baselines(list(runs), baseline).items()
        for gain in _gains(run, other, rights[run], rights[other])
    ]
    said = (
        [f"No run has a reply for: {', '.join(unmet)}. The mean is of the other sets."]
        if unmet and runs
        else []
    )
    return ChoiceScores(parser, tuple(rows), tuple(gains), (*notes, *said))


def rights_of(answers: Answers, marks: Marks) -> dict[str, dict[Key, bool]]:
    """For each set, whether each reply is right."""
    return {
        name: {
            key: m.choice.letter == right for key, right in own.items() if (m := marks.get(key)) and m.choice
        }
        for name, own in answers.items()
    }


def baselines(runs: Sequence[str], chosen: str | None = None) -> dict[str, str]:
    """Each run meets its model's chain of thought. If no run has one, they all meet the first."""
    if chosen is not None and chosen not in runs:
        raise InputError(f'There is no run "{chosen}" to compare with. The runs are: {", ".join(runs)}.')
    own = {run: Setup("cot", Setup.named(run).model).name for run in runs}
    paired = {run: other for run, other in own.items() if other in runs and other != run}
    if paired and chosen is None:
        return paired
    return {run: chosen or runs[0] for run in runs if run != (chosen or runs[0])}


def _accuracies(run: str, answers: Answers, marks: Marks) -> list[Accuracy]:
    tallies = {name: _tally(own, marks) for name, own in answers.items()}
    rows = [_accuracy(run, name, [tally]) for name, tally in tallies.items()]
    return [*rows, _accuracy(run, MEAN, list(tallies.values()))] if rows else []


def _tally(answers: Mapping[Key, str], marks: Marks) -> Counter[str]:
    tally = Counter(questions=len(answers))
    outcomes = Counter((mark.choice, right) for key, right in answers.items() if (mark := marks.get(key)))
    for (choice, right), number in outcomes.items():
        if choice is None:
            tally["failed"] += number
            continue
        tally["replies"] += number
        tally["right"] += number * (choice.letter == right)
        if choice.fault:
            tally.update(
                {"unparsed": number, choice.fault: number, "lucky": number * (choice.letter == right)}
            )
    return tally


def _accuracy(run: str, name: str, tallies: list[Counter[str]]) -> Accuracy:
    met = [(tally["right"], tally["replies"]) for tally in tallies if tally["replies"]]
    total = sum(tallies, Counter[str]())
    value, low, high = accuracy_interval(met) if met else (None, None, None)
    return Accuracy(
        run=run,
        set=name,
        accuracy=value,
        low=low,
        high=high,
        of_all=sum(tally["right"] / tally["questions"] for tally in tallies) / len(tallies),
        sets=len(met),
        questions=total["questions"],
        replies=total["replies"],
        right=total["right"],
        unparsed=total["unparsed"],
        refusals=total["refused"],
        errors=total["error"],
        several=total["several"],
        lucky=total["lucky"],
        missing=total["questions"] - total["replies"],
        failed=total["failed"],
    )


def _gains(
    run: str, baseline: str, own: Mapping[str, Mapping[Key, bool]], other: Mapping[str, Mapping[Key, bool]]
) -> list[Gain]:
    def gain(name: str, sets: list[list[int]]) -> Gain:
        every = [change for changes in sets for change in changes]
        return Gain(run, baseline, name, *change_interval(sets), len(every), every.count(1), every.count(-1))

    changes = {
        name: [right - other[name][key] for key, right in rights.items() if key in other[name]]
        for name, rights in own.items()
    }
    shared = {name: found for name, found in changes.items() if found}
    rows = [gain(name, [found]) for name, found in shared.items()]
    return [*rows, gain(MEAN, list(shared.values()))] if rows else []
