"""A chat model behind any OpenAI-compatible endpoint."""

import logging
import math
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from ragjury.models import wire
from ragjury.models.addresses import OPENAI_KEY, Endpoint
from ragjury.models.chat import (
    Chat,
    ChatFailure,
    NoImages,
    Reply,
    Request,
    TooLong,
    Usage,
    prompt_tokens,
    setting,
)
from ragjury.models.pacing import Errand, Pacer

logger = logging.getLogger(__name__)

TIMEOUT_VARIABLE = "RAGJURY_LLM_TIMEOUT"

_CONNECT_TIMEOUT = 10.0
_STRAINED = (429, 503, 529)
# A rate limit is usually by the minute, which these further retries outlast.
_STRAIN_RETRIES = 2
# So many requests that are refused, or answered with something else, before any succeeds: a wrong set-up.
_MOST_FALSE_STARTS = 3
_SHORT_REPLY = 1024
_PLAIN_HEADERS = {"host", "accept", "accept-encoding", "connection", "content-type", "content-length"}


@dataclass(frozen=True, slots=True)
class _Response:
    """A `status` of 0 means that none came, and `text` names the library's error."""

    status: int
    text: str
    pause: float | None = None


@dataclass
class _Attempt:
    """A request as it now stands. `guesses` are features left out in case the server objects to them."""

    request: Request
    errand: Errand = field(default_factory=Errand)
    guesses: set[str] = field(default_factory=set)
    features: list[str] = field(default_factory=list)


