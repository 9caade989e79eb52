"""What a chat model is asked and what it replies, whether it runs here or behind an endpoint."""

import math
import os
import re
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, TypeVar

from ragjury.models.cancellation import in_threads, interruptible, stop_if_cancelled
from ragjury.models.llm.addresses import Endpoint
from ragjury.records import ModelError, RagjuryError
from ragjury.records.remedies import StoredRemedy

Item = TypeVar("Item")
Result = TypeVar("Result")
Finish = Literal["stop", "length", "filtered"]

CONTEXT_VARIABLE = "RAGJURY_LLM_CONTEXT"
# A rough figure: models count from under a hundred to a few thousand.
IMAGE_TOKENS = 500

UNLIMITED = 10**9

# The room for thinking that a model gets, each time that it has used up the one before.
_THINKING_TOKENS = (0, 4096, 16384)
_THINK = re.compile(r"<(/?)(?:think|thinking)>", re.IGNORECASE)


class ChatFailure(RagjuryError, RuntimeError):
    """One request got no reply. Others may; when none can, `ModelError` is raised instead."""


class TooLong(ChatFailure):
    """The model cannot take this much text, or this many images, at once."""


class NoImages(ChatFailure):
    """The model takes text only."""


@dataclass(frozen=True, slots=True)
class Usage:
    """Requests sent, with their retries, and tokens as the server counted them."""

    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.requests + other.requests,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
        )

    def __sub__(self, other: "Usage") -> "Usage":
        return self + Usage(-other.requests, -other.input_tokens, -other.output_tokens)


@dataclass(frozen=True, slots=True)
class Message:
    """`images` are JPEG or PNG, as files or as bytes. The model sees them before the text."""

    role: Literal["system", "user", "assistant"]
    text: str
    images: tuple[Path | bytes, ...] = ()


@dataclass(frozen=True, slots=True)
class ChatToken:
    """A piece of a reply. `top` holds (text, log-probability) for the likeliest tokens at its place."""

    text: str
    logprob: float
    top: tuple[tuple[str, float], ...] = ()


@dataclass(frozen=True, slots=True)
class Reply:
    """`raw` is all that the model wrote. `tokens` is empty unless it gave log-probabilities."""

    raw: str
    finish: Finish = "stop"
    usage: Usage = Usage()
    tokens: tuple[ChatToken, ...] = ()
    thought: bool = False

    @property
    def text(self) -> str:
        """The reply without its thinking.

        A block that is never closed runs to the end; one that is never opened began in the chat template.
        """
        kept, start, inside = "", 0, False
        for tag in _THINK.finditer(self.raw):
            if not inside:
                kept = "" if tag[1] else kept + self.raw[start : tag.start()]
            start, inside = tag.end(), not tag[1]
        return (kept if inside else kept + self.raw[start:]).strip()

    def require_text(self) -> "Reply":
        """Raise `ChatFailure` for a reply that was withheld or is empty."""
        if self.finish == "filtered":
            raise ChatFailure("The service's content filter held the reply back.")
        if not self.text:
            ran_out = f" Its tokens {StoredRemedy.MORE_TOKENS}." if self.finish == "length" else ""
            raise ChatFailure(f"The reply was empty.{ran_out}")
        return self


@dataclass(frozen=True, slots=True)
class ChatRequest:
    messages: tuple[Message, ...]
    max_tokens: int
    top_logprobs: int
    temperature: float
    choices: tuple[str, ...]
    listen: Callable[[str], None] | None = None

    @property
    def images(self) -> int:
        return sum(len(message.images) for message in self.messages)


