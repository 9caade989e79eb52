"""Asks a service over HTTP. It may reply with JSON, with plain text, or with a stream of JSON events."""

import time
from collections.abc import Iterator
from typing import Any

import httpx

from ragjury.formats.queries import Query
from ragjury.live.systems.definitions import Service
from ragjury.live.systems.protocol import AskFailure, Listener, SystemResponse
from ragjury.live.systems.reply_body import read_body, read_events
from ragjury.models.llm import chat_completions
from ragjury.models.llm.addresses import Endpoint
from ragjury.records import Watcher
from ragjury.records.remedies import StoredRemedy

_MOST_BYTES = 20 * 2**20
_PASSING = (408, 425, 429, 500, 502, 503, 504, 529)
_EVENT_ENDS = {"text/event-stream": "\n\n", "application/x-ndjson": "\n", "application/jsonl": "\n"}
_TEXTS = ("text/plain", "text/markdown")
_ADVICE = {
    **dict.fromkeys((401, 403), " Check the header with the key."),
    **dict.fromkeys((404, 405), " Check the address."),
    **dict.fromkeys((400, 415, 422), " Check the template."),
    **dict.fromkeys(range(300, 400), " A redirect is not followed: give the final address."),
}


class ServiceTarget:
    workers = 4

    def __init__(self, service: Service) -> None:
        self._blueprint, self._shape = service.blueprint(), service.shape()
        self.paths = self._shape.paths
        # A connection that was kept open may have been closed meanwhile, which would pass for a failure.
        limits = httpx.Limits(max_connections=None, max_keepalive_connections=0)
        self._client = httpx.Client(trust_env=not Endpoint("", service.url).is_loopback, limits=limits)

    def prepare(self, watch: Watcher) -> tuple[str, ...]:
        self._blueprint.require_variables()
        return ()

    def ask(self, query: Query, timeout: float, listen: Listener | None = None) -> SystemResponse:
        request, deadline = self._blueprint.prepare(query), time.monotonic() + timeout
        try:
            with self._client.stream(
                request.method, request.url, headers=request.headers, json=request.body, timeout=timeout
            ) as response:
                return self._shape.read(self._events(response, deadline, listen))
        except AskFailure as failure:
            failure.args = (self._blueprint.hide(str(failure), complaint=True),)
            raise
        except httpx.TimeoutException:
            why = f"No whole reply came within {timeout:g} s. {StoredRemedy.WAIT_LONGER}."
            raise AskFailure("timeout", why, passing=True) from None
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            # Only the name is kept: the error holds the request, and so its secrets.
            lost = (
                "Cannot connect to" if isinstance(error, httpx.ConnectError) else "The connection broke with"
            )
            cause = "bad certificate" if "CERTIFICATE" in str(error) else type(error).__name__
            raise AskFailure(
                "connection", f"{lost} {self._blueprint.host} ({cause}).", passing=True
            ) from None

    def _events(self, response: httpx.Response, deadline: float, listen: Listener | None) -> list[Any]:
        status, kind = response.status_code, response.headers.get("content-type", "").lower()
        if not response.is_success:
            said = chat_completions.read_complaint(
                self._blueprint.hide("".join(_pieces(response, deadline)), complaint=True)
            )
            why = f"HTTP {status}: {said.rstrip('.') or response.reason_phrase}.{_ADVICE.get(status, '')}"
            raise AskFailure("status", why, status in _PASSING, chat_completions.read_pause(response.headers))
        end = next((end for name, end in _EVENT_ENDS.items() if kind.startswith(name)), None)
        events: list[Any] = []
        rest = ""
        for piece in _pieces(response, deadline):
            rest += piece
            if end and "\n" in piece:
                whole, _, rest = rest.replace("\r\n", "\n").rpartition(end)
                events += read_events(self._blueprint.hide(whole), end)
                if listen:
                    listen(self._shape.so_far(events))
        rest = self._blueprint.hide(rest)
        return [*events, *read_events(rest, end)] if end else [read_body(rest, kind.startswith(_TEXTS))]


def _pieces(response: httpx.Response, deadline: float) -> Iterator[str]:
    """The library's timeout is for each read, so a reply that drips would never meet it."""
    size = 0
    for piece in response.iter_text():
        if time.monotonic() > deadline:
            raise httpx.ReadTimeout("")
        if (size := size + len(piece)) > _MOST_BYTES:
            raise AskFailure("format", f"The reply is longer than the limit of {_MOST_BYTES // 2**20} MB.")
        yield piece
