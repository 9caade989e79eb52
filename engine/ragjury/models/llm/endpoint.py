"""A chat model behind Ollama or any OpenAI-compatible endpoint."""

import logging
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from ragjury.models.cancellation import sleep
from ragjury.models.llm import chat_completions, ollama
from ragjury.models.llm.addresses import Endpoint
from ragjury.models.llm.chat import (
    Chat,
    ChatFailure,
    ChatRequest,
    NoImages,
    Reply,
    TooLong,
    Usage,
    prompt_tokens,
    setting,
)
from ragjury.models.llm.rate_limits import Pacer, PendingRequest
from ragjury.models.llm.transport import Response, Transport

logger = logging.getLogger(__name__)

TIMEOUT_VARIABLE = "RAGJURY_LLM_TIMEOUT"

_STRAINED = (429, 503, 529)
# A rate limit is usually by the minute, which these further retries outlast.
_STRAIN_RETRIES = 2
# So many requests that are refused, or answered with something else, before any succeeds: a wrong set-up.
_MOST_FALSE_STARTS = 3
_SHORT_REPLY = 1024
# Added to a prompt to see whether the server's count of it grows, by more than the slack.
_PADDING, _SLACK = " Reply briefly." * 12, 8


@dataclass
class _Attempt:
    """A request as it now stands. `guesses` are features left out in case the server objects to them.

    `window` is the one that Ollama was asked for, and 0 for any other protocol.
    """

    request: ChatRequest
    errand: PendingRequest = field(default_factory=PendingRequest)
    guesses: set[str] = field(default_factory=set)
    features: list[str] = field(default_factory=list)
    window: int = 0