class Chat(ABC):
    """A chat model that threads may share. Creating one loads nothing and sends nothing.

    `name` tells it from every other, and holds no secret. `address` is where its prompts go, or None if
    it runs in this process. `context` sizes what a prompt can do without: examples, and how many checks
    share it. Evidence goes whole until the model raises `TooLong`, unless the user has set a `limit`.
    """

    endpoint: Endpoint | None = None
    # Its spec, if a judge's file has named it rather than the user.
    spec_in_file: str | None = None

    def __init__(self, name: str, address: str | None, context: int, workers: int) -> None:
        self.name = name
        self.address = address
        self.context = int(setting(CONTEXT_VARIABLE, context, least=512))
        self.limit = int(setting(CONTEXT_VARIABLE, UNLIMITED, least=512))
        self.workers = workers
        self.usage = Usage()
        self._thinking = 0
        self._opens_unseen = False
        self._counting = threading.Lock()

    def complete(
        self,
        messages: Sequence[Message],
        max_tokens: int = 512,
        *,
        top_logprobs: int = 0,
        temperature: float = 0.0,
        choices: Sequence[str] = (),
        listen: Callable[[str], None] | None = None,
    ) -> Reply:
        """Return the model's next message, or raise `ChatFailure` or `ModelError`.

        A model that turns out to think first gets room for that beyond `max_tokens`. A local model
        replies with one of `choices`, if there are any; an endpoint cannot be made to. `listen` is told
        the text so far as it grows, and may raise to stop it.
        """
        request = ChatRequest(tuple(messages), max_tokens, top_logprobs, temperature, tuple(choices), listen)
        spent = Usage()
        for room in [room for room in _THINKING_TOKENS if room >= self._thinking]:
            reply = self._ask(replace(request, max_tokens=max_tokens + room))
            spent += reply.usage
            tag = _THINK.search(reply.raw)
            # Where the chat template opens the block, a reply that is cut off before any tag is all thinking.
            if self._opens_unseen and reply.finish == "length" and not tag:
                reply = replace(reply, raw=f"<think>{reply.raw}")
            elif not reply.thought and not tag:
                break
            self._opens_unseen |= bool(tag and tag[1])
            self._thinking = max(self._thinking, _THINKING_TOKENS[1])
            if reply.finish != "length":
                self._thinking = max(self._thinking, room)
                break
            if room and reply.text:
                break
        return replace(reply, usage=spent)

    def each(self, work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        """Do `work`, which calls `complete`, on as many items at once as the model can take.

        After an exception no more items are begun, and the first one is raised.
        """
        if self.workers == 1 or len(items) < 2:
            return [work(item) for item in items]
        found = dict(in_threads(lambda place: (place, work(items[place])), range(len(items)), self.workers))
        return [found[place] for place in range(len(items))]

    def as_completed(self, work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
        """Like `each`, but yield each result as it comes, also those that come before an exception."""
        return map(work, items) if self.workers == 1 else in_threads(work, items, self.workers)

    def _ask(self, request: ChatRequest) -> Reply:
        """No request begins in a cancelled run, and an endpoint that hangs does not hold it up."""
        stop_if_cancelled()
        return interruptible(lambda: self._complete(request)) if self.address else self._complete(request)

    @abstractmethod
    def _complete(self, request: ChatRequest) -> Reply: ...

    def count(self, usage: Usage) -> None:
        with self._counting:
            self.usage += usage


def count_tokens(text: str) -> int:
    """Guess a text's tokens without a tokenizer. Scripts that take more bytes take more tokens."""
    size = len(text.encode(errors="replace"))
    return math.ceil((size + (size - len(text)) / 4) / 3.6)


def prompt_tokens(messages: Sequence[Message]) -> int:
    return sum(4 + count_tokens(message.text) + IMAGE_TOKENS * len(message.images) for message in messages)


def without_system(messages: Sequence[Message]) -> list[Message]:
    """Put the system's text before the first other message, for a model that knows no such role."""
    system = [message.text for message in messages if message.role == "system"]
    first, *rest = [message for message in messages if message.role != "system"] or [Message("user", "")]
    return [replace(first, text="\n\n".join([*system, first.text])), *rest]


def image_bytes(image: Path | bytes) -> bytes:
    return image if isinstance(image, bytes) else image.read_bytes()


def setting(variable: str, default: float, least: float) -> float:
    given = os.environ.get(variable, "").strip()
    try:
        value = float(given or max(default, least))
    except ValueError:
        value = math.nan
    if not least <= value < math.inf:
        raise ModelError(f"{variable} must be a number, {least:g} or more.")
    return value
