"""A trained surrogate as JSON, in a project or in a file of its own."""

from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, ValidationError, model_validator

from ragjury.arena.surrogate.forest import Saved, Tree
from ragjury.arena.surrogate.results import LeftOut
from ragjury.formats.files import read_text
from ragjury.formats.output_files import Output
from ragjury.records import InputError
from ragjury.records.remedies import Remedy
from ragjury.records.versioned_json import JsonFormat
from ragjury.store import Database

_SETTING = "arena_surrogate"
_FORMAT = JsonFormat(InputError, prefix="ragjury surrogate ")


class ForestFeature(Saved):
    """`maker` names what measured it. `queries` holds hashes of those that it was averaged over."""

    name: str
    maker: str
    importance: float = Field(ge=0, le=1)
    queries: list[str] = Field(min_length=1)


class Trainee(Saved):
    """A training row: a system's mean features and its rating, with what was `predicted` without it."""

    system: str
    means: list[float]
    rating: float
    predicted: float
    queries: int


class LanguageForest(Saved):
    """One language's forest. `margin` is half the width of a 95% interval."""

    language: str
    basis: str
    seed: int
    features: list[ForestFeature] = Field(min_length=1)
    trainees: list[Trainee] = Field(min_length=1)
    margin: float = Field(ge=0, le=1e6)
    left_out: LeftOut
    length_baseline: LeftOut
    in_sample_tau: float
    warnings: list[str]
    trees: list[Tree] = Field(min_length=1)

    @model_validator(mode="after")
    def _one_width(self) -> Self:
        width = len(self.features)
        if any(len(trainee.means) != width for trainee in self.trainees):
            raise ValueError("a system does not have one mean for each feature")
        if any(max(tree.feature) >= width for tree in self.trees):
            raise ValueError("a tree asks for a feature that is not listed")
        return self


class Surrogate(Saved):
    format: Literal["ragjury surrogate 1"]
    models: list[LanguageForest] = Field(min_length=1)
    notes: list[str]

    @classmethod
    def of(cls, models: list[LanguageForest], notes: list[str]) -> "Surrogate":
        return cls(**_FORMAT.stamped({"models": models, "notes": notes}))


def keep(database: Database, surrogate: Surrogate) -> None:
    with database.write() as transaction:
        transaction.set_setting(_SETTING, surrogate.model_dump_json())


def kept(database: Database) -> Surrogate | None:
    with database.read() as transaction:
        text = transaction.setting(_SETTING)
    return _parse(text, str(database.path), "Train it again") if text else None


def output(file: str | PathLike[str], overwrite: bool) -> Output:
    return Output(file, "a surrogate", overwrite)


def read(path: Path) -> Surrogate:
    advice = f"Give a file that {Remedy.EXPORT_SURROGATE} wrote"
    return _parse(read_text(path, []), str(path), advice)


def _parse(text: str, place: str, advice: str) -> Surrogate:
    try:
        return Surrogate.model_validate_json(text)
    except ValidationError as error:
        fault = error.errors()[0]
    with suppress(ValueError):  # Unless the file is newer, the fault says more.
        _FORMAT.parse(text, place)
    where = ".".join(map(str, fault["loc"])) or "the whole"
    cause = fault["msg"].removeprefix("Value error, ")
    raise InputError(f"{place} holds no sound surrogate ({where}: {cause}). {advice}.")
