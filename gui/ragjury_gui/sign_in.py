"""Lets a request through only as far as its user may go, and serves the sign-in page."""

from pathlib import Path
from urllib.parse import parse_qs

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from ragjury_gui.access import OWNER, SESSION_S, SignIns, User

# Where the user is left in the request, for `calls.py` and `media.py`.
USER = "ragjury.user"
ANNOTATORS_PAGE = "/annotate"

_FORM = (Path(__file__).parent / "static" / "login" / "page.html").read_text(encoding="utf-8")
_LONGEST_FORM = 4096
_PUBLIC = {"/ui/kit/theme.css", "/ui/kit/icon.svg", "/ui/login/page.css"}
# Everything else is the owner's. These hold code and styles, but for the server functions, which
# `calls.py` checks one by one, and the media, which `media.py` does.
_ANNOTATORS = {ANNOTATORS_PAGE, "/signed-in", "/config", "/theme.css", "/favicon.ico", "/manifest.json"}
_ANNOTATORS |= {"/gradio_api/component_server", "/gradio_api/info"}
_ANNOTATORS_FOLDERS = ("/ui/", "/widget/", "/assets/", "/static/", "/media/")


class SignInGate:
    def __init__(self, app: ASGIApp, logins: SignIns | None) -> None:
        self._app = app
        self._logins = logins

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or self._logins is None:
            await self._app({**scope, USER: OWNER}, receive, send)
            return
        request = Request(scope, receive)
        user = await run_in_threadpool(self._logins.user, request.cookies.get(_cookie_name(request), ""))
        if scope["path"] in ("/login", "/logout"):
            respond: ASGIApp = await _door(request, self._logins)
        else:
            respond = _refusal(request, user) or self._app
        await respond({**scope, USER: user}, receive, send)


def _refusal(request: Request, user: User | None) -> Response | None:
    path = request.scope["path"]
    if path in _PUBLIC or (user and user.owner):
        return None
    if user and (path.removesuffix("/") in _ANNOTATORS or path.startswith(_ANNOTATORS_FOLDERS)):
        return None
    if request.method == "GET" and "text/html" in request.headers.get("accept", ""):
        return RedirectResponse(ANNOTATORS_PAGE if user else "/login", 303)
    return (
        PlainTextResponse("This is for the owner.", 403) if user else PlainTextResponse("Sign in first.", 401)
    )


async def _door(request: Request, logins: SignIns) -> Response:
    if request.method != "POST":
        return HTMLResponse(_FORM)
    earlier = request.cookies.get(_cookie_name(request), "")
    if request.scope["path"] == "/logout":
        logins.sign_out(earlier)
        response = RedirectResponse("/login", 303)
        response.delete_cookie(_cookie_name(request))
        return response
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > _LONGEST_FORM:
            return PlainTextResponse("That is too long for a name and a password.", 413)
    form = parse_qs(body.decode(errors="replace"))
    cookie = await run_in_threadpool(logins.sign_in, form.get("name", [""])[0], form.get("password", [""])[0])
    if cookie is None:
        return HTMLResponse(_FORM.replace(' role="alert" hidden', ' role="alert"'), 401)
    logins.sign_out(earlier)  # The browser is about to forget it, so nobody could end it later.
    response = RedirectResponse("/", 303)
    secure = request.url.scheme == "https"
    response.set_cookie(
        _cookie_name(request), cookie, SESSION_S, httponly=True, samesite="lax", secure=secure
    )
    return response


def _cookie_name(request: Request) -> str:
    """Browsers share cookies between the ports of one host."""
    return f"ragjury-{request.scope['server'][1]}"
