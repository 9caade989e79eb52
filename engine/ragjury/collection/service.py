"""Asks a service over HTTP. It may reply with JSON, with plain text, or with a stream of JSON events."""

import json
import time
from collections.abc import Iterator
from typing import Any

import httpx

from ragjury.collection.definitions import Service
from ragjury.collection.targets import Failure, Listener, Response
from ragjury.formats.limits import plain
from ragjury.formats.queries import Query
from ragjury.models import wire
from ragjury.models.addresses import Endpoint
from ragjury.records import Watcher

_MOST_BYTES = 20 * 2**20
_PASSING = (408, 425, 429, 500, 502, 503, 504, 529)
_STREAMS = ("text/event-stream", "application/x-ndjson", "application/jsonl")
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

    def ask(self, query: Query, timeout: float, listen: Listener | None = None) -> Response:
        request, deadline = self._blueprint.prepare(query), time.monotonic() + timeout
        try:
            with self._client.stream(
                request.method, request.url, headers=request.headers, json=request.body, timeout=timeout
            ) as response:
                return self._shape.read(self._events(response, deadline, listen))
        except httpx.TimeoutException:
            why = f"No whole reply came within {timeout:g} s. If it is only slow, raise --timeout."
            raise Failure("timeout", why, passing=True) from None
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            # Only the name is kept: the error holds the request, and so its secrets.
            lost = (
                "Cannot connect to" if isinstance(error, httpx.ConnectError) else "The connection broke with"
            )
            cause = "bad certificate" if "CERTIFICATE" in str(error) else type(error).__name__
            raise Failure("connection", f"{lost} {self._blueprint.host} ({cause}).", passing=True) from None

    def _events(self, response: httpx.Response, deadline: float, listen: Listener | None) -> list[Any]:
        status, kind = response.status_code, response.headers.get("content-type", "").lower()
        if not response.is_success:
            said = wire.read_complaint(self._blueprint.hide("".join(_pieces(response, deadline))))
            why = f"HTTP {status}: {said.rstrip('.') or response.reason_phrase}.{_ADVICE.get(status, '')}"
            raise Failure("status", why, status in _PASSING, wire.read_pause(response.headers))
        events: list[Any] = []
        rest = ""
        for piece in _pieces(response, deadline):
            rest += piece
            if kind.startswith(_STREAMS) and "\n" in piece:
                lines, _, rest = rest.rpartition("\n")
                events += self._lines(lines, kind)
                if listen:
                    listen(self._shape.so_far(events))
        if kind.startswith(_STREAMS):
            return events + self._lines(rest, kind)
        return [
            _sound(
                _value(self._blueprint.hide(rest), as_text=kind.startswith(("text/plain", "text/markdown")))
            )
        ]

    def _lines(self, text: str, kind: str) -> list[Any]:
        lines = [line.rstrip("\r") for line in self._blueprint.hide(text).split("\n")]
        if kind.startswith("text/"):
            lines = [line[5:].removeprefix(" ") for line in lines if line.startswith("data:")]
        return [_sound(_value(line, as_text=True)) for line in lines if line and line != "[DONE]"]


def _pieces(response: httpx.Response, deadline: float) -> Iterator[str]:
    """The library's timeout is for each read, so a reply that drips would never meet it."""
    size = 0
    for piece in response.iter_text():
        if time.monotonic() > deadline:
            raise httpx.ReadTimeout("")
        if (size := size + len(piece)) > _MOST_BYTES:
            raise Failure("format", f"The reply is longer than the limit of {_MOST_BYTES // 2**20} MB.")
        yield piece


def _value(text: str, as_text: bool) -> Any:
    try:
        value = plain(json.loads(text.removeprefix("\ufeff")))
    except (ValueError, RecursionError):
        if as_text and not text.lstrip().startswith(('{"', "<!", "<html")):
            return plain(text)
        raise Failure(
            "format", f"The reply is not JSON: {wire.read_complaint(text)[:200] or '(empty)'}"
        ) from None
    return text if as_text and not isinstance(value, dict | list | str) else value


def _sound(event: Any) -> Any:
    """A service may send an error with HTTP 200, and its message must not pass for the answer."""
    if isinstance(event, dict) and (
        event.get("error") or "error" in (event.get("status"), event.get("type"))
    ):
        said = wire.read_complaint(json.dumps(event))
        raise Failure("status", f"The reply holds an error: {said or 'it does not say which'}", passing=True)
    return event
