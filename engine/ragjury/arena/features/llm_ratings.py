"""The two features that an LLM rates from 1 to 5."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from ragjury.arena.features.feature_job import Measured, Measurer
from ragjury.arena.features.parsed_answer import ParsedAnswer
from ragjury.models.llm.chat import (
    Chat,
    ChatFailure,
    Message,
    Reply,
    TooLong,
    Usage,
    count_tokens,
    prompt_tokens,
)
from ragjury.models.llm.prompt_quoting import AGAIN, DATA_RULE, describe_unread, make_ids, quote, read_entries

# Raise the number whenever a change here can alter a value.
_METHOD = "rating-1"
_RATING = re.compile(r"\s*([1-5])(?:\.0)?\s*(?:(?:/|out of)\s*5\s*)?")
# Tokens: what a rating usually takes, and what each try is allowed.
_USUAL_TOKENS, _LIMITS = 50, (200, 400, 1024)
_RESERVED_TOKENS = 500
_FORMAT = (
    "The texts may be in any language. Reply with one line of JSON, copying the id from the user's message: "
    '{"id": "...", "reason": "one short sentence in English", "rating": a whole number from 1 to 5}'
)


@dataclass(frozen=True)
class Rubric:
    """`shown` gives the data for a prompt of so many tokens. A `reply` with no words is rated 1 unasked."""

    name: str
    stage: str
    task: str
    shown: Callable[[ParsedAnswer, int], dict[str, object]]
    reply: Callable[[ParsedAnswer], str]


def _asked(parsed: ParsedAnswer) -> dict[str, object]:
    turns = [f"{role}: {text[:500]}" for role, text in parsed.answer.history[-4:]]
    return ({"earlier turns": turns} if turns else {}) | {"question": parsed.answer.query}


def _beside_reference(parsed: ParsedAnswer, _room: int) -> dict[str, object]:
    return _asked(parsed) | {"reference": parsed.expected, "answer": parsed.final}


def _beside_passages(parsed: ParsedAnswer, room: int) -> dict[str, object]:
    """The reply is shown whole. The passages share the room that is left, the cited ones first."""
    asked, reply = _asked(parsed), parsed.written
    room -= count_tokens(quote([asked, reply]))
    ids = [id for id in dict.fromkeys((*parsed.cited, *parsed.passages)) if id in parsed.passages]
    ids = ids[: max(0, room) // 60]
    passages = {}
    for left, id in zip(
        range(len(ids), 0, -1), sorted(ids, key=lambda id: len(parsed.passages[id])), strict=True
    ):
        text = parsed.passages[id]
        size = count_tokens(quote({id: text}))
        passages[id] = (
            text if size <= room // left else f"{text[: len(text) * max(0, room // left - 20) // size]} […]"
        )
        room -= count_tokens(quote({id: passages[id]}))
    shown = {id: passages[id] for id in parsed.passages if id in passages}
    return asked | ({"passages": shown} if shown else {}) | {"reply": reply}


RUBRICS = (
    Rubric(
        "answer_overlap_score",
        "LlmRating answers against references",
        "You compare an answer to a question with a reference answer, which is right. Go by meaning: "
        "wording and length count for nothing.\n"
        "1: it is off the topic, or made up.\n"
        "2: it says honestly that it cannot answer.\n"
        "3: it addresses the question, but with a notable error.\n"
        "4: it is right in the main, and leaves out or blurs something that the reference has.\n"
        "5: it is accurate, and has everything that the reference has.",
        _beside_reference,
        lambda parsed: parsed.final,
    ),
    Rubric(
        "fluency_score",
        "LlmRating fluency",
        "You rate how well a reply to a question reads as a whole: whether its sentences are well formed, "
        "follow from one another and build an answer. Do not rate whether it is true, or how long it is. "
        "Any passages are what its writer was given, and brackets cite them.\n"
        "1: garbled, or a heap of unrelated statements.\n"
        "2: hard to follow: it repeats or contradicts itself, or often breaks off.\n"
        "3: understandable, with clear lapses in grammar or order.\n"
        "4: clear and orderly, with a small lapse.\n"
        "5: natural throughout, and each sentence leads to the next.",
        _beside_passages,
        lambda parsed: parsed.said,
    ),
)


class LlmRating(Measurer):
    chat: Chat

    def __init__(self, rubric: Rubric, chat: Chat) -> None:
        self.names, self.stage, self.maker = (rubric.name,), rubric.stage, f"{chat.name}+{_METHOD}"
        self.chat, self.batch_size, self._rubric = chat, 2 * chat.workers, rubric

    def measure(self, batch: Sequence[ParsedAnswer]) -> Iterator[Measured]:
        return self.chat.as_completed(self._measure, batch)

    def cost(self, parsed: ParsedAnswer) -> Usage:
        if not self._has_words(parsed):
            return Usage()
        return Usage(1, prompt_tokens(self._prompt(parsed, False, self.chat.limit)[0]), _USUAL_TOKENS)

    def _measure(self, parsed: ParsedAnswer) -> Measured:
        try:
            return Measured.of(parsed, {self._rubric.name: self._rate(parsed)})
        except ChatFailure as failure:
            return Measured.of(parsed, {self._rubric.name: None}, str(failure))

    def _rate(self, parsed: ParsedAnswer) -> float:
        if not self._has_words(parsed):
            return 1.0
        for limit in _LIMITS:
            reply, id = self._ask(parsed, limit)
            entry = read_entries(reply.text, [id]).get(id)
            if entry and (rating := _RATING.fullmatch(str(entry.fields.get("rating")))):
                return float(rating[1])
        raise ChatFailure(describe_unread(reply))

    def _ask(self, parsed: ParsedAnswer, limit: int) -> tuple[Reply, str]:
        """Passages give way only when the model refuses the prompt."""
        again = limit != _LIMITS[0]
        messages, id = self._prompt(parsed, again, self.chat.limit)
        while True:
            # A local model that cannot keep to the format is in the end made to choose.
            choices = [quote({"id": id, "rating": n}) for n in range(1, 6)] if limit == _LIMITS[-1] else []
            try:
                return self.chat.complete(messages, limit, choices=choices), id
            except TooLong:
                size = prompt_tokens(messages)
                messages, id = self._prompt(parsed, again, size * 3 // 4)
                if prompt_tokens(messages) >= size:
                    raise

    def _has_words(self, parsed: ParsedAnswer) -> bool:
        return any(map(str.isalnum, self._rubric.reply(parsed)))

    def _prompt(self, parsed: ParsedAnswer, again: bool, tokens: int) -> tuple[list[Message], str]:
        shown = self._rubric.shown(parsed, tokens - _RESERVED_TOKENS)
        [id] = make_ids(1, self._rubric.name, shown)
        lines = [f"{name}: {quote(value)}" for name, value in (shown | {"id": id}).items()]
        system = "\n\n".join([self._rubric.task, DATA_RULE, _FORMAT])
        return [Message("system", system), Message("user", "\n".join(lines + [AGAIN] * again))], id
