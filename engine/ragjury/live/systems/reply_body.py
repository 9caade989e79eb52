"""The body of a service's reply as values. An error that came with HTTP 200 must not pass for an answer."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ragjury.formats.tables.size_limits import plain
from ragjury.live.systems.protocol import AskFailure
from ragjury.models.llm import chat_completions

_FAILED = ("error", "failed", "failure", "fail")
# The names of server-sent events whose bare text is a part of the answer.
_OF_TEXT = re.compile(r"|.*(?:message|token|delta|data|chunk|answer|content|text|response).*")


def read_body(text: str, as_text: bool) -> Any:
    """With `as_text`, what is not JSON is the answer itself."""
    try:
        value = plain(json.loads(text.removeprefix("\ufeff")))
    except (ValueError, RecursionError):
        if as_text and not text.lstrip().startswith(('{"', "<!", "<html")):
            return plain(text)
        raise AskFailure(
            "format", f"The reply is not JSON: {chat_completions.read_complaint(text)[:200] or '(empty)'}"
        ) from None
    if isinstance(value, dict) and _is_error(value):
        raise _failure(json.dumps([value, value.get("errors")]))
    return text if as_text and not isinstance(value, dict | list | str) else value


def read_events(text: str, end: str) -> Iterator[Any]:
    """Server-sent events end with a blank line, and JSON Lines with a line's end."""
    for block in filter(str.strip, text.split(end)):
        if end == "\n":
            yield read_body(block, as_text=False)
            continue
        fields = [line.partition(":") for line in block.split("\n")]
        name = next((value.strip().lower() for key, _, value in fields if key == "event"), "")
        data = "\n".join(value.removeprefix(" ") for key, _, value in fields if key == "data")
        if name in _FAILED:
            raise _failure(data)
        value = read_body(data, as_text=True) if data and data != "[DONE]" else None
        if isinstance(value, dict):
            yield {"event": name} | value
        elif isinstance(value, list) and name:
            yield {name: value}
        elif value and _OF_TEXT.fullmatch(name):
            yield value if isinstance(value, str) else data


def _is_error(reply: dict[str, Any]) -> bool:
    states = (str(reply.get(key)).lower() for key in ("status", "type", "event"))
    denied = any(reply.get(key) is False for key in ("success", "ok"))
    return bool(
        reply.get("error") or reply.get("errors") or denied or any(state in _FAILED for state in states)
    )


def _failure(text: str) -> AskFailure:
    said = chat_completions.read_complaint(text) or "it does not say which"
    return AskFailure("status", f"The reply holds an error: {said}", passing=True)
