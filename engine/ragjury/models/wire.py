"""The bodies of the chat completions protocol, and what the servers that speak it mean by their errors."""

import base64
import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from ragjury.models.addresses import hide_keys
from ragjury.models.chat import (
    Finish,
    Message,
    Reply,
    Request,
    Token,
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
    r"|(one|single) image (per|is supported)|must have less than \d+ tokens",
    re.I,
)
NO_IMAGES = re.compile(
    r"image|vision|multi-?modal|mmproj|content.{0,40}(must|should) be a.{0,10} string", re.I
)
NO_MODEL = re.compile(
    r"model_not_found|(invalid|unknown|no such) model|pinned to|not a (valid|chat) model"
    r"|model.{0,120}(not found|not exist|not available|not served|try pulling)",
    re.I,
)
NO_KEY = re.compile(r"(invalid|incorrect|missing|valid).{0,3}api.key|api.key not valid", re.I)
NO_CREDIT = re.compile(r"insufficient_quota|insufficient (credit|balance|funds)|credit balance", re.I)
FILTERED = re.compile(r"content.?(filter|policy|management)|moderation|flagged", re.I)

_FINISHES: dict[str, Finish] = {"length": "length", "content_filter": "filtered"}
_LONGEST_COMPLAINT = 400


def write_body(model: str, request: Request, without: Set[str]) -> tuple[dict[str, Any], list[str]]:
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


def read_reply(text: str, request: Request) -> Reply | None:
    """Return None for anything but a completion."""
    try:
        body = json.loads(text)
        choice = body["choices"][0]
        message, finish = choice["message"], str(choice.get("finish_reason"))
        content = message.get("content") or message.get("refusal") or ""
        if isinstance(content, list):
            content = "".join(part["text"] for part in content if part.get("type") == "text")
        raw = hide_keys(encodable(content))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    if finish in ("error", "abort"):
        return None
    usage = Usage(
        1,
        _number(body, "usage", "prompt_tokens") or prompt_tokens(request.messages),
        _number(body, "usage", "completion_tokens") or count_tokens(raw),
    )
    thought = (
        message.get("reasoning_content")
        or message.get("reasoning")
        or _number(body, "usage", "completion_tokens_details", "reasoning_tokens")
    )
    return Reply(raw, _FINISHES.get(finish, "stop"), usage, _tokens(choice), bool(thought))


def read_stream(lines: Iterable[str], listen: Callable[[str], None]) -> str:
    """Join a stream's pieces into the body that one reply would have had.

    What is no stream stays as it is.
    """
    message, other = {"content": "", "reasoning": ""}, []
    finish, usage = "abort", None
    for line in lines:
        if not line.startswith("data:"):
            other.append(line)
        elif line[5:].strip() == "[DONE]":
            finish = "stop" if finish == "abort" else finish
        elif is_json(line[5:]) and isinstance(event := json.loads(line[5:]), dict):
            if event.get("error"):
                return line[5:]
            usage = event.get("usage") or usage
            with suppress(LookupError, TypeError, AttributeError):
                choice = event["choices"][0]
                finish, delta = choice.get("finish_reason") or finish, choice["delta"]
                message["content"] += delta.get("content") or ""
                message["reasoning"] += delta.get("reasoning_content") or delta.get("reasoning") or ""
            listen(Reply(hide_keys(encodable(message["content"]))).text)
    if finish == "abort" and not any(message.values()):
        return "\n".join(other)
    return json.dumps({"choices": [{"message": message, "finish_reason": finish}], "usage": usage})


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


def was_truncated(request: Request, reply: Reply) -> bool:
    """Ollama drops what does not fit its context, and only its count of the prompt's tokens tells."""
    read = reply.usage.input_tokens
    if request.images or read < 1000:
        return False
    # No tokenizer makes much less of a text than this, in any script.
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


def _tokens(choice: Mapping[str, Any]) -> tuple[Token, ...]:
    """Log-probabilities in a shape of the server's own are done without."""
    try:
        return tuple(
            Token(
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
