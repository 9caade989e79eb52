"""Chooses the model that writes about passages, and has it write."""

from collections.abc import Iterable, Sequence

from ragjury import jobs
from ragjury.judges import load_chat
from ragjury.models import find_checkpoint
from ragjury.models.llm.chat import Usage
from ragjury.models.seq2seq import Seq2Seq, default_seq2seq
from ragjury.models.spec import ModelSpec
from ragjury.question_writers.chat_writer import ChatWriter
from ragjury.question_writers.drafts import Writer, Written
from ragjury.question_writers.few_shot import OURS, FewShotExample
from ragjury.question_writers.t5_writer import T5Writer
from ragjury.records.batches import batches


def load_writer(spec: str | None, shots: Sequence[FewShotExample], seed: int) -> Writer:
    """Nothing is sent, and no weights are loaded."""
    # The errors of `find_checkpoint` repeat the name, and this one may hold a secret.
    if spec and ((named := ModelSpec.parse(spec)).is_llm or named.may_hold_secret):
        return ChatWriter(load_chat(spec), shots or OURS)
    return T5Writer(Seq2Seq(find_checkpoint(spec or default_seq2seq())), shots, seed)


class WriterJob(jobs.Job[Writer, str, Written]):
    stage = "Writing queries and answers"

    def __init__(self, writer: Writer, passages: Sequence[str]) -> None:
        self.model, self.chat, self._passages = writer, writer.chat, passages

    def __len__(self) -> int:
        return len(self._passages)

    def pending(self) -> Iterable[Sequence[str]]:
        return batches(self._passages, self.model.batch)

    def cost(self, batch: Sequence[str]) -> Usage:
        return self.model.cost(batch)

    @staticmethod
    def work(model: Writer, batch: Sequence[str]) -> Iterable[Written]:
        return model.write(batch)
