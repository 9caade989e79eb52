"""Keeps other web sites away from the server, and the pages away from other web sites."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ragjury_gui.listen_address import is_loopback

_RESPONSE_HEADERS = {
    # Gradio needs inline scripts and eval. What this forbids is any other host, and being framed.
    "Content-Security-Policy": (
        "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; "
        "form-action 'self'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# Gradio also has routes that take uploads, serve files and fetch URLs. The pages use none of them.
_GRADIO_API = "/gradio_api/"
_OPEN_GRADIO_ROUTES = {"component_server", "info"}


class Guard:
    """Every request passes through here: pages, static files and server functions."""

    def __init__(self, app: ASGIApp, any_host: bool) -> None:
        self._app = app
        self._any_host = any_host

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_RESPONSE_HEADERS)
                if not scope["path"].startswith("/assets/"):  # Only those have a hash in their name.
                    headers["Cache-Control"] = "no-cache"
            await send(message)

        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
        else:
            respond = _refusal(scope, self._any_host) or self._app
            await respond(scope, receive, send_with_headers)


def _refusal(scope: Scope, any_host: bool) -> PlainTextResponse | None:
    headers = Headers(scope=scope)
    host = headers.get("host", "")
    # A site can point its own name at 127.0.0.1, but the browser then sends that name as the host.
    # With logins any name will do, since no cookie goes to that site's.
    if not (any_host or is_loopback(_name(host))):
        return PlainTextResponse("ragjury answers only at localhost or 127.0.0.1.", 403)
    if _from_another_site(headers, host, scope.get("method", "")):
        return PlainTextResponse("ragjury takes no requests from other web sites.", 403)
    path = scope["path"]
    if path.startswith(_GRADIO_API) and path.removeprefix(_GRADIO_API).rstrip("/") not in _OPEN_GRADIO_ROUTES:
        return PlainTextResponse("Not found.", 404)
    return None


def _name(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _from_another_site(headers: Headers, host: str, method: str) -> bool:
    """Following a link from elsewhere is fine: loading a page changes nothing."""
    if "origin" in headers:
        return headers["origin"].partition("://")[2] != host
    follows_link = method == "GET" and headers.get("sec-fetch-mode") == "navigate"
    return headers.get("sec-fetch-site") in ("cross-site", "same-site") and not follows_link
