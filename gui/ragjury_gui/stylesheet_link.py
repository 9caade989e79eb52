"""Links a style sheet from each page's own HTML.

Gradio applies `css` and `head` from a script, by when its logo and navigation have already flashed by.
"""

from collections.abc import Collection

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_ANCHOR = b"<head>"
_LINK = b'<link rel="stylesheet" href="/ui/kit/gradio.css">'


class EarlyStyle:
    def __init__(self, app: ASGIApp, paths: Collection[str]) -> None:
        self._app = app
        self._paths = paths

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_link(message: Message) -> None:
            if message["type"] == "http.response.start":
                del MutableHeaders(scope=message)["content-length"]
            elif "body" in message:
                message["body"] = message["body"].replace(_ANCHOR, _ANCHOR + _LINK, 1)
            await send(message)

        if scope["type"] == "http" and scope["path"] in self._paths:
            del MutableHeaders(scope=scope)["accept-encoding"]
            await self._app(scope, receive, send_with_link)
        else:
            await self._app(scope, receive, send)
