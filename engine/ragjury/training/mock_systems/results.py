"""What a test on mock systems found, and the file in which a project keeps the last one."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter

from ragjury.records import InputError, StoreError
from ragjury.records.headline import Headline, decimal
from ragjury.records.tabular import Tabular
from ragjury.records.wording import count
from ragjury.stats.intervals import Interval
from ragjury.training import json_files

Method = Literal["calibrated", "judge", "spread", "shared", "labels"]
Origin = Literal["positive", "negative", "same_document", "random_document"]

METHODS: Mapping[Method, str] = {
    "calibrated": "Judge and labels for each system",
    "judge": "Judge alone",
    "spread": "Judge and labels spread over the nine",
    "shared": "Judge and one shared set of labels",
    "labels": "Labels alone",
}
ORIGINS: Mapping[Origin, str] = {
    "positive": "Labelled yes",
    "negative": "Labelled no",
    "same_document": "Swapped within a document",
    "random_document": "Swapped with a random document",
}

_FILE = Path("training", "mock_systems.json")


@dataclass(frozen=True)
class Ranking:
    """How one method did over the seeds, with so many `labels` in all.

    `tau` is the mean of Kendall's tau against the true order, and `tau_error` its standard error; one
    seed in ten was at `tau_low` or below. `coverage` is the share of intervals that held the true rate.
    The figures are None if the method could not score every system, for want of verdicts.
    """

    method: Method
    title: str
    labels: int
    tau: float | None = None
    tau_error: float | None = None
    tau_low: float | None = None
    coverage: float | None = None
    width: float | None = None


@dataclass(frozen=True)
class MockSystem:
    """`scores` are the first seed's, as one study would see them. `coverage` is over all the seeds."""

    true_rate: float
    rows: int
    scores: Mapping[Method, Interval]
    coverage: Mapping[Method, float]


@dataclass(frozen=True)
class Supply:
    """The checks of one origin. `accuracy` leaves out those that the judge `failed` on."""

    origin: Origin
    title: str
    checks: int
    failed: int
    accuracy: float | None


@dataclass(frozen=True)
class MockTest(Tabular):
    """`labels` is how many each system got. The systems share their positives unless there is a `size`.

    `left_out` counts the set's checks that were not used because they had trained the judge.
    """

    source: str
    criterion: str
    judge: str
    signature: str
    labels: int
    seeds: int
    size: int | None
    confidence: float
    checks: int
    failed: int
    left_out: int
    supplies: tuple[Supply, ...]
    rankings: tuple[Ranking, ...]
    systems: tuple[MockSystem, ...]
    notes: tuple[str, ...]

    main_table = "rankings"

    def to_dict(self) -> dict[str, Any]:
        """The result as `ragjury train mock-systems --json` prints it."""
        plain: dict[str, Any] = TypeAdapter(MockTest).dump_python(self, mode="json")
        return plain

    @property
    def headline(self) -> Headline:
        by_method = {row.method: row for row in self.rankings}
        both, alone = by_method.get("calibrated"), by_method.get("judge")
        if not both or both.tau is None or both.coverage is None:
            return Headline("The judge gave too few verdicts to rank the systems")
        beside = f" With no labels, tau is {decimal(alone.tau)}." if alone and alone.tau is not None else ""
        return Headline(
            f"With {count(self.labels, 'label')} each, the nine systems are ranked with a tau of "
            f"{decimal(both.tau)}",
            f"Their intervals hold the true rate {both.coverage:.0%} of the time.{beside}",
        )


def keep(folder: Path, test: MockTest) -> None:
    json_files.save(folder / _FILE, {"test": test.to_dict()})


def kept(folder: Path) -> MockTest | None:
    path = folder / _FILE
    if not path.is_file():
        return None
    try:
        return TypeAdapter(MockTest).validate_python(json_files.load(path)["test"])
    except OSError as error:
        raise StoreError(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path} is damaged. Run the test on mock systems again to replace it.") from None
