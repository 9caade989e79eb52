"""Accuracy against the number of snippets, and against the position of the gold one."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil, log2
from statistics import fmean, linear_regression

from ragjury.records.choices import MEAN, GradedAttempt, Key, Setup
from ragjury.stats.accuracy_intervals import AccuracyInterval, accuracy_interval, change_interval

_MOST_SINGLE_POSITIONS = 8


@dataclass(frozen=True)
class RunOutcomes:
    """A run's marks, and whether each of its replies is right."""

    setup: Setup
    marks: Mapping[Key, GradedAttempt]
    rights: Mapping[Key, bool]


@dataclass(frozen=True)
class CurvePoint:
    """The accuracy on so many `questions` at a k or a position, or from `first` to `last`."""

    first: int
    last: int
    value: float
    low: float
    high: float
    questions: int


@dataclass(frozen=True)
class CurveChange:
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class ScalingCurve:
    """On the questions that every k answered. So many snippets `fitted` at each, on average.

    The line is accuracy = `intercept` + `slope` × log2 k, so the slope is the gain from doubling k. It
    explains the share `r_squared` of the points' variance. `alone` is chain of thought on the same questions.
    """

    set: str
    setup: Setup
    points: tuple[CurvePoint, ...]
    fitted: tuple[float, ...]
    intercept: float
    slope: CurveChange
    r_squared: float | None
    alone: float | None


@dataclass(frozen=True)
class PositionCurve:
    """As retrieved, each point has other questions, and `absent` is of those that were shown no gold snippet.

    Where the gold snippet was `moved`, all have the same ones, and `change` is the last point less the first.
    """

    set: str
    setup: Setup
    moved: bool
    points: tuple[CurvePoint, ...]
    absent: CurvePoint | None = None
    change: CurveChange | None = None


def scalings(runs: Sequence[RunOutcomes]) -> tuple[ScalingCurve, ...]:
    alone = {run.setup.model: run for run in runs if run.setup.method == "cot"}
    found = []
    for setup, series in _series((r for r in runs if r.setup.method in ("rag", "imedrag")), "k").items():
        logs = [log2(run.setup.k) for run in series]
        spread = sum((x - fmean(logs)) ** 2 for x in logs)
        weights = [(x - fmean(logs)) / spread for x in logs]
        for name, sets in _shared(series).items():
            points = tuple(_point(run.setup.k, run.setup.k, run, sets) for run in series)
            values, keys = [point.value for point in points], [key for own in sets for key in own]
            line = linear_regression(logs, values)
            variance = sum((value - fmean(values)) ** 2 for value in values)
            base = alone.get(setup.model)
            found.append(
                ScalingCurve(
                    name,
                    setup,
                    points,
                    fitted=tuple(fmean(run.marks[key].fitted for key in keys) for run in series),
                    intercept=line.intercept,
                    slope=_weighted(series, weights, sets),
                    r_squared=min(1.0, line.slope**2 * spread / variance) if variance > 1e-12 else None,
                    alone=_point(0, 0, base, sets).value
                    if base and base.rights.keys() >= set(keys)
                    else None,
                )
            )
    return tuple(found)


def positions(runs: Sequence[RunOutcomes], with_gold: Collection[Key]) -> tuple[PositionCurve, ...]:
    found = [one for run in runs if run.setup.method == "rag" for one in _as_retrieved(run, with_gold)]
    for setup, series in _series(
        (_truly_moved(run) for run in runs if run.setup.method == "moved"), "position"
    ).items():
        weights = [-1.0, *[0.0] * (len(series) - 2), 1.0]
        for name, sets in _shared(series).items():
            points = tuple(_point(run.setup.position, run.setup.position, run, sets) for run in series)
            found.append(PositionCurve(name, setup, True, points, change=_weighted(series, weights, sets)))
    return tuple(found)


def _truly_moved(run: RunOutcomes) -> RunOutcomes:
    """A question's gold documents may have been corrected since.

    An imported reply has no snippets to tell by.
    """
    marks, position = run.marks, run.setup.position
    own = (key for key in run.rights if not marks[key].fitted or marks[key].gold_position == position)
    return replace(run, rights={key: run.rights[key] for key in own})


def _as_retrieved(run: RunOutcomes, with_gold: Collection[Key]) -> Iterable[PositionCurve]:
    """A bin has few questions of any one set, so the row of the mean pools the sets' questions."""
    k = run.setup.k
    if k <= _MOST_SINGLE_POSITIONS:
        bins = [(position, position) for position in range(1, k + 1)]
    else:
        bins = [(1, 1), *((max(2, at + 1), min(k, at + ceil(k / 4))) for at in range(0, k, ceil(k / 4)))]
    keys = [key for key in run.rights if key in with_gold and run.marks[key].retrieved]
    for name, sets in _by_set(keys).items():
        places = {key: run.marks[key].gold_position or 0 for own in sets for key in own}
        binned = {(a, b): [key for key, at in places.items() if a <= at <= b] for a, b in [*bins, (0, 0)]}
        points = {a: _point(a, b, run, [own]) for (a, b), own in binned.items() if own}
        absent = points.pop(0, None)
        if points:
            yield PositionCurve(name, run.setup, False, tuple(points.values()), absent)


def _series(runs: Iterable[RunOutcomes], varied: str) -> dict[Setup, list[RunOutcomes]]:
    """Two runs or more that differ only in one setting, in its order."""
    series: dict[Setup, list[RunOutcomes]] = {}
    for run in sorted((run for run in runs if run.rights), key=lambda run: getattr(run.setup, varied)):
        setup = replace(run.setup, k=0) if varied == "k" else replace(run.setup, position=0)
        series.setdefault(setup, []).append(run)
    return {setup: own for setup, own in series.items() if len(own) > 1}


def _shared(series: Sequence[RunOutcomes]) -> dict[str, list[list[Key]]]:
    return _by_set(key for key in series[0].rights if all(key in run.rights for run in series))


def _by_set(keys: Iterable[Key]) -> dict[str, list[list[Key]]]:
    """Each set alone, and then all of them for the mean."""
    sets: dict[str, list[Key]] = {}
    for key in keys:
        sets.setdefault(key[0], []).append(key)
    return {name: [own] for name, own in sets.items()} | ({MEAN: list(sets.values())} if sets else {})


def _point(first: int, last: int, run: RunOutcomes, sets: Sequence[Sequence[Key]]) -> CurvePoint:
    span = accuracy_interval([(sum(run.rights[key] for key in own), len(own)) for own in sets])
    return CurvePoint(first, last, *span, sum(map(len, sets)))


def _weighted(
    series: Sequence[RunOutcomes], weights: Sequence[float], sets: Sequence[Sequence[Key]]
) -> CurveChange:
    """A slope or a difference is a weighted sum for each question, so its interval is paired."""
    changes = [
        [sum(weight * run.rights[key] for weight, run in zip(weights, series, strict=True)) for key in own]
        for own in sets
    ]
    span: AccuracyInterval = change_interval(changes, reach=sum(weight for weight in weights if weight > 0))
    return CurveChange(*span)
