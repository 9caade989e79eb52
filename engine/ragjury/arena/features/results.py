"""What measuring returns."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from importlib.metadata import version
from statistics import fmean
from typing import Any, Literal

from ragjury.records.tabular import Tabular

Gap = Literal["failed", "not_applicable", "unmeasured"]


@dataclass(frozen=True, slots=True)
class FeatureRow:
    """One answer. `values` has every feature of its table, and `gaps` says why any of them is None."""

    system: str
    query_id: str
    language: str
    values: Mapping[str, float | None]
    gaps: Mapping[str, Gap]


@dataclass(frozen=True, slots=True)
class FeatureCount:
    """How many answers have a feature, and why the others do not. `needs` would make it apply."""

    measured: int
    failed: int
    not_applicable: int
    unmeasured: int
    needs: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class SystemFeatures:
    """Each of a system's `means` is over so many `counted` of its `answers`, and None over none."""

    system: str
    answers: int
    means: Mapping[str, float | None]
    counted: Mapping[str, int]


@dataclass(frozen=True)
class FeatureTable(Tabular):
    """`makers` names the model or the method behind each feature that was ever measured.

    `problems` says what a run could not do, and `notes` what else the user should know.
    """

    rows: tuple[FeatureRow, ...]
    counts: Mapping[str, FeatureCount]
    makers: Mapping[str, str]
    problems: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        """The features that some answer has."""
        return tuple(name for name, count in self.counts.items() if count.measured)

    @property
    def languages(self) -> tuple[str, ...]:
        return tuple(sorted({row.language for row in self.rows}))

    @property
    def signature(self) -> str:
        makers = dict.fromkeys(self.makers[name] for name in self.names)
        return "|".join([f"ragjury:{version('ragjury')}", *makers])

    def systems(self, language: str | None = None) -> tuple[SystemFeatures, ...]:
        """Each system's means, in one language or over all."""
        by_system: dict[str, list[FeatureRow]] = defaultdict(list)
        for row in self.rows:
            if language in (None, row.language):
                by_system[row.system].append(row)
        return tuple(self._summed(system, by_system[system]) for system in sorted(by_system))

    def to_dict(self) -> dict[str, Any]:
        """What `ragjury arena features --json` prints."""
        return {
            "features": [
                {"feature": name, **asdict(count), "maker": self.makers.get(name)}
                for name, count in self.counts.items()
            ],
            "systems": [asdict(system) for system in self.systems()],
            "languages": [
                {"language": language, **asdict(system)}
                for language in self.languages
                for system in self.systems(language)
            ],
            "answers": [
                {"system": r.system, "query_id": r.query_id, "language": r.language}
                | {"values": r.values, "gaps": r.gaps}
                for r in self.rows
            ],
            "problems": list(self.problems),
            "notes": list(self.notes),
            "signature": self.signature,
        }

    def _summed(self, system: str, rows: list[FeatureRow]) -> SystemFeatures:
        known = {name: [v for row in rows if (v := row.values[name]) is not None] for name in self.counts}
        means = {name: fmean(values) if values else None for name, values in known.items()}
        return SystemFeatures(system, len(rows), means, {name: len(values) for name, values in known.items()})
