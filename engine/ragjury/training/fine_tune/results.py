"""What training is told, and what it tells."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from ragjury.records import Criterion
from ragjury.records.headline import Headline, decimal
from ragjury.records.tabular import Tabular
from ragjury.records.wording import count


@dataclass(frozen=True)
class Settings:
    """How one criterion is trained. `base` is a model's name, or the name of its folder.

    The held-out loss is measured `evaluations` times an epoch, and training stops once `patience` of
    them in a row are no lower than the best. With `upper_half`, the lower layers stay as they are.
    """

    base: str
    revision: str
    epochs: int
    learning_rate: float
    batch: int
    seed: int
    evaluations: int
    patience: int
    upper_half: bool


@dataclass(frozen=True)
class Figures:
    """A judge on the held-out examples. Yes and no count alike in the loss."""

    loss: float
    balanced_accuracy: float
    auc: float


@dataclass(frozen=True)
class LossPoint:
    """One point of a loss plot: `step` of at most `steps`, after `seconds` of training.

    Step 0 is the starting weights, and has no training `loss`. Only some steps have `held_out`.
    """

    criterion: str
    step: int
    steps: int
    epoch: float
    loss: float | None
    held_out: Figures | None
    learning_rate: float
    seconds: float


@dataclass(frozen=True)
class Sizes:
    """The examples on each side of the split, as (yes, no), and how many are on neither."""

    training: tuple[int, int]
    held_out: tuple[int, int]
    left_out: int


@dataclass(frozen=True)
class TrainedCriterion:
    """One trained judge. Its weights are those after `best_step`, which is 0 if training did not help.

    `held_out_by` names the user's held-out file, and is empty if documents were held out.
    """

    criterion: Criterion
    folder: Path
    settings: Settings
    facts: Mapping[str, str]
    held_out_by: str
    sizes: Sizes
    best_step: int
    before: Figures
    after: Figures
    losses: tuple[LossPoint, ...]


@dataclass(frozen=True)
class UnfinishedRun:
    """A run that is `running` now, in any process, or that was stopped and can be resumed."""

    running: bool
    settings: Mapping[Criterion, Settings]
    done: tuple[Criterion, ...]
    losses: tuple[LossPoint, ...]


@dataclass(frozen=True)
class TrainedJudges(Tabular):
    """The project's trained judges. `folder` is the value of `--judge` that uses them all."""

    folder: Path
    judges: tuple[TrainedCriterion, ...]
    unfinished: UnfinishedRun | None
    notes: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """The result as `ragjury train judges --json` prints it."""
        judges = [asdict(judge) | {"folder": str(judge.folder)} for judge in self.judges]
        return asdict(self) | {"folder": str(self.folder), "judges": judges}

    @property
    def headline(self) -> Headline:
        if not self.judges:
            return Headline("No judge has been trained in this project")
        before = decimal(fmean(judge.before.balanced_accuracy for judge in self.judges))
        after = decimal(fmean(judge.after.balanced_accuracy for judge in self.judges))
        return Headline(
            f"{count(len(self.judges), 'judge is', 'judges are')} trained",
            f"On held-out examples, {'their mean' if len(self.judges) > 1 else 'its'} balanced accuracy "
            f"{'stayed at' if before == after else f'went from {before} to'} {after}. Real answers are "
            "harder, so check on people's labels.",
        )
