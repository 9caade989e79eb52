"""Puts one question to a model: alone, with snippets, or after rounds of its own queries."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from ragjury.models.llm.chat import Chat, ChatFailure, Message, Reply, TooLong, prompt_tokens
from ragjury.qa import prompts
from ragjury.qa.choices.strict_parser import read_choice
from ragjury.records import digest
from ragjury.records.choices import Attempt, Question
from ragjury.records.snippets import Snippet, gold_position
from ragjury.retrieval.prompt_context import Fit, Result, leading, within_context

_LETTER_TOKENS = 16
_FINDING_TOKENS = 256
# What asking for citations, and the heading over the documents, add to a prompt.
_FRAME_TOKENS = 24
_CITATION = re.compile(r"\[(\d{1,4}(?:\s*,\s*\d{1,4})*)\]")

AttemptWithSnippets = tuple[Attempt, list[Snippet]]
Find = Callable[[list[str]], list[list[Snippet]]]


@dataclass
class Answerer:
    """i-MedRAG takes so many `rounds` of so many `queries`.

    `known` holds replies by their prompts. A prompt that is there is not sent again.
    """

    chat: Chat
    context: int
    max_tokens: int
    rounds: int
    queries: int
    known: dict[str, Attempt] = field(default_factory=dict)

    def answer(
        self, question: Question, snippets: Sequence[Snippet] = (), fit: Fit = leading
    ) -> AttemptWithSnippets:
        room = self.context - prompt_tokens(prompts.choose(question)) - _FRAME_TOKENS
        try:
            attempt, shown = within_context(
                snippets, room, fit, lambda shown: self._choose(question, prompts.choose(question, shown))
            )
        except ChatFailure as failure:
            return Attempt(failure=str(failure)), []
        return _with_snippets(attempt, question, shown, len(snippets))

    def investigate(self, question: Question, find: Find) -> AttemptWithSnippets:
        """i-MedRAG. If the model proposes no query at first, the question itself is the query."""
        steps: list[prompts.Step] = []
        shown: dict[Snippet, int] = {}
        retrieved: set[str] = set()
        try:
            for _ in range(self.rounds):
                asked = {query.casefold() for query, _ in steps}
                proposal = self._with_latest(
                    question,
                    steps,
                    lambda kept: self._reply(prompts.propose(question.text, kept, self.queries)),
                )
                new = [
                    query for query in prompts.read_queries(proposal.text) if query.casefold() not in asked
                ]
                if not (new := new[: self.queries] or ([] if steps else [question.text])):
                    break
                for query, snippets in zip(new, find(new), strict=True):
                    retrieved.update(snippet.id for snippet in snippets)
                    steps.append((query, self._look_up(query, snippets, shown)))
            attempt = self._with_latest(
                question, steps, lambda kept: self._choose(question, prompts.choose(question, steps=kept))
            )
        except ChatFailure as failure:
            return Attempt(failure=str(failure)), []
        return _with_snippets(replace(attempt, steps=tuple(steps)), question, list(shown), len(retrieved))

    def _choose(self, question: Question, messages: list[Message]) -> Attempt:
        prompt = digest(self.chat.name, self.max_tokens, [message.text for message in messages])
        if known := self.known.get(prompt):
            return Attempt(known.reply, known.choice, second=known.second, prompt=prompt)
        reply = self._reply(messages)
        choice, second = read_choice(reply.text, question.options, reply.finish == "length"), None
        # A refusal is the model's answer. A reply that rambled, or was cut off, has not given one yet.
        if choice.fault and (choice.fault != "refused" or reply.finish == "length"):
            try:
                again = [*messages, Message("assistant", reply.text), prompts.WHICH]
                second = self.chat.complete(again, _LETTER_TOKENS, choices=list(question.options)).text
                choice = read_choice(second, question.options) if second else choice
            except ChatFailure:
                second = None
        self.known[prompt] = Attempt(reply.text, choice, second=second, prompt=prompt)
        return self.known[prompt]

    def _look_up(self, query: str, snippets: list[Snippet], shown: dict[Snippet, int]) -> str:
        """The answer cites by the numbers in `shown`, which holds the snippets of all the queries."""
        room = self.context - prompt_tokens(prompts.look_up(query, ())) - _FRAME_TOKENS
        reply, own = within_context(
            snippets, room, leading, lambda own: self._reply(prompts.look_up(query, own), _FINDING_TOKENS)
        )
        numbers = {at: shown.setdefault(snippet, len(shown) + 1) for at, snippet in enumerate(own, 1)}

        def renumber(citation: re.Match[str]) -> str:
            return "".join(f"[{numbers[at]}]" for at in map(int, citation[1].split(",")) if at in numbers)

        return _CITATION.sub(renumber, reply.text)

    def _with_latest(
        self, question: Question, steps: list[prompts.Step], ask: Callable[[list[prompts.Step]], Result]
    ) -> Result:
        """The earliest findings give way if the context is too small for all."""
        while len(steps) > 1 and prompt_tokens(prompts.choose(question, steps=steps)) > self.context:
            steps = steps[1:]
        while len(steps) > 1:
            with suppress(TooLong):
                return ask(steps)
            steps = steps[1:]
        return ask(steps)

    def _reply(self, messages: list[Message], most: int | None = None) -> Reply:
        reply = self.chat.complete(messages, min(self.max_tokens, most or self.max_tokens))
        return reply.require_text()


def _with_snippets(
    attempt: Attempt, question: Question, shown: list[Snippet], retrieved: int
) -> AttemptWithSnippets:
    gold = gold_position(shown, question.gold)
    keys = tuple(snippet.key for snippet in shown)
    return replace(attempt, snippets=keys, retrieved=retrieved, gold_position=gold), shown
