"""What adapting gives a front end."""

from dataclasses import asdict, dataclass
from typing import Any

from ragjury.records.tabular import Tabular
from ragjury.stats.intervals import Interval


@dataclass(frozen=True)
class Change:
    """A figure for the base judge and for the adapted one, on the same labels left out."""

    before: float
    after: float
    difference: Interval


@dataclass(frozen=True)
class KindLabels:
    """Of one kind's `labels` that adapting can use, so many are `drawn`, a majority's `yes`, or its `no`.

    Left out are labels `set_aside` because enough were drawn at random, checks only `overruled` while
    browsing, and those `unjudged`: the judge failed, has not met them, or could not read all their
    evidence. `problem` says why the kind can have no head, or is empty.
    """

    kind: str
    question: str
    labels: int
    drawn: int
    yes: int
    no: int
    set_aside: int
    overruled: int
    unjudged: int
    problem: str


@dataclass(frozen=True)
class KindResult:
    """One kind's trial. Labels were left out by `unit`: "group", "query" or "claim", of which there are
    `units`. The new head was `kept` or not, for the `reason` given.
    """

    labels: KindLabels
    unit: str
    units: int
    brier: Change
    balanced_accuracy: Change
    kept: bool
    reason: str


@dataclass(frozen=True)
class Adaptation(Tabular):
    """One attempt to adapt the judge `base`. If the project `switched`, it now uses `judge`.

    That `turned` so many of the base judge's verdicts. `pending` checks are made of parts that the base
    judge was never asked, and wait for the next scoring. `created` is in ISO format, UTC.
    """

    base: str
    judge: str
    switched: bool
    kinds: tuple[KindResult, ...]
    turned: int
    pending: int
    confidence: float
    seconds: float
    created: str
    notes: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        """The result as `ragjury train adapt --json` prints it."""
        return asdict(self)


@dataclass(frozen=True)
class AdaptingState:
    """`judge` is in use, and is `adapted` from `base` or else is `base`. `problem` says why `adapt` cannot
    run, or is empty. `last` is the latest attempt, whether or not it switched.
    """

    judge: str
    base: str
    adapted: bool
    kinds: tuple[KindLabels, ...]
    problem: str
    last: Adaptation | None

    def to_dict(self) -> dict[str, Any]:
        """The state as `ragjury train adapt --status --json` prints it."""
        return asdict(self)
