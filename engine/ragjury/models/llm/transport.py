"""Sends one request to an endpoint, with its own key and nothing else of the environment."""

import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ragjury.models.llm import chat_completions
from ragjury.models.llm.addresses import OPENAI_KEY, Endpoint

_CONNECT_TIMEOUT = 10.0
_PLAIN_HEADERS = {"host", "accept", "accept-encoding", "connection", "content-type", "content-length"}


@dataclass(frozen=True, slots=True)
class Response:
    """A `status` of 0 means that none came, and `text` names the library's error."""

    status: int
    text: str
    pause: float | None = None


class Transport:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._client: Any = None
        self._opening = threading.Lock()

    def send(
        self,
        url: str,
        body: dict[str, Any] | None,
        seconds: float,
        join: Callable[[Iterator[str]], str] | None = None,
    ) -> Response:
        """POST the body, or GET if there is none. `join` makes one text of the lines of a stream."""
        client = self._open()
        import openai

        options = {"timeout": openai.Timeout(seconds, connect=_CONNECT_TIMEOUT)}
        try:
            if join:
                lines = openai.Stream[object]
                with client.post(
                    url, cast_to=object, body=body, options=options, stream=True, stream_cls=lines
                ) as stream:
                    return Response(200, join(_lines(stream.response)))
            # The library's own parsing would let a page of HTML pass for a completion.
            if body is None:
                return Response(200, client.get(url, cast_to=str, options=options) or "")
            return Response(200, client.post(url, cast_to=str, body=body, options=options) or "")
        except openai.APIStatusError as error:
            return Response(
                error.status_code, error.response.text, chat_completions.read_pause(error.response.headers)
            )
        except openai.APIConnectionError as error:
            # Only the name is kept: the error holds the request, and so the key.
            cause = type(error.__cause__ or error).__name__
            return Response(
                0, f"{cause}, bad certificate" if "CERTIFICATE" in str(error.__cause__) else cause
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
        if request.headers.get("authorization") == "Bearer none":
            del request.headers["authorization"]
        if key and endpoint.is_azure:
            request.headers["api-key"] = key
        elif key:
            request.headers["authorization"] = f"Bearer {key}"

    http = openai.DefaultHttpxClient(
        follow_redirects=False, trust_env=not endpoint.is_loopback, event_hooks={"request": [set_headers]}
    )
    return openai.OpenAI(api_key="none", base_url=endpoint.root, max_retries=0, http_client=http)
