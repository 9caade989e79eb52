"""Has a chat model reply to MIRAGE-Bench's prompts, and stores the replies as a system's answers."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from ragjury import jobs
from ragjury.formats.answers.mirage_bench_outputs import answer_to, read_prompts
from ragjury.formats.answers.mirage_bench_prompts import Prompt
from ragjury.formats.tables.reader import Table
from ragjury.jobs.usage import RunEstimate, destinations
from ragjury.judges import load_chat
from ragjury.models.llm.chat import Chat, ChatFailure, Message, Reply, Usage, prompt_tokens
from ragjury.records import InputError, digest
from ragjury.records.batches import batches
from ragjury.records.remedies import Remedy
from ragjury.scoring.project_folder import ProjectFolder
from ragjury.store import Database, Transaction, answers

TEMPERATURE = 0.1
MAX_TOKENS = 2048
_USUAL_REPLY_TOKENS = 300
_BATCH_PER_WORKER = 4

# A prompt with its reply, or with why it got none.
_Replied = tuple[Prompt, Reply | str]


@dataclass(frozen=True)
class Generation:
    """Of the chosen `prompts`, so many were answered `before` this run, were `generated` in it, or `failed`.

    `failures` counts the failed ones by cause. A reply that was `cut_off` by the token limit is stored.
    """

    system: str
    prompts: int
    before: int
    generated: int
    cut_off: int
    failed: int
    failures: dict[str, int]


@dataclass(frozen=True)
class _Replier:
    chat: Chat
    max_tokens: int

    @property
    def signature(self) -> str:
        return f"reply|{self.chat.name}|{self.max_tokens}"

    def reply(self, prompt: Prompt) -> _Replied:
        asked = [Message("user", prompt.text)]
        try:
            return prompt, self.chat.complete(asked, self.max_tokens, temperature=TEMPERATURE).require_text()
        except ChatFailure as failure:
            return prompt, str(failure)


class GenerationJob(jobs.Job[_Replier, Prompt, _Replied]):
    stage = "Writing replies"
    chat: Chat

    def __init__(
        self,
        folder: ProjectFolder,
        files: Sequence[Table],
        model: str,
        system: str | None,
        queries: int | None,
        max_tokens: int,
    ) -> None:
        if (queries is not None and queries < 1) or max_tokens < 1:
            raise InputError("The number of queries, and of a reply's tokens, must be at least 1.")
        chat, stored = load_chat(model), []
        if folder.exists():
            with folder.database.read() as transaction:
                stored = answers.headings(transaction)
        self.model, self.chat = _Replier(chat, max_tokens), chat
        self.system = (system or "").strip() or chat.name.rpartition("@")[0] or chat.name
        held = {heading.query_id: heading.query for heading in stored if heading.query}
        self._chosen = _choose(read_prompts(files, held), set(held), queries)
        answered = {heading.query_id for heading in stored if heading.system == self.system}
        self._waiting = [prompt for prompt in self._chosen if prompt.query_id not in answered]
        self._generated = self._cut_off = 0
        self._failures: Counter[str] = Counter()

    def __len__(self) -> int:
        return len(self._waiting)

    def pending(self) -> Iterable[Sequence[Prompt]]:
        return batches(self._waiting, self.chat.workers * _BATCH_PER_WORKER)

    def cost(self, batch: Sequence[Prompt]) -> Usage:
        asked = sum(prompt_tokens([Message("user", prompt.text)]) for prompt in batch)
        return Usage(len(batch), asked, len(batch) * min(self.model.max_tokens, _USUAL_REPLY_TOKENS))

    @staticmethod
    def work(model: _Replier, batch: Sequence[Prompt]) -> Iterator[_Replied]:
        return model.chat.as_completed(model.reply, batch)

    def save(self, transaction: Transaction, outputs: Sequence[_Replied]) -> None:
        ordered = sorted(outputs, key=lambda pair: pair[0].entry.line)
        sound = [(prompt, reply) for prompt, reply in ordered if isinstance(reply, Reply)]
        self._add(transaction, sound)
        self._failures.update(reply for _, reply in ordered if isinstance(reply, str))
        self._generated += len(sound)
        self._cut_off += sum(reply.finish == "length" for _, reply in sound)

    def estimate(self) -> RunEstimate:
        return RunEstimate(len(self), jobs.estimate(self), destinations([self]))

    def claim_name(self, database: Database) -> None:
        """Two models' replies must not pass for one system's."""
        key = f"generated:{self.system}"
        with database.write() as transaction:
            taken = any(heading.system == self.system for heading in answers.headings(transaction))
            if taken and transaction.setting(key) != self.chat.name:
                raise InputError(
                    f'The project already has a system "{self.system}" whose answers {self.chat.name} did '
                    f"not write here. Choose another name {Remedy.WITH_SYSTEM}."
                )
            transaction.set_setting(key, self.chat.name)

    def summary(self) -> Generation:
        return Generation(
            system=self.system,
            prompts=len(self._chosen),
            before=len(self._chosen) - len(self._waiting),
            generated=self._generated,
            cut_off=self._cut_off,
            failed=self._failures.total(),
            failures=dict(self._failures.most_common()),
        )

    def _add(self, transaction: Transaction, replies: list[tuple[Prompt, Reply]]) -> None:
        """An answer takes its rivals' reference. Another process may have stored it meanwhile."""
        new = []
        for prompt, reply in replies:
            others = answers.headings(transaction, prompt.query_id)
            if all(heading.system != self.system for heading in others):
                ids = [heading.id for heading in others if "reference" in heading.ingredients][:1]
                reference = next((a.reference for a in answers.load(transaction, ids).values()), None)
                new.append(replace(answer_to(prompt, self.system, reply.text), reference=reference))
        answers.add(transaction, new)


def _choose(prompts: list[Prompt], held: set[str], limit: int | None) -> list[Prompt]:
    """The first of each language, in the arena's own order: those that rivals have answered come first."""
    taken: Counter[str] = Counter()
    chosen = []
    for prompt in sorted(prompts, key=lambda prompt: (prompt.query_id not in held, digest(prompt.query_id))):
        taken[prompt.language] += 1
        if limit is None or taken[prompt.language] <= limit:
            chosen.append(prompt)
    return chosen
