"""The settings that a user leaves open: small models on a CPU, and the paper's on a GPU."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from ragjury.judges.pinned_models import RANKER
from ragjury.models import Checkpoint, find_checkpoint
from ragjury.models.devices import choose_device
from ragjury.records import CRITERIA, Criterion, InputError
from ragjury.training.fine_tune.results import Settings

_NLI = Checkpoint(
    "MoritzLaurer/deberta-v3-xsmall-zeroshot-v1.1-all-33", "262ae02f29173eec1c250f90804dc7edc677dcff"
)
SMALL_BASES: dict[Criterion, Checkpoint] = {
    "context_relevance": RANKER,
    "answer_faithfulness": _NLI,
    "answer_relevance": RANKER,
}
PAPERS_BASE = "microsoft/deberta-v3-large"


@dataclass(frozen=True)
class TrainOptions:
    """What the user has set."""

    base: str | None = None
    epochs: int | None = None
    learning_rate: float | None = None
    batch: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        for name, number in (("number of epochs", self.epochs), ("batch size", self.batch)):
            if number is not None and not (isinstance(number, int) and number >= 1):
                raise InputError(f"The {name} is a whole number of 1 or more, not {number}.")
        rate = self.learning_rate
        if rate is not None and not (math.isfinite(rate) and 0 < rate < 1):
            raise InputError(f"The learning rate lies between 0 and 1, such as 2e-5; {rate} does not.")


def settle(criterion: Criterion, options: TrainOptions) -> tuple[Checkpoint, Settings]:
    gpu = choose_device().startswith("cuda")
    named = (options.base or "").strip() or (PAPERS_BASE if gpu else "")
    base = find_checkpoint(named) if named else SMALL_BASES[criterion]
    return base, Settings(
        base=base.name,
        revision=base.revision,
        epochs=options.epochs or (10 if gpu else 2),
        learning_rate=options.learning_rate or (5e-6 if gpu else 2e-5),
        batch=options.batch or (32 if gpu else 16),
        seed=options.seed,
        evaluations=1 if gpu else 2,
        patience=3,
        upper_half=not gpu,
    )


def read_criteria(names: str | Iterable[str] | None) -> list[Criterion]:
    """The criteria that are named, in their usual order. It is empty if none is."""
    given = [name.strip() for name in (names.split(",") if isinstance(names, str) else names or ())]
    if unknown := [name for name in given if name and name not in CRITERIA]:
        raise InputError(f'"{unknown[0]}" is not a criterion. Choose from {", ".join(CRITERIA)}.')
    return [criterion for criterion in CRITERIA if criterion in given]
