"""What the arena asks of a judge."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Protocol

from ragjury.models.llm.chat import Chat, Usage
from ragjury.records import Battle, Verdict
from ragjury.records.checks import Orders


class BattleJudge(Protocol):
    """Creating one loads no model. `batch_size` battles are judged between two saves.

    A battle's id knows nothing of references, so a judge that `reads_references` is asked again when an
    answer is imported anew.
    """

    batch_size: int
    reads_references: bool

    @property
    def chat(self) -> Chat | None:
        """The LLM that votes, if one does."""

    @property
    def signature(self) -> str:
        """Everything that can change a verdict. No judge of claims has the same."""

    def judge(self, battles: Sequence[Battle], begun: Mapping[str, Orders]) -> Iterator[Verdict]:
        """Yield a verdict for each battle, in any order. `begun` holds orders that need not be asked again.

        Before it raises, it yields the verdicts that it has, since they may have been paid for.
        """

    def cost(self, battles: Sequence[Battle], begun: Mapping[str, Orders]) -> Usage:
        """What judging takes if no request has to be repeated. Nothing is sent."""
