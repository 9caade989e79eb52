"""Is a head better than the judge under it, on labels that it has not seen?"""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ragjury.judges.trained.heads import FOLDS, VerdictHead, features_of, fold_of
from ragjury.records import digest
from ragjury.stats.intervals import Interval
from ragjury.stats.judge_comparison import Flags, Labelled, weighted_gap
from ragjury.stats.sampling import Floats
from ragjury.training.adapt.fit_heads import HeadRows, cross_fit, predict
from ragjury.training.adapt.labelled_verdicts import MIN_LABELS, MIN_UNITS, KindExamples, LabelledVerdict
from ragjury.training.adapt.results import Change, KindResult

CONFIDENCE = 0.95
# A gain must exceed one standard error. A head with nothing to learn loses by fitting noise, so in
# simulations it passes even that less than once in 20 times.
_ONE_ERROR = 0.683
# With fewer groups the interval takes claims as independent, and so speaks of these queries alone.
_FEWEST_CLUSTERS = 20


def try_head(
    labelled: KindExamples, earlier: Sequence[VerdictHead] | None
) -> tuple[KindResult, list[VerdictHead]]:
    """Return the trial, and the heads to use if it keeps them. The `earlier` ones are in use now."""
    examples = labelled.examples
    rows = HeadRows(
        np.array([features_of(example.check, example.verdict) for example in examples]),
        np.array([example.label for example in examples]),
        np.array([example.weight or 1.0 for example in examples]),
    )
    unit, units = _units(examples, MIN_UNITS)
    turns = _turns(units)
    after, says = predict(cross_fit(rows, turns), rows.features, turns)
    before = np.array([example.verdict.probability for example in examples])
    said = np.array([bool(example.verdict.supported) for example in examples])
    changes = (after - rows.labels) ** 2 - (before - rows.labels) ** 2
    clusters = _units(examples, _FEWEST_CLUSTERS)[1]
    gap, narrow = (weighted_gap(changes, rows.weights, clusters, level) for level in (CONFIDENCE, _ONE_ERROR))

    folds = np.array([fold_of(example.check.claim) for example in examples])
    heads = cross_fit(rows, folds)
    drawn = np.array([example.weight is not None for example in examples])
    objection = _objection(narrow, (rows.weights * changes)[drawn])
    if earlier:
        new, old = (_brier(predict(list(own), rows.features, folds)[0], rows) for own in (heads, earlier))
        if objection and old >= _brier(before, rows):
            objection += " Nor does the head in use beat the base judge now: consider going back."
        elif not objection and new >= old:
            objection = "It beats the base judge, but not the adapted judge that is in use."
    result = KindResult(
        labels=labelled.counts,
        unit=unit,
        units=len(set(units)),
        brier=Change(_brier(before, rows), _brier(after, rows), gap),
        balanced_accuracy=_balanced_accuracy(said, says, rows),
        kept=not objection,
        reason=objection or _merit(gap),
    )
    return result, heads


def _merit(gap: Interval) -> str:
    if gap.high < 0:
        return "Its Brier score is clearly lower."
    return "Its Brier score is lower by more than one standard error, so it is probably better."


def _objection(gap: Interval, changes_on_drawn: Floats) -> str:
    if gap.value >= 0:
        return "Its Brier score is no lower."
    if gap.high >= 0:
        return "Its Brier score is lower, but by less than one standard error. More labels may settle it."
    if len(changes_on_drawn) >= MIN_LABELS and changes_on_drawn.sum() >= 0:
        return "It is better only on the labels that were not drawn at random."
    return ""


def _units(examples: Sequence[LabelledVerdict], fewest: int) -> tuple[str, list[str]]:
    """The largest unit of which there are enough, and each example's."""
    groups, queries = [example.group for example in examples], [example.query for example in examples]
    if groups != queries and len(set(groups)) >= fewest:
        return "group", groups
    if len(set(queries)) >= fewest:
        return "query", queries
    return "claim", [example.check.claim for example in examples]


def _turns(units: Sequence[str]) -> NDArray[np.intp]:
    """Deal the units out to folds, largest first, so that the folds come out about equal."""
    sizes = Counter(units)
    order = sorted(sizes, key=lambda unit: (-sizes[unit], digest(unit)))
    turn = {unit: number % FOLDS for number, unit in enumerate(order)}
    return np.array([turn[unit] for unit in units])


def _brier(probabilities: Floats, rows: HeadRows) -> float:
    return float(np.average((probabilities - rows.labels) ** 2, weights=rows.weights))


def _balanced_accuracy(before: Flags, after: Flags, rows: HeadRows) -> Change:
    """Against the majority, as on the Judges page, so ties are left out."""
    decided = rows.labels != 0.5
    people = Labelled(rows.labels[decided] > 0.5, rows.weights[decided])
    was, now = (people.balanced_accuracy(own[decided], CONFIDENCE) for own in (before, after))
    gap = people.gap(after[decided], before[decided], CONFIDENCE)
    if was is None or now is None or gap is None:
        raise ValueError("a trial needs labels of both answers")
    return Change(was.value, now.value, gap)
