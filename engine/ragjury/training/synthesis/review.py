"""A person's marks on a random sample of the examples, and what they change."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ragjury.formats.answers.import_notes import quoted
from ragjury.records import InputError, digest
from ragjury.stats.intervals import mean_interval
from ragjury.training.examples import Example, ExampleSet
from ragjury.training.synthesis.files import SyntheticFiles
from ragjury.training.synthesis.results import MARKS, Mark, ReviewItem, ReviewTally, SyntheticSet


def unmarked(files: SyntheticFiles, count: int) -> tuple[ReviewItem, ...]:
    """The next ones in a fixed random order, so that those marked so far are always a uniform sample."""
    if count < 1:
        raise InputError(f"Review 1 example or more, not {count}.")
    examples, marks = files.require()[1], files.marks()
    waiting = sorted((e for e in examples if e.id not in marks), key=lambda e: digest("review", e.id))
    return tuple(
        ReviewItem(e.id, criterion, e.triple.query, e.triple.passage, e.triple.answer, label, e.making)
        for e in waiting[:count]
        for criterion, label in e.triple.labels.items()
    )


def mark(files: SyntheticFiles, marks: Mapping[str, Mark]) -> ReviewTally:
    _, examples = files.require()
    if unknown := sorted(marks.keys() - {example.id for example in examples}):
        raise InputError(f"The synthetic set has no example {quoted(unknown)}. Nothing was marked.")
    if others := sorted({str(mark) for mark in marks.values() if mark not in MARKS}):
        raise InputError(f"A mark is one of {quoted(MARKS)}, not {quoted(others)}. Nothing was marked.")
    files.mark(marks)
    return _tally(examples, files.marks())


def tallied(files: SyntheticFiles, summary: SyntheticSet, examples: Sequence[Example]) -> SyntheticSet:
    return replace(summary, review=_tally(examples, files.marks()))


def _tally(examples: Sequence[Example], marks: Mapping[str, Mark]) -> ReviewTally:
    given = [marks[example.id] for example in examples if example.id in marks]
    counts = ReviewTally(given.count("right"), given.count("wrong"), given.count("drop"))
    if not (errors := [mark == "wrong" for mark in given if mark != "drop"]):
        return counts
    interval = mean_interval(errors)
    return replace(counts, error_rate=interval.value, low=interval.low, high=interval.high)


def reviewed(files: SyntheticFiles) -> ExampleSet:
    (summary, examples), marks = files.require(), files.marks()
    kept = (_flipped(e) if marks.get(e.id) == "wrong" else e for e in examples if marks.get(e.id) != "drop")
    seen = _tally(examples, marks)
    facts = {
        "Labels": "model-labelled",
        "Written by": summary.model,
        "Few-shot examples": f"{summary.few_shot} of the user's" if summary.few_shot else "ragjury's own",
        "Passages": f"{summary.passages:,} of {summary.available:,}, from {summary.documents:,} documents",
        "Round trip": f"removed {summary.filtered:,} of {summary.queries:,} queries "
        f"({summary.filtered_share:.0%})",
        "Review": f"{seen.right} right, {seen.wrong} wrong and flipped, {seen.drop} dropped",
        "Synthesis seed": str(summary.seed),
    }
    return ExampleSet(tuple(kept), facts)


def _flipped(example: Example) -> Example:
    labels = {criterion: not label for criterion, label in example.triple.labels.items()}
    flipped = replace(example, triple=replace(example.triple, labels=labels))
    return replace(flipped, making="strong" if example.making == "positive" else "positive")
