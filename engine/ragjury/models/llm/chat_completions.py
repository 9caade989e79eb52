"""The bodies of the chat completions protocol, and what the servers that speak it mean by their errors."""

import base64
import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, Literal

from ragjury.models.llm.addresses import hide_keys
from ragjury.models.llm.chat import (
    ChatRequest,
    ChatToken,
    Finish,
    Message,
    Reply,
    Usage,
    count_tokens,
    image_bytes,
    prompt_tokens,
    without_system,
)
from ragjury.models.loading import encodable

# What a request can do without, and how a server names it when it objects.
FEATURES = {
    "stream_options": re.compile(r"stream_options|include_usage", re.I),
    "stream": re.compile(r"\bstream(ing)?\b", re.I),
    "logprobs": re.compile(r"log_?probs|log probabilities", re.I),
    "system": re.compile(r"\bsystem\b.{0,20}(role|message|prompt|instruction)|role.{0,80}\bsystem\b"
                         r"|roles must alternate|developer instruction", re.I),
    "temperature": re.compile(r"temperature", re.I),
    "max_tokens": re.compile(r"max_tokens", re.I),
    "max_completion_tokens": re.compile(r"max_completion_tokens", re.I),
}  # fmt: skip
TOO_LONG = re.compile(
    r"context[ _](length|size|window)|maximum (model|sequence) length|max.model.len"
    r"|(?<!took )(?<!taking )too (long|large)"
    r"|too many (\w+ )?(tokens|images)|at most \d+ (image|completion)|reduce the length"
    r"|(one|single) image (per|is supported)|must have less than \d+ tokens"
    r"|exceeds the maximum number of tokens|input tokens exceed",
    re.I,
)
NO_IMAGES = re.compile(
    r"image|vision|multi-?modal|mmproj|content.{0,40}(must|should) be a.{0,10} string", re.I
)
NO_MODEL = re.compile(
    r"model_not_found|DeploymentNotFound|model: \S+ not_found_error"
    r"|(invalid|unknown|no such) model|pinned to|not a (valid|chat) model"
    r"|model.{0,120}(not found|not exist|not available|not served|try pulling)",
    re.I,
)
NO_KEY = re.compile(r"(invalid|incorrect|missing|valid).{0,3}api.key|api.key not valid", re.I)
NO_CREDIT = re.compile(r"insufficient_quota|insufficient (credit|balance|funds)|credit balance", re.I)
FILTERED = re.compile(r"content.?(filter|policy|management)|moderation|flagged", re.I)
# OpenAI's reasoning models, when thinking has used up the reply's tokens.
OUT_OF_TOKENS = re.compile(r"output limit was reached", re.I)
# llama.cpp, when the requests that run side by side fill the window that they share.
CROWDED = re.compile(r"context size has been exceeded", re.I)
NO_MEMORY = re.compile(r"more system memory|out of memory|(unable|failed) to allocate", re.I)

_FINISHES: dict[str, Finish] = {"length": "length", "content_filter": "filtered"}
_LONGEST_COMPLAINT = 400


def write_body(model: str, request: ChatRequest, without: Set[str]) -> tuple[dict[str, Any], list[str]]:
    """Return the request's body, and the features that it uses."""
    messages = without_system(request.messages) if "system" in without else request.messages
    body: dict[str, Any] = {"model": model, "messages": [_message(message) for message in messages]}
    if request.top_logprobs and "logprobs" not in without:
        body |= {"logprobs": True, "top_logprobs": request.top_logprobs}
    if request.listen and "stream" not in without:
        body["stream"] = True
        body |= {} if "stream_options" in without else {"stream_options": {"include_usage": True}}
    if "temperature" not in without:
        body["temperature"] = request.temperature
    if limit := next((name for name in ("max_tokens", "max_completion_tokens") if name not in without), None):
        body[limit] = request.max_tokens
    roles = {message.role for message in messages}
    return body, [feature for feature in FEATURES if feature in body or feature in roles]


def read_reply(text: str, request: ChatRequest) -> Reply | None:
    """Return None for anything but a completion."""
    try:
        body = json.loads(text)
        choice = body["choices"][0]
        # Gemini adds a cause after a colon, and sends no message if it has no words.
        finish = str(choice.get("finish_reason")).partition(":")[0]
        message = choice.get("message") or {} if finish in _FINISHES else choice["message"]
        content = message.get("content") or message.get("refusal") or ""
        if isinstance(content, list):
            content = "".join(part["text"] for part in content if part.get("type") == "text")
        raw = hide_keys(encodable(content))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    if finish in ("error", "abort"):
        return None
    read, written = _number(body, "usage", "prompt_tokens"), _number(body, "usage", "completion_tokens")
    # Gemini counts thinking in the total alone.
    unlisted = max(0, _number(body, "usage", "total_tokens") - read - written) if read else 0
    usage = Usage(1, read or prompt_tokens(request.messages), written + unlisted or count_tokens(raw))
    thought = (
        message.get("reasoning_content")
        or message.get("reasoning")
        or _number(body, "usage", "completion_tokens_details", "reasoning_tokens")
        or unlisted
        or (finish == "length" and usage.output_tokens >= 4 * count_tokens(raw))
    )
    return Reply(raw, _FINISHES.get(finish, "stop"), usage, _tokens(choice), bool(thought))


