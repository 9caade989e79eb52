"""Ollama's own chat protocol.

Its OpenAI-compatible route can neither ask for a window nor forbid cutting: it drops the start of a prompt
that does not fit, and drops more whenever the reply fills the window.
"""

import base64
import json
from collections.abc import Callable, Iterable, Set
from contextlib import suppress
from typing import Any

from ragjury.models.llm import chat_completions
from ragjury.models.llm.chat import ChatRequest, image_bytes, prompt_tokens, without_system
from ragjury.models.loading import encodable

_LEAST_WINDOW = 8192
# For a model that does not state its window.
_MOST_WINDOW = 131072


class ContextWindow:
    """The tokens to ask for, up to the model's `most`. A change reloads the model, so it only doubles."""

    def __init__(self, shown: str) -> None:
        """`shown` is what /api/show says of the model."""
        self.most = _MOST_WINDOW
        with suppress(ValueError, LookupError, TypeError):
            info = json.loads(shown)["model_info"]
            self.most = int(info[f"{info['general.architecture']}.context_length"])
        self._size = _LEAST_WINDOW

    def fit(self, request: ChatRequest) -> int:
        while self._size < min(self.most, prompt_tokens(request.messages) + request.max_tokens):
            self._size *= 2
        return min(self._size, self.most)

    def widen(self, tried: int) -> bool:
        """Say whether there is a larger window than this to try."""
        self._size = max(self._size, 2 * tried)
        return tried < self.most

    def narrow(self, tried: int) -> bool:
        """The server lacks the memory for this window. Say whether a smaller one is worth trying."""
        if tried // 2 < _LEAST_WINDOW // 4:
            return False
        self.most = min(self.most, tried // 2)
        return True


def write_body(model: str, request: ChatRequest, without: Set[str], window: int) -> dict[str, Any]:
    messages = without_system(request.messages) if "system" in without else request.messages
    body = {
        "model": model,
        "messages": [
            {
                "role": message.role,
                "content": encodable(message.text),
                "images": [base64.b64encode(image_bytes(image)).decode() for image in message.images],
            }
            for message in messages
        ],
        "stream": bool(request.listen),
        "truncate": False,
        "shift": False,
        "options": {"num_ctx": window, "num_predict": request.max_tokens, "temperature": request.temperature},
    }
    if request.top_logprobs and "logprobs" not in without:
        body |= {"logprobs": True, "top_logprobs": request.top_logprobs}
    return body


def as_completion(lines: Iterable[str], listen: Callable[[str], None] | None = None) -> str:
    """Turn a reply, whole or streamed, into a chat completion. Anything else stays as it is."""
    content = thinking = ""
    logprobs: list[object] = []
    for line in filter(str.strip, lines):
        try:
            event = json.loads(line)
            content += event["message"].get("content") or ""
            thinking += event["message"].get("thinking") or ""
            logprobs += event.get("logprobs") or []
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return line
        if listen:
            listen(chat_completions.shown(content))
        if event.get("done"):
            choice = {
                "message": {"content": content, "reasoning": thinking},
                "finish_reason": event.get("done_reason"),
                "logprobs": {"content": logprobs},
            }
            read, written = event.get("prompt_eval_count"), event.get("eval_count")
            usage = {"prompt_tokens": read, "completion_tokens": written}
            return json.dumps({"choices": [choice], "usage": usage})
    return ""
