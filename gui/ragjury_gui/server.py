"""Builds the Gradio app from the list of pages, and serves it."""

import json
import mimetypes
import os
import socket
import threading
import time
import warnings
from pathlib import Path
from typing import Self

# Gradio reads this when it is imported.
os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"

import gradio as gr
import uvicorn
from fastapi import FastAPI
from fastapi.responses import RedirectResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp

import ragjury
from ragjury import RagjuryError
from ragjury_gui.access import SignIns
from ragjury_gui.listen_address import url_of
from ragjury_gui.media_routes import media_routes
from ragjury_gui.origin_guard import Guard
from ragjury_gui.pages import PAGES, STAGES, Page, app_shell
from ragjury_gui.script_api import expose
from ragjury_gui.sign_in import SignInGate
from ragjury_gui.stylesheet_link import EarlyStyle
from ragjury_gui.workspace import Workspace

STATIC = Path(__file__).parent / "static"


class Server:
    """Serves a workspace from a thread of its own, for as long as the `with` block lasts."""

    def __init__(self, workspace: Workspace, listener: socket.socket, logins: SignIns | None = None) -> None:
        self.url = url_of(listener)
        config = uvicorn.Config(
            build(workspace, logins), log_level="warning", ws="none", timeout_graceful_shutdown=2
        )
        self._uvicorn = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._uvicorn.run, args=([listener],), daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        while not self._uvicorn.started:
            if not self._thread.is_alive():
                raise RagjuryError("The web server did not start. The lines above say why.")
            time.sleep(0.01)
        return self

    def __exit__(self, *_: object) -> None:
        self._uvicorn.should_exit = True
        self._thread.join()

    def wait(self) -> None:
        """Block until interrupted. On Windows, Ctrl-C reaches a sleep but not a join."""
        while self._thread.is_alive():
            time.sleep(0.5)


def build(workspace: Workspace, logins: SignIns | None) -> ASGIApp:
    blocks = gr.Blocks(title="ragjury", analytics_enabled=False)
    for page in PAGES:
        blocks.route(page.title, page.name, show_in_navbar=False)
    # Gradio builds a whole app each time that a block is left, so all the pages share one.
    with blocks:
        for page in PAGES:
            blocks.current_page = page.name
            _widget(page, workspace, logins is not None)

    app = FastAPI(openapi_url=None)

    @app.get("/")
    def front_door() -> RedirectResponse:
        return RedirectResponse("/results" if workspace.has_answers() else "/data")

    @app.get("/signed-in", status_code=204)
    def signed_in() -> None:
        """Lets a page tell a lapsed login, which the gate refuses, from a server that is gone."""

    app.include_router(media_routes(workspace))
    # The Windows registry can hold a type for .js under which browsers refuse modules.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/ui", StaticFiles(directory=STATIC))
    app.mount("/plotly", StaticFiles(packages=[("plotly", "package_data")]))
    app.mount(
        "/widget",
        StaticFiles(directory=Path(ragjury.__file__).parent / "annotation" / "widget"),
    )
    # Gradio gives this warning even when told not to render on the server.
    warnings.filterwarnings("ignore", "SSR mode is not supported")
    gr.mount_gradio_app(
        app,
        blocks,
        "/",
        theme=_theme(),
        favicon_path=str(STATIC / "kit" / "icon.svg"),
        footer_links=[],
        run_history=False,
        enable_monitoring=False,
        ssr_mode=False,
        mcp_server=False,
        pwa=False,
    )
    pages = EarlyStyle(app, [f"/{page.name}" for page in PAGES])
    return Guard(SignInGate(pages, logins), any_host=logins is not None)


def _widget(page: Page, workspace: Workspace, logins: bool) -> None:
    """A page is one widget, which its script fills. No user's text goes through Gradio's templates."""
    pages = [
        {"name": each.name, "title": each.title, "annotators": bool(each.for_annotators)}
        | {"stage": stage, "purpose": purpose}
        for stage, purposes in STAGES.items()
        for each, purpose in purposes.items()
    ]
    site = {"page": page.name, "pages": pages, "logins": logins}
    shared = (*app_shell.FOR_ANNOTATORS, *page.for_annotators)
    functions = dict.fromkeys((*app_shell.FUNCTIONS, *page.functions, *shared))
    # By its full address: Chromium resolves a bare path against the last port that ran the same script.
    script = "import(`${location.origin}/ui/kit/frame.js`)"
    gr.HTML(
        html_template='<div id="app"></div>',
        js_on_load=f"{script}.then((frame) => frame.start(server, {json.dumps(site)}));",
        apply_default_css=False,
        server_functions=[expose(function, workspace, function in shared) for function in functions],
    )


def _theme() -> gr.themes.Base:
    """What shows before a page's own style sheets arrive."""
    theme = gr.themes.Base(font=["system-ui", "sans-serif"], font_mono=["ui-monospace", "monospace"])
    return theme.set(body_background_fill="#f6f7f9", body_background_fill_dark="#12151b")