class EndpointChat(Chat):
    def __init__(self, endpoint: Endpoint, context: int) -> None:
        workers = int(setting("RAGJURY_LLM_CONCURRENCY", 8 if endpoint.is_loopback else 16, least=1))
        super().__init__(f"{endpoint.model}@{endpoint.url}", endpoint.url, context, workers)
        self.endpoint: Endpoint = endpoint
        self._transport = Transport(endpoint)
        self._timeout = setting(TIMEOUT_VARIABLE, 300, least=0.01)
        self._retries = int(setting("RAGJURY_LLM_RETRIES", 5, least=0))
        self._pacer = Pacer(workers)
        self._without = {"max_tokens"} if endpoint.is_openai or endpoint.is_azure else set()
        self._proven: set[str] = set()
        self._answered = False
        self._false_starts = 0
        self._ollama = endpoint.service == "ollama"
        self._lacks_ollama = False
        # Tokens of a prompt: the most that the server has read, and where it was found to cut.
        self._most_read = self._cuts_at = 0

    def _complete(self, request: ChatRequest) -> Reply:
        reply = self._exchange(request)
        if not self._ollama and self._was_cut(request, reply):
            raise self._overflow(f"it read only {reply.usage.input_tokens} tokens of the prompt")
        return reply

    def _exchange(self, request: ChatRequest) -> Reply:
        attempt = _Attempt(request)
        while True:
            with self._pacer.turn(attempt.errand):
                response, delay = self._send(attempt), 0.0
                if response.status == 200 and (
                    reply := chat_completions.read_reply(response.text, attempt.request)
                ):
                    self._accept(attempt, reply)
                    if self._saw_all(attempt, reply, chat_completions.read_maker(response.text)):
                        return reply
                elif response.status == 400 and chat_completions.OUT_OF_TOKENS.search(
                    chat_completions.read_complaint(response.text)
                ):
                    return Reply("", "length", Usage(requests=1), thought=True)
                else:
                    delay = self._recover(attempt, response)
            sleep(delay)

    def _send(self, attempt: _Attempt) -> Response:
        endpoint, request, without = self.endpoint, attempt.request, self._without | attempt.guesses
        seconds, listen = self._timeout * (1 + attempt.errand.timeouts), request.listen
        if self._ollama:
            attempt.window = self._ollama_window.fit(request)
            body = ollama.write_body(endpoint.model, request, without, attempt.window)
            attempt.features = ["logprobs"] if "logprobs" in body else []
            url, join = f"{endpoint.root}/api/chat", partial(ollama.as_completion, listen=listen)
        else:
            attempt.window = 0
            body, attempt.features = chat_completions.write_body(endpoint.model, request, without)
            url, join = (
                endpoint.completions,
                partial(chat_completions.read_stream, listen=listen or (lambda _: None)),
            )
        self.count(Usage(requests=1))
        return self._transport.send(url, body, seconds, join if self._ollama or "stream" in body else None)

    @cached_property
    def _ollama_window(self) -> ollama.ContextWindow:
        url, model = f"{self.endpoint.root}/api/show", self.endpoint.model
        return ollama.ContextWindow(self._transport.send(url, {"model": model}, self._timeout).text)

    @cached_property
    def _llama_window(self) -> int:
        return chat_completions.read_window(
            self._transport.send(f"{self.endpoint.root}/props", None, self._timeout).text
        )

    def _accept(self, attempt: _Attempt, reply: Reply) -> None:
        self.count(replace(reply.usage, requests=0))
        self._pacer.replied(attempt.errand, self._timeout)
        self._answered = True
        self._proven |= set(attempt.features)
        self._do_without(attempt.guesses)

    def _saw_all(self, attempt: _Attempt, reply: Reply, maker: str | None) -> bool:
        """Say whether the prompt stayed in a local server's window. If not, it is to be sent anew."""
        if maker == "ollama":
            if self._lacks_ollama:
                raise self._pacer.halt(
                    f"{self.endpoint.url} is Ollama, which cuts long prompts there without a word. Let "
                    f"requests through to {self.endpoint.root}/api/chat, or name the server's own address."
                )
            self._ollama = True
            return False
        window = attempt.window or (self._llama_window if maker == "llama.cpp" else 0)
        read, written = reply.usage.input_tokens, reply.usage.output_tokens
        # The last token of a reply takes no place in the window.
        shifted = read + written > window + 1 or read >= window
        if not window or not (shifted or (reply.finish == "length" and read + written >= window)):
            return True
        if attempt.window and self._ollama_window.widen(window):
            return False
        # A reply that is longer than its prompt would fill any window.
        if shifted or read > written:
            raise self._overflow(f"with its reply, it overran the window of {window} tokens")
        return True

    def _was_cut(self, request: ChatRequest, reply: Reply) -> bool:
        """A server that cuts prompts without a word counts no more tokens in a longer one."""
        read = reply.usage.input_tokens
        if self._cuts_at:
            return abs(read - self._cuts_at) <= _SLACK
        if read + _SLACK >= self._most_read and chat_completions.looks_cut(request, reply):
            *earlier, last = request.messages
            padded = (*earlier, replace(last, text=last.text + _PADDING))
            try:
                longer = self._exchange(replace(request, messages=padded, listen=None)).usage.input_tokens
            except TooLong:
                return False
            if abs(longer - read) <= _SLACK:
                self._cuts_at = read
                return True
            read = max(read, longer)
        self._most_read = max(self._most_read, read)
        return False

    def _recover(self, attempt: _Attempt, response: Response) -> float:
        """Return the seconds to wait before trying again, or raise."""
        status, url = response.status, self.endpoint.url
        if not status:
            return self._recover_connection(attempt, response.text)
        said = chat_completions.read_complaint(response.text)
        what = "with no completion" if status == 200 else f"HTTP {status}"
        why = f"{url} replied {what}: {said or 'nothing'}"
        # A completion that broke off holds the model's words, which are no complaint of the server's.
        if status == 200 and not chat_completions.is_json(response.text):
            said = ""
        # A server that does not know the key may repeat a part of it, so its words are not shown.
        if status == 401 or (status in (400, 403) and chat_completions.NO_KEY.search(said)):
            raise self._pacer.halt(f"{url} refused the request (HTTP {status}). {self.endpoint.key_advice()}")
        if status == 402 or chat_completions.NO_CREDIT.search(said):
            raise self._pacer.halt(f"{why} Add credit to the account, then run again.")
        if attempt.window and self._adapt_ollama(attempt.window, status, said):
            return 0.0
        if chat_completions.CROWDED.search(said) and attempt.errand.failures < self._retries:
            return self._pacer.failed(attempt.errand, why, self._retries, True, None)
        if status in (200, 400, 403, 404, 413, 415, 422, 429, 500, 501) and self._adapt(
            attempt, status, said
        ):
            return 0.0
        if not self._answered:
            self._check_setup(attempt, status, said, why)
        if status in (400, 403, 413, 415, 422):
            untried = [f for f in attempt.features if not f.startswith("max_")]
            if self._answered or not untried or chat_completions.FILTERED.search(said):
                raise ChatFailure(why)
            attempt.guesses.add(untried[0])
            return 0.0
        retries = self._retries + (_STRAIN_RETRIES if status in _STRAINED and self._retries else 0)
        return self._pacer.failed(attempt.errand, why, retries, status in _STRAINED, response.pause)

    def _recover_connection(self, attempt: _Attempt, cause: str) -> float:
        url = self.endpoint.url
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

    def _adapt_ollama(self, window: int, status: int, said: str) -> bool:
        if status in (404, 405) and not chat_completions.NO_MODEL.search(said):
            self._ollama, self._lacks_ollama = False, True
            return True
        if chat_completions.NO_MEMORY.search(said):
            return self._ollama_window.narrow(window)
        if status != 429 and chat_completions.TOO_LONG.search(said) and not self._ollama_window.widen(window):
            raise self._overflow(said)
        return status != 429 and bool(chat_completions.TOO_LONG.search(said))

    def _adapt(self, attempt: _Attempt, status: int, said: str) -> bool:
        """Change the request to meet the server's complaint, or raise if the caller must change it."""
        request = attempt.request
        if status == 413 or (
            chat_completions.TOO_LONG.search(said) and (status != 429 or "too large" in said)
        ):
            named = "max_" in said or "completion tokens" in said
            if request.max_tokens <= max(_SHORT_REPLY, 0 if named else prompt_tokens(request.messages)):
                raise self._overflow(said)
            attempt.request = replace(request, max_tokens=request.max_tokens // 2)
            return True
        if status == 429:
            return False
        for feature in attempt.features:
            if feature not in self._proven and chat_completions.FEATURES[feature].search(said):
                self._do_without({feature})
                return True
        if request.images and chat_completions.NO_IMAGES.search(said):
            raise NoImages(f"{self.endpoint.model} takes no images: {said}")
        return False

    def _check_setup(self, attempt: _Attempt, status: int, said: str, why: str) -> None:
        """Until the first reply, stop at a complaint that every other request would meet too."""
        model, url = self.endpoint.model, self.endpoint.url
        if status not in (*_STRAINED, 502, 504) and chat_completions.NO_MODEL.search(said):
            fix = f"Correct the name, which {url}/models lists; with Ollama, run: ollama pull {model}"
            if self.endpoint.is_azure:
                fix = "Name the deployment, as Azure's portal lists it."
            elif self.endpoint.service in ("anthropic", "gemini"):
                fix = "Correct the name."
            raise self._pacer.halt(f"{url} has no model '{model}' ({said}). {fix}")
        if chat_completions.FILTERED.search(said):
            return
        if status == 403:
            raise self._pacer.halt(f"{url} refused the request (HTTP 403). {self.endpoint.key_advice()}")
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

    def _overflow(self, said: str) -> TooLong:
        return TooLong(f"The prompt is too long for {self.endpoint.model}: {said}")

    def _do_without(self, features: set[str]) -> None:
        for feature in sorted(features - self._without):
            logger.info("%s does not take '%s'; doing without.", self.name, feature)
        self._without |= features
