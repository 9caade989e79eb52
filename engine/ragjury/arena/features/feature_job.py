"""The job that measures some features on the answers that lack them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from ragjury import jobs
from ragjury.arena.features.catalog import FEATURES
from ragjury.arena.features.parsed_answer import ParsedAnswer
from ragjury.arena.features.stored_features import FeatureCoverage
from ragjury.jobs.judge_switch import takes_over
from ragjury.models.llm.chat import Chat, Usage
from ragjury.records import Watcher
from ragjury.store import Transaction, features


@dataclass(frozen=True)
class Measured:
    """One answer's values by (key, feature), as they are stored. None is a `failure`."""

    values: Mapping[tuple[str, str], float | None]
    failure: str = ""

    @classmethod
    def of(cls, parsed: ParsedAnswer, values: Mapping[str, float | None], failure: str = "") -> "Measured":
        keyed = ((FEATURES[name].key(parsed), name, value) for name, value in values.items())
        return cls({(key, name): value for key, name, value in keyed if isinstance(key, str)}, failure)


class Measurer(ABC):
    """A formula or a model that gives the features in `names`. Its values are stored under its `maker`."""

    names: tuple[str, ...]
    stage: str
    maker: str
    batch_size: int
    chat: Chat | None = None

    @property
    def signature(self) -> str:
        return f"{self.maker}|{','.join(self.names)}"

    @abstractmethod
    def measure(self, batch: Sequence[ParsedAnswer]) -> Iterable[Measured]:
        """The values of each answer, in any order. Raises `ModelError` if the model cannot be used."""

    def cost(self, parsed: ParsedAnswer) -> Usage:
        return Usage()


class FeatureJob(jobs.Job[Measurer, ParsedAnswer, Measured]):
    """The project moves to the measurer's values, and takes the `settings`, once it has given one.

    So a model that cannot be loaded, or that fails on everything, hides nothing that another measured.
    `failure` says why the last value that failed did, if the measurer tells.
    """

    saves_every = 3.0

    def __init__(self, coverage: FeatureCoverage, measurer: Measurer, settings: Mapping[str, str]) -> None:
        self.model, self.stage, self.chat = measurer, measurer.stage, measurer.chat
        self._coverage, self._settings = coverage, settings
        self._lacking = coverage.lacking(measurer.names, measurer.maker)
        self.failure = ""

    def __len__(self) -> int:
        return len(self._lacking)

    def pending(self) -> Iterator[Sequence[ParsedAnswer]]:
        answers = (parsed for _, parsed in self._coverage.parsed(self._lacking))
        while batch := list(islice(answers, self.model.batch_size)):
            yield batch

    def cost(self, batch: Sequence[ParsedAnswer]) -> Usage:
        return sum(map(self.model.cost, batch), Usage())

    @staticmethod
    def work(model: Measurer, batch: Sequence[ParsedAnswer]) -> Iterable[Measured]:
        return model.measure(batch)

    def save(self, transaction: Transaction, outputs: Sequence[Measured]) -> None:
        values = {place: value for output in outputs for place, value in output.values.items()}
        features.save(transaction, self.model.maker, values)
        self.failure = next((output.failure for output in reversed(outputs) if output.failure), self.failure)
        self._adopt(transaction, works=any(value is not None for value in values.values()))

    def run(self, watch: Watcher) -> None:
        """A run with nothing new does not write, so that it wakes no page that watches the project."""
        database = self._coverage.database
        if self._lacking:
            return jobs.run(self, database, watch)
        with database.read() as transaction:
            makers = features.makers(transaction)
            kept = {key: transaction.setting(key) for key in self._settings}
        if kept != self._settings or any(makers.get(name) != self.model.maker for name in self.model.names):
            with database.write() as transaction:
                self._adopt(transaction, works=True)

    def _adopt(self, transaction: Transaction, works: bool) -> None:
        makers = features.makers(transaction)
        names = [n for n in self.model.names if takes_over(works=works, failed=True, at_stake=n in makers)]
        features.adopt(transaction, names, self.model.maker)
        for key, value in self._settings.items() if works else ():
            transaction.set_setting(key, value)