class EndpointChat(Chat):
    def __init__(self, endpoint: Endpoint, context: int) -> None:
        workers = int(setting("RAGJURY_LLM_CONCURRENCY", 8 if endpoint.is_loopback else 16, least=1))
        super().__init__(f"{endpoint.model}@{endpoint.url}", endpoint.url, context, workers)
        self._endpoint = endpoint
        self._timeout = setting(TIMEOUT_VARIABLE, 300, least=0.01)
        self._retries = int(setting("RAGJURY_LLM_RETRIES", 5, least=0))
        self._pacer = Pacer(workers)
        self._without = {"max_tokens"} if endpoint.is_openai else set()
        self._proven: set[str] = set()
        self._answered = False
        self._false_starts = 0
        self._too_long = math.inf
        self._client: Any = None
        self._opening = threading.Lock()

    def _complete(self, request: Request) -> Reply:
        if not request.images and prompt_tokens(request.messages) >= self._too_long:
            raise TooLong(f"The prompt is longer than one that {self._endpoint.model} could not take.")
        attempt = _Attempt(request)
        while True:
            with self._pacer.turn(attempt.errand):
                response = self._send(attempt)
                if response.status == 200 and (reply := wire.read_reply(response.text, attempt.request)):
                    return self._accept(attempt, reply)
                delay = self._recover(attempt, response)
            time.sleep(delay)

    def _send(self, attempt: _Attempt) -> _Response:
        client = self._open()
        import openai

        body, attempt.features = wire.write_body(
            self._endpoint.model, attempt.request, self._without | attempt.guesses
        )
        timeout = openai.Timeout(self._timeout * (1 + attempt.errand.timeouts), connect=_CONNECT_TIMEOUT)
        self._count(Usage(requests=1))
        try:
            if (listen := attempt.request.listen) and body.get("stream"):
                with client.chat.completions.create(**body, timeout=timeout) as stream:
                    return _Response(200, wire.read_stream(_lines(stream.response), listen))
            # The library's own parsing would let a page of HTML pass for a completion.
            text = client.post("/chat/completions", cast_to=str, body=body, options={"timeout": timeout})
        except openai.APIStatusError as error:
            return _Response(error.status_code, error.response.text, wire.read_pause(error.response.headers))
        except openai.APIConnectionError as error:
            # Only the name is kept: the error holds the request, and so the key.
            cause = type(error.__cause__ or error).__name__
            return _Response(
                0, f"{cause}, bad certificate" if "CERTIFICATE" in str(error.__cause__) else cause
            )
        return _Response(200, text or "")

    def _accept(self, attempt: _Attempt, reply: Reply) -> Reply:
        self._count(replace(reply.usage, requests=0))
        self._pacer.replied(attempt.errand, self._timeout)
        self._answered = True
        self._proven |= set(attempt.features)
        self._do_without(attempt.guesses)
        if wire.was_truncated(attempt.request, reply):
            raise self._overflow(attempt, f"it read only {reply.usage.input_tokens} tokens of the prompt")
        return reply

    def _recover(self, attempt: _Attempt, response: _Response) -> float:
        """Return the seconds to wait before trying again, or raise."""
        status, url = response.status, self._endpoint.url
        if not status:
            return self._recover_connection(attempt, response.text)
        said = wire.read_complaint(response.text)
        what = "with no completion" if status == 200 else f"HTTP {status}"
        why = f"{url} replied {what}: {said or 'nothing'}"
        # A completion that broke off holds the model's words, which are no complaint of the server's.
        if status == 200 and not wire.is_json(response.text):
            said = ""
        # A server that does not know the key may repeat a part of it, so its words are not shown.
        if status == 401 or (status in (400, 403) and wire.NO_KEY.search(said)):
            raise self._pacer.halt(f"{url} refused the request (HTTP {status}). {self._key_advice()}")
        if status == 402 or wire.NO_CREDIT.search(said):
            raise self._pacer.halt(f"{why} Add credit to the account, then run again.")
        if status in (200, 400, 403, 404, 413, 415, 422, 429, 500, 501) and self._adapt(
            attempt, status, said
        ):
            return 0.0
        if not self._answered:
            self._check_setup(attempt, status, said, why)
        if status in (400, 403, 413, 415, 422):
            untried = [f for f in attempt.features if not f.startswith("max_")]
            if self._answered or not untried or wire.FILTERED.search(said):
                raise ChatFailure(why)
            attempt.guesses.add(untried[0])
            return 0.0
        retries = self._retries + (_STRAIN_RETRIES if status in _STRAINED and self._retries else 0)
        return self._pacer.failed(attempt.errand, why, retries, status in _STRAINED, response.pause)

    def _recover_connection(self, attempt: _Attempt, cause: str) -> float:
        url = self._endpoint.url
        if cause.startswith(("Connect", "Proxy", "Unsupported")) and not self._answered:
            raise self._pacer.halt(
                f"Cannot connect to {url} ({cause}). Start the server, or correct the address."
            )
        if "Timeout" in cause and not cause.startswith("Connect"):
            why = f"{url} did not reply in time. If it is only slow, raise {TIMEOUT_VARIABLE} (seconds)."
            self._pacer.timed_out(attempt.errand, why, self._timeout, self._retries)
            return 0.0
        why = f"The connection to {url} was lost ({cause})."
        return self._pacer.failed(attempt.errand, why, self._retries, "Timeout" in cause, None)

    def _adapt(self, attempt: _Attempt, status: int, said: str) -> bool:
        """Change the request to meet the server's complaint, or raise if the caller must change it."""
        request = attempt.request
        if status == 413 or (wire.TOO_LONG.search(said) and (status != 429 or "too large" in said)):
            named = "max_" in said or "completion tokens" in said
            if request.max_tokens <= max(_SHORT_REPLY, 0 if named else prompt_tokens(request.messages)):
                raise self._overflow(attempt, said)
            attempt.request = replace(request, max_tokens=request.max_tokens // 2)
            return True
        if status == 429:
            return False
        for feature in attempt.features:
            if feature not in self._proven and wire.FEATURES[feature].search(said):
                self._do_without({feature})
                return True
        if request.images and wire.NO_IMAGES.search(said):
            raise NoImages(f"{self._endpoint.model} takes no images: {said}")
        return False

    def _check_setup(self, attempt: _Attempt, status: int, said: str, why: str) -> None:
        """Until the first reply, stop at a complaint that every other request would meet too."""
        model, url = self._endpoint.model, self._endpoint.url
        if status not in (*_STRAINED, 502, 504) and wire.NO_MODEL.search(said):
            raise self._pacer.halt(
                f"{url} has no model '{model}' ({said}). Correct the name, which {url}/models lists; "
                f"with Ollama, run: ollama pull {model}"
            )
        if wire.FILTERED.search(said):
            return
        if status == 403:
            raise self._pacer.halt(f"{url} refused the request (HTTP 403). {self._key_advice()}")
        advice = "Correct the address: it is the one that /chat/completions follows, and often ends in /v1."
        if 300 <= status < 400:
            raise self._pacer.halt(f"{url} redirects to another address, which is not followed. {advice}")
        if status in (404, 405, 501):
            raise self._pacer.halt(f"{why.rstrip('.')}. {advice}")
        plain = all(feature.startswith("max_") for feature in attempt.features)
        self._false_starts += status == 200 or (status in (400, 415, 422) and plain)
        if self._false_starts >= _MOST_FALSE_STARTS:
            self._false_starts = 0
            raise self._pacer.halt(
                f"{why.rstrip('.')}. {advice if status == 200 else f'Check that {model} is a chat model.'}"
            )

    def _overflow(self, attempt: _Attempt, said: str) -> TooLong:
        size = prompt_tokens(attempt.request.messages)
        # After a short prompt, the fault lies with the reply's length or with the server.
        if not attempt.request.images and size > _SHORT_REPLY:
            self._too_long = min(self._too_long, size)
        return TooLong(f"The prompt is too long for {self._endpoint.model}: {said}")

    def _do_without(self, features: set[str]) -> None:
        for feature in sorted(features - self._without):
            logger.info("%s does not take '%s'; doing without.", self.name, feature)
        self._without |= features

    def _key_advice(self) -> str:
        if self._endpoint.key():
            return f"Check the key in {self._endpoint.key_variable()}, and that it may use this model."
        if self._endpoint.key_variable():
            return f"No key was sent. Set {OPENAI_KEY}."
        return (
            f"No key was sent. Set RAGJURY_API_KEY to its key, and RAGJURY_BASE_URL to {self._endpoint.url}."
        )

    def _open(self) -> Any:
        with self._opening:
            if self._client is None:
                self._client = _open_client(self._endpoint)
            return self._client


def _lines(response: Any) -> Iterator[str]:
    """A stream that breaks ends here, and is then a reply with no end, which is tried again."""
    with suppress(Exception):
        yield from response.iter_lines()


def _open_client(endpoint: Endpoint) -> Any:
    key, trusted = endpoint.key(), endpoint.key_variable() == OPENAI_KEY
    import openai

    def set_headers(request: Any) -> None:
        """The library adds an organisation and any headers of the environment, which are meant for OpenAI."""
        if not trusted:
            for name in set(request.headers) - _PLAIN_HEADERS:
                del request.headers[name]
            request.headers["user-agent"] = "ragjury"
        if key:
            request.headers["authorization"] = f"Bearer {key}"
        elif request.headers.get("authorization") == "Bearer none":
            del request.headers["authorization"]

    transport = openai.DefaultHttpxClient(
        follow_redirects=False, trust_env=not endpoint.is_loopback, event_hooks={"request": [set_headers]}
    )
    return openai.OpenAI(api_key="none", base_url=endpoint.url, max_retries=0, http_client=transport)
