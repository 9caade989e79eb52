"""A server in this process, and a Chromium page that points at it."""

import os
import shutil
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from ragjury.records.remedies import worded_by
from ragjury_gui.home_folder import Home
from ragjury_gui.listen_address import listen
from ragjury_gui.wording import PAGE_WORDING
from ragjury_gui.workspace import Workspace
from tests.gui.samples import PATIENCE_S, TOWER, HeldJudge

expect.set_options(timeout=1000 * PATIENCE_S)


def pytest_itemcollected(item):
    if "browser" in item.fixturenames:
        item.add_marker(pytest.mark.browser)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("RAGJURY_HOME", str(tmp_path / "home"))
    return Home.of_user()


@pytest.fixture(autouse=True)
def text_only_demo(monkeypatch):
    """The demo's media need real models."""
    monkeypatch.setattr("ragjury_gui.workspace.DEMO_MEDIA", "absent.jsonl")


@pytest.fixture(autouse=True)
def page_wording():
    """For tests that call a page's function themselves. The server's threads do not inherit it."""
    with worded_by(PAGE_WORDING):
        yield


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def held(cleanup):
    """A scripted judge that judges a batch only when the test lets it."""
    judge = HeldJudge()
    yield judge
    judge.release()


@pytest.fixture
def open_workspace(home, project, judge, cleanup):
    """Open a workspace: on the `project` fixture with the scripted judge, unless told otherwise."""

    def open_workspace(folder=project.path, judge=judge):
        workspace = Workspace(home, folder, judge)
        cleanup.callback(workspace.close)
        return workspace

    return open_workspace


@pytest.fixture
def serve(open_workspace, cleanup):
    """Serve a workspace, with `open_workspace`'s arguments, on a free port. Returns the address."""
    from ragjury_gui.server import Server  # Importing Gradio takes seconds, which other tests are spared.

    def serve(**options):
        listener = cleanup.enter_context(listen("127.0.0.1", 0))
        return cleanup.enter_context(Server(open_workspace(**options), listener)).url

    return serve


@pytest.fixture
def tower(project, load, judge):
    """The project, with the two systems of `TOWER` scored."""
    load(*TOWER)
    project.score(judge=judge)
    return project


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def new_page(browser, cleanup):
    """Open a 1280x720 page. The test fails if its scripts throw, or if it turns to another host."""
    faults = []

    def on_request(request):
        address = urlsplit(request.url)
        if address.scheme not in ("data", "blob") and address.hostname != "127.0.0.1":
            faults.append(f"requested {request.url}")

    def new_page(**options):
        context = browser.new_context(viewport={"width": 1280, "height": 720}, **options)
        contexts.callback(context.close)
        context.set_default_timeout(1000 * PATIENCE_S)
        page = context.new_page()
        page.on("request", on_request)
        page.on("pageerror", lambda error: faults.append(f"threw {error}"))
        page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
        return page

    with ExitStack() as contexts:
        yield new_page
    assert faults == []


@pytest.fixture
def page(new_page):
    return new_page()
