"""The job that puts a grid's questions to one model, and stores each reply that was paid for."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from ragjury import jobs
from ragjury.models.llm.chat import Usage, prompt_tokens
from ragjury.qa import prompts
from ragjury.qa.question_answerer import Answerer, AttemptWithSnippets, Find
from ragjury.qa.question_snippets import QuestionSnippets
from ragjury.records import digest
from ragjury.records.batches import batches
from ragjury.records.choices import Attempt, Question, Setup
from ragjury.records.snippets import Snippet
from ragjury.retrieval.prompt_context import evenly, leading
from ragjury.store import Database, Transaction, qa_replies

_USUAL_SNIPPET_TOKENS, _USUAL_REPLY_TOKENS, _USUAL_FINDING_TOKENS = 250, 300, 120
_REPLIES_PER_WORKER = 4

NewReplies = list[tuple[Setup, Question, AttemptWithSnippets]]


@dataclass(frozen=True)
class OpenQuestion:
    """A question, and the runs that lack a reply to it.

    Just before its turn it gets each run's `snippets`, or for i-MedRAG the means to `find` them, and the
    `known` replies of other runs, by their prompts.
    """

    question: Question
    setups: list[Setup]
    snippets: Mapping[Setup, list[Snippet]] = field(default_factory=dict)
    find: Mapping[Setup, Find] = field(default_factory=dict)
    known: dict[str, Attempt] = field(default_factory=dict)


class GridJob(jobs.Job[Answerer, OpenQuestion, NewReplies]):
    """A question goes through all its runs at once, so every run grows alike and they share replies.

    Runs that begin `anew` take no reply from another. An estimate has no `corpora`, since it indexes
    nothing, and takes any gold snippet to be movable.
    """

    def __init__(
        self,
        database: Database | None,
        answerer: Answerer,
        setups: Sequence[Setup],
        questions: Sequence[Question],
        corpora: Mapping[str, QuestionSnippets],
        anew: bool,
    ) -> None:
        self.model, self.chat, self.stage = answerer, answerer.chat, f"Asking {setups[0].model}"
        self._setups, self._corpora, self._replies_from = setups, corpora, None if anew else database
        self.before = self.made = 0
        self.failures: Counter[str] = Counter()
        self.open: list[OpenQuestion] = []
        marks = {}
        if database:
            with database.read() as transaction:
                marks = qa_replies.marks(transaction)
        # A file may be sorted by its answers, and a run that is half done should be a fair sample.
        for question in sorted(questions, key=lambda question: digest(question.key)):
            left = [s for s in setups if not ((m := marks.get(s.name, {}).get(question.key)) and m.choice)]
            self.before += len(setups) - len(left)
            if left := [setup for setup in left if self._can_ask(setup, question)]:
                self.open.append(OpenQuestion(question, left))

    @property
    def runs_on_ray(self) -> bool:
        """i-MedRAG searches between its prompts, and the indexes are on this machine."""
        return super().runs_on_ray and all(setup.method != "imedrag" for setup in self._setups)

    @property
    def prompts(self) -> int:
        return sum(len(item.setups) for item in self.open)

    def __len__(self) -> int:
        return len(self.open)

    def pending(self) -> Iterator[Sequence[OpenQuestion]]:
        chat = self.model.chat
        for batch in batches(self.open, chat.workers * max(1, _REPLIES_PER_WORKER // len(self._setups))):
            known = {}
            if self._replies_from:
                with self._replies_from.read() as transaction:
                    known = qa_replies.by_prompt(transaction, [item.question.key for item in batch])
            yield chat.each(partial(self._retrieved, known), batch)

    def cost(self, batch: Sequence[OpenQuestion]) -> Usage:
        model, total = self.model, Usage()
        reply = min(model.max_tokens, _USUAL_REPLY_TOKENS)
        asked, found = model.rounds * model.queries, min(model.max_tokens, _USUAL_FINDING_TOKENS)
        for item in batch:
            alone = prompt_tokens(prompts.choose(item.question))
            for setup in item.setups:
                shown = min(model.context, alone + setup.k * _USUAL_SNIPPET_TOKENS)
                if setup.method == "imedrag":
                    history, steps = (model.rounds + 1) * (alone + asked * found // 2), asked + model.rounds
                    total += Usage(steps + 1, asked * shown + history, steps * found + reply)
                else:
                    total += Usage(1, shown, reply)
        return total

    @staticmethod
    def work(model: Answerer, batch: Sequence[OpenQuestion]) -> Iterator[NewReplies]:
        """A question that is stopped halfway keeps the replies that it has."""
        replies: NewReplies = []

        def ask(item: OpenQuestion) -> None:
            answerer = replace(model, known=item.known)
            for setup in item.setups:
                if setup.method == "imedrag":
                    outcome = answerer.investigate(item.question, item.find[setup])
                else:
                    # Were the last snippets dropped, the experiment would drop the gold one with them.
                    fit = evenly if setup.method == "moved" else leading
                    outcome = answerer.answer(item.question, item.snippets.get(setup, ()), fit)
                replies.append((setup, item.question, outcome))

        try:
            model.chat.each(ask, batch)
        finally:
            if replies:
                yield list(replies)

    def save(self, transaction: Transaction, outputs: Sequence[NewReplies]) -> None:
        replies = [reply for output in outputs for reply in output]
        for run in dict.fromkeys(setup for setup, _, _ in replies):
            own = {question.key: outcome for setup, question, outcome in replies if setup == run}
            shown = [snippet for _, snippets in own.values() for snippet in snippets]
            qa_replies.save(transaction, run.name, {key: attempt for key, (attempt, _) in own.items()}, shown)
        failures = [attempt.failure for _, _, (attempt, _) in replies if attempt.failure is not None]
        self.made += len(replies) - len(failures)
        self.failures.update(failures)

    def _can_ask(self, setup: Setup, question: Question) -> bool:
        if setup.method != "moved":
            return True
        return self._corpora[setup.corpus].can_move(setup, question) if self._corpora else bool(question.gold)

    def _retrieved(self, known: dict[str, Attempt], item: OpenQuestion) -> OpenQuestion:
        corpora = {
            setup: self._corpora[setup.corpus]
            for setup in item.setups
            if self._corpora and setup.method != "cot"
        }
        return replace(
            item,
            snippets={
                s: own.snippets(s, item.question) for s, own in corpora.items() if s.method != "imedrag"
            },
            find={s: partial(own.find, s) for s, own in corpora.items() if s.method == "imedrag"},
            known=known,
        )
