"""What is particular to one long task. `runner.py` does all that such tasks have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

from ragjury.models.llm.chat import Chat, Usage
from ragjury.store import Transaction

Model = TypeVar("Model")
Item = TypeVar("Item")
Output = TypeVar("Output")


class Job(ABC, Generic[Model, Item, Output]):
    """Creating one finds what is left to do. It loads no model, sends nothing and stores nothing."""

    # What the progress line says.
    stage: str
    # All that `work` needs. One that has a `signature` is loaded once by each Ray worker.
    model: Model
    # The LLM that `work` spends tokens on.
    chat: Chat | None = None
    # The name under which the project keeps the time and tokens spent, if it does.
    account: str | None = None
    # Outputs wait so many seconds for others to be saved with. This is for batches quicker than a write.
    saves_every = 0.0

    @property
    def runs_on_ray(self) -> bool:
        """An endpoint is asked from here, where its key is."""
        return self.chat is None or self.chat.address is None

    @abstractmethod
    def __len__(self) -> int:
        """How many items are pending."""

    @abstractmethod
    def pending(self) -> Iterable[Sequence[Item]]:
        """The items in batches. Each is fetched just before its turn, which keeps memory flat."""

    @staticmethod
    @abstractmethod
    def work(model: Model, batch: Sequence[Item]) -> Iterable[Output | None]:
        """The batch's outputs, made with no store. Those yielded before an exception are saved too.

        Work that may wait long for its next output yields None meanwhile, so that the earlier ones are saved.
        """

    def before_save(self, outputs: Sequence[Output]) -> None:
        """The slow part of saving, which is done while the project's file is still free."""
        return None

    def save(self, transaction: Transaction, outputs: Sequence[Output]) -> None:
        """Store the outputs. A job that is only ever given to `results` needs none."""
        raise NotImplementedError

    def cost(self, batch: Sequence[Item]) -> Usage:
        """The requests and tokens that the batch is likely to take."""
        return Usage()

    @staticmethod
    def can_work_here(model: Model, batch: Sequence[Item]) -> bool:
        """Asked on a Ray worker, which may lack a file. A batch that it declines is done by the caller."""
        return True