def read_maker(text: str) -> Literal["ollama", "llama.cpp"] | None:
    """The local server that a completion shows itself to be from."""
    body = json.loads(text)
    if body.get("system_fingerprint") == "fp_ollama":
        return "ollama"
    return "llama.cpp" if body.get("timings") else None


def read_window(properties: str) -> int:
    """The tokens that llama.cpp's /props gives a request, or 0."""
    return _number(is_json(properties) and json.loads(properties), "default_generation_settings", "n_ctx")


def shown(content: str) -> str:
    """A reply so far, as a listener is told it."""
    return Reply(hide_keys(encodable(content))).text


def read_stream(lines: Iterable[str], listen: Callable[[str], None]) -> str:
    """Join a stream's pieces into the body that one reply would have had.

    What is no stream stays as it is.
    """
    message, other = {"content": "", "reasoning": ""}, []
    finish = "abort"
    rest: dict[str, Any] = {}
    for line in lines:
        if not line.startswith("data:"):
            other.append(line)
        elif line[5:].strip() == "[DONE]":
            finish = "stop" if finish == "abort" else finish
        elif is_json(line[5:]) and isinstance(event := json.loads(line[5:]), dict):
            if event.get("error"):
                return line[5:]
            rest |= {key: event[key] for key in ("usage", "system_fingerprint", "timings") if event.get(key)}
            with suppress(LookupError, TypeError, AttributeError):
                choice = event["choices"][0]
                finish, delta = choice.get("finish_reason") or finish, choice["delta"]
                message["content"] += delta.get("content") or ""
                message["reasoning"] += delta.get("reasoning_content") or delta.get("reasoning") or ""
            listen(shown(message["content"]))
    if finish == "abort" and not any(message.values()):
        return "\n".join(other)
    return json.dumps({"choices": [{"message": message, "finish_reason": finish}], **rest})


def read_complaint(text: str) -> str:
    """The words of an error, fit to be shown. Any copy of the request that it carries is left out."""
    with suppress(ValueError, RecursionError):
        text = " ".join(dict.fromkeys(_words(json.loads(text))))
    text = re.sub(r"<[^<>]{0,200}>", " ", hide_keys(encodable(text), complaint=True))
    return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", text).split())[:_LONGEST_COMPLAINT]


def is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def read_pause(headers: Mapping[str, str]) -> float | None:
    """The seconds that `Retry-After` asks for, as a number or as a date."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        with suppress(KeyError, ValueError):
            if math.isfinite(seconds := float(headers[name]) * unit):
                return max(0.0, seconds)
    with suppress(KeyError, ValueError, TypeError):
        when = parsedate_to_datetime(headers["retry-after"])
        return max(0.0, (when.replace(tzinfo=when.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
    return None


def looks_cut(request: ChatRequest, reply: Reply) -> bool:
    """Say whether the server's count of the prompt is low, or round, enough to be looked into."""
    read = reply.usage.input_tokens
    if request.images or read < 1000:
        return False
    least = sum(len(message.text) for message in request.messages) / 7
    at_a_limit = abs(read - 2 ** round(math.log2(read))) <= 8
    return read < least or (at_a_limit and read < 0.9 * prompt_tokens(request.messages))


def _message(message: Message) -> dict[str, Any]:
    text = encodable(message.text)
    if not message.images:
        return {"role": message.role, "content": text}
    parts: list[dict[str, Any]] = []
    for data in map(image_bytes, message.images):
        kind = "png" if data.startswith(b"\x89PNG") else "jpeg"
        url = f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
        parts.append({"type": "image_url", "image_url": {"url": url}})
    return {"role": message.role, "content": [*parts, {"type": "text", "text": text}]}


def _tokens(choice: Mapping[str, Any]) -> tuple[ChatToken, ...]:
    """Log-probabilities in a shape of the server's own are done without."""
    try:
        return tuple(
            ChatToken(
                str(token["token"]),
                float(token["logprob"]),
                tuple(
                    (str(other["token"]), float(other["logprob"]))
                    for other in token.get("top_logprobs") or ()
                    if other["logprob"] is not None
                ),
            )
            for token in choice["logprobs"]["content"]
        )
    except (LookupError, TypeError, ValueError, AttributeError):
        return ()


def _number(value: Any, *path: str) -> int:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, int) and value > 0 else 0


def _words(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for part in value:
            yield from _words(part)
    elif isinstance(value, dict):
        for key in ("error", "message", "detail", "msg", "loc", "param", "code"):
            yield from _words(value.get(key))
