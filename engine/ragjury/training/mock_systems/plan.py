"""Chooses the checks that a test puts to the judge, and refuses a test that would show nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

from ragjury.records import InputError
from ragjury.records.remedies import Remedy, StoredRemedy
from ragjury.records.wording import count
from ragjury.training.mock_systems.labelled_checks import QUESTIONS, LabelledCheck
from ragjury.training.mock_systems.simulation import RATES, make_up
from ragjury.training.mock_systems.swapped_negatives import swapped

DEFAULT_LABELS, DEFAULT_SEEDS, DEFAULT_POSITIVES = 300, 200, 1000

# With fewer, two of the nine systems could have the same rate.
_FEWEST_ROWS = 40
# Spread over the systems, the labels must give each the two that an interval takes.
_FEWEST_LABELS = 2 * len(RATES)
_MOST = 100_000
# With more of a system labelled, there is little left to estimate and any judge ranks well.
_MOST_LABELLED = 2 / 3


@dataclass(frozen=True)
class MockOptions:
    """What the user asked for. `positives` is the most to use, and `size` the rows of each system."""

    criterion: str | None
    labels: int
    seeds: int
    positives: int
    size: int | None

    def __post_init__(self) -> None:
        if self.criterion not in (*QUESTIONS, None):
            raise InputError(f'There is no criterion "{self.criterion}". Choose from {", ".join(QUESTIONS)}.')
        least = {"labels": _FEWEST_LABELS, "seeds": 1, "positives": _FEWEST_ROWS, "size": _FEWEST_ROWS}
        for name, low in least.items():
            value = getattr(self, name)
            if value is not None and not low <= value <= _MOST:
                raise InputError(f"{Remedy[name.upper()]} must be from {low} to {_MOST:,}, but is {value}.")


@dataclass(frozen=True)
class MockPlan:
    """The `pool` that every seed's systems are drawn from, and how many `labels` each system gets."""

    source: str
    criterion: str
    pool: tuple[LabelledCheck, ...]
    labels: int
    seeds: int
    size: int | None
    left_out: int
    notes: tuple[str, ...]


def plan(
    source: str,
    criterion: str,
    labelled_rows: Sequence[LabelledCheck],
    options: MockOptions,
    left_out: int,
    notes: list[str],
) -> MockPlan:
    """The labelled_rows come in the order of their hashes, so the first of them are a random sample."""
    good = [row for row in labelled_rows if row.label]
    if len(good) < _FEWEST_ROWS:
        cause = (
            f"{source} has {count(len(good), 'usable check')} labelled yes for {criterion}. Nine systems "
            f"with different rates take at least {_FEWEST_ROWS}. Label more, or use another set."
        )
        raise InputError(" ".join([cause, *notes]))
    positives = good[: options.positives]
    if len(positives) < len(good):
        notes.append(
            f"Used {len(positives):,} of the {len(good):,} positives; {StoredRemedy.MORE_POSITIVES}."
        )
    negatives = [row for row in labelled_rows if not row.label][: len(positives)]
    needed = make_up(len(positives), None)[0][1]
    if len(negatives) < needed:
        made = swapped(good, criterion, needed - len(negatives))
        if len(negatives) + len(made) < needed:
            raise InputError(
                f"{source} has {count(len(negatives), 'check')} labelled no for {criterion}, and the 70% "
                f"system takes {needed:,}. Only {len(made):,} more could be made by swapping, since the "
                "rows are so alike that a swap might still be true. Label more negatives, or lower "
                f"{Remedy.POSITIVES}."
            )
        notes.append(_swap_note(len(negatives), needed, made))
        negatives += made
    sizes = [yes + no for yes, no in make_up(len(positives), options.size)]
    labels = options.labels
    if labels > _MOST_LABELLED * min(sizes):
        labels = min(sizes) // 2
        notes.append(
            f"{options.labels:,} labels are too many to test anything on a system of {min(sizes):,} rows. "
            f"Each system got {labels:,} instead; {StoredRemedy.LARGER_SYSTEMS}."
        )
    notes.append(_flattery_note(labels, sizes, options.size is None))
    pool = (*positives, *negatives)
    return MockPlan(source, criterion, pool, labels, options.seeds, options.size, left_out, tuple(notes))


def _swap_note(real: int, needed: int, made: Sequence[LabelledCheck]) -> str:
    near = sum(row.origin == "same_document" for row in made)
    return (
        f"The set has {count(real, 'negative')} of the {needed:,} needed, so {len(made):,} were made by "
        f"swapping: {near:,} within a document and {len(made) - near:,} with a random one. Nobody read "
        "them, and they are easier to tell than a real system's mistakes."
    )


def _flattery_note(labels: int, sizes: Sequence[int], shared: bool) -> str:
    if not shared:
        return (
            f"Each system draws its own {sizes[0]:,} rows from the checks, with replacement, and "
            f"{labels:,} labels are {labels / sizes[0]:.0%} of it."
        )
    return (
        f"The systems share all their positives, as in the paper, and {labels:,} labels are "
        f"{labels / max(sizes):.0%} to {labels / min(sizes):.0%} of a system. Both raise tau; "
        f"{StoredRemedy.INDEPENDENT_SYSTEMS}."
    )
