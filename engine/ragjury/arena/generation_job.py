"""Has a chat model reply to MIRAGE-Bench's prompts, and stores the replies as a system's answers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ragjury.formats.answers.mirage_bench_outputs import answer_to, read_prompts
from ragjury.formats.answers.mirage_bench_prompts import Prompt
from ragjury.formats.tables.reader import Table
from ragjury.models.llm.chat import Chat, ChatFailure, Message, Reply, Usage, prompt_tokens
from ragjury.records import InputError, Progress, Watcher, digest
from ragjury.store import Database, Transaction, answers
from ragjury.store.answers import Heading

TEMPERATURE = 0.1
MAX_TOKENS = 2048
_USUAL_REPLY_TOKENS = 300
_ROUNDS_PER_WRITE = 4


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


class Writer:
    """Creating one reads the files and the project, and sends nothing."""

    def __init__(
        self,
        files: Sequence[Table],
        stored: list[Heading],
        chat: Chat,
        system: str,
        queries: int | None,
        max_tokens: int,
    ) -> None:
        self.chat, self.system, self._max_tokens = chat, system, max_tokens
        held = {heading.query_id: heading.query for heading in stored if heading.query}
        self._chosen = _choose(read_prompts(files, held), set(held), queries)
        answered = {heading.query_id for heading in stored if heading.system == system}
        self.waiting = [prompt for prompt in self._chosen if prompt.query_id not in answered]
        self._generated = self._cut_off = 0
        self._failures: Counter[str] = Counter()

    def estimate(self) -> Usage:
        asked = sum(prompt_tokens([Message("user", prompt.text)]) for prompt in self.waiting)
        return Usage(len(self.waiting), asked, len(self.waiting) * min(self._max_tokens, _USUAL_REPLY_TOKENS))

    def claim_name(self, database: Database) -> None:
        """Two models' replies must not pass for one system's."""
        key = f"generated:{self.system}"
        with database.write() as transaction:
            taken = any(heading.system == self.system for heading in answers.headings(transaction))
            if taken and transaction.setting(key) != self.chat.name:
                raise InputError(
                    f'The project already has a system "{self.system}" whose answers {self.chat.name} did '
                    "not write here. Choose another name with --system NAME."
                )
            transaction.set_setting(key, self.chat.name)

    def run(self, database: Database, watch: Watcher) -> None:
        """Replies that were paid for are stored even if the run is stopped, or the server is lost."""
        replies: list[tuple[Prompt, Reply | ChatFailure]] = []

        def ask(prompt: Prompt) -> None:
            try:
                asked = [Message("user", prompt.text)]
                reply = self.chat.complete(asked, self._max_tokens, temperature=TEMPERATURE).require_text()
                replies.append((prompt, reply))
            except ChatFailure as failure:
                replies.append((prompt, failure))

        size = self.chat.workers * _ROUNDS_PER_WRITE
        for start in range(0, len(self.waiting), size):
            watch(Progress("Writing replies", start, len(self.waiting)))
            try:
                self.chat.each(ask, self.waiting[start : start + size])
            finally:
                self._store(database, list(replies))
                replies.clear()
        if self.waiting:
            watch(Progress("Writing replies", len(self.waiting), len(self.waiting)))

    def summary(self) -> Generation:
        return Generation(
            system=self.system,
            prompts=len(self._chosen),
            before=len(self._chosen) - len(self.waiting),
            generated=self._generated,
            cut_off=self._cut_off,
            failed=self._failures.total(),
            failures=dict(self._failures.most_common()),
        )

    def _store(self, database: Database, replies: list[tuple[Prompt, Reply | ChatFailure]]) -> None:
        sound = []
        for prompt, reply in sorted(replies, key=lambda pair: pair[0].entry.line):
            if isinstance(reply, ChatFailure):
                self._failures[str(reply)] += 1
            else:
                sound.append((prompt, reply))
        if sound:
            with database.write() as transaction:
                self._add(transaction, sound)
            self._generated += len(sound)
            self._cut_off += sum(reply.finish == "length" for _, reply in sound)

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
