"""With logins, a stranger reaches nothing and an annotator only their own queue."""

import json
import re
import subprocess
import sys
from itertools import takewhile
from types import SimpleNamespace

import httpx
import pytest
from playwright.sync_api import expect

from ragjury_gui import access
from ragjury_gui.access import SignIns
from ragjury_gui.listen_address import listen
from ragjury_gui.pages import PAGES, app_shell
from tests.gui.annotating import expect_saved, label, votes
from tests.gui.samples import button


@pytest.fixture
def site(open_workspace, tower, cleanup):
    from ragjury_gui.server import Server

    workspace = open_workspace()
    logins = SignIns(workspace)
    server = cleanup.enter_context(Server(workspace, cleanup.enter_context(listen("127.0.0.1", 0)), logins))

    def client(name=None, password=None):
        made = cleanup.enter_context(httpx.Client(base_url=server.url, timeout=60, trust_env=False))
        if name:
            made.post("/login", data={"name": name, "password": password})
        return made

    owner = client("owner", logins.owner_password)
    components = owner.get("/config").json()["components"]
    functions = [(each["id"], name) for each in components for name in each["props"].get("server_fns") or ()]
    return SimpleNamespace(
        url=server.url, workspace=workspace, client=client, owner=owner, functions=functions
    )


def call(client, function, **arguments):
    body = {"session_hash": "t", "component_id": function[0], "fn_name": function[1]}
    return client.post("/gradio_api/component_server/", json=body | {"data": {"arguments": arguments}})


def test_a_stranger_gets_nothing_but_the_door(site, tower):
    _, password = tower.labels.logins.add("ann")
    for stranger in (site.client(), site.client("ann", password + "x"), site.client("owner", password)):
        paths = ["/", "/config", "/gradio_api/info", "/ui/kit/frame.js", *(f"/{page.name}" for page in PAGES)]
        assert {stranger.get(path).status_code for path in paths} == {401}
        assert call(stranger, site.functions[0]).status_code == 401
    assert stranger.get("/results", headers={"accept": "text/html"}).headers["location"] == "/login"
    assert stranger.post("/login", content=b"x" * 10_000).status_code == 413


def test_an_annotator_reaches_only_the_queue(site, tower):
    ann = site.client(*tower.labels.logins.add("ann"))
    pages = {page.name: ann.get(f"/{page.name}").status_code for page in PAGES}
    assert pages == dict.fromkeys(pages, 403) | {"annotate": 200}
    assert ann.get(f"/gradio_api/file={tower.path}/project.duckdb").status_code == 404

    (annotate,) = [page for page in PAGES if page.for_annotators]
    allowed = {function.__name__ for function in (*app_shell.FOR_ANNOTATORS, *annotate.for_annotators)}
    replies = [(name, call(ann, (id, name)).json()) for id, name in site.functions]
    assert {name for name, reply in replies if "owner can" not in reply.get("error", "")} == allowed
    assert "sloppy" not in json.dumps(replies) and str(tower.path) not in json.dumps(replies)

    status = next(function for function in site.functions if function[1] == "status")
    posing = call(ann, status, user={"name": None, "owner": True}).json()
    assert posing["value"]["user"] == {"name": "ann", "owner": False}
    assert call(site.owner, status).json()["value"]["user"]["owner"]


def test_a_cookie_outlasts_a_restart_but_not_its_login(open_workspace, tower, tmp_path, monkeypatch):
    workspace = open_workspace()
    cookie = SignIns(workspace).sign_in(*tower.labels.logins.add("Zoë.b"))
    restarted = SignIns(workspace)
    assert restarted.user(cookie) == access.User("Zoë.b", owner=False)
    assert [restarted.user(forged) for forged in (cookie[cookie.index(".") :], cookie[:-1], "é", "")] == [
        None
    ] * 4
    with monkeypatch.context() as later:
        later.setattr(access.time, "time", lambda: 1e12)
        assert restarted.user(cookie) is None
    workspace.open(tmp_path / "another")
    assert restarted.user(cookie) is None
    workspace.open(tower.path)
    assert restarted.user(cookie)
    tower.labels.logins.add("Zoë.b")
    assert restarted.user(cookie) is None


def test_signing_in_and_being_signed_out(site, tower, page):
    name, password = tower.labels.logins.add("ann")
    page.goto(f"{site.url}/results")
    for attempt in ("wrong", password):
        expect(page.get_by_role("alert")).to_have_count(int(attempt == password))
        page.get_by_label("Name").fill(name)
        page.get_by_label("Password").fill(attempt)
        page.keyboard.press("Enter")
    expect(page.get_by_role("navigation", name="Pages").get_by_role("link")).to_have_text(["Annotate"])
    tower.labels.logins.remove(name)
    expect(page).to_have_url(f"{site.url}/login")


def test_a_host_beyond_loopback_turns_logins_on(tower):
    flags = ["--host", "0.0.0.0", "--port", "0", "--no-browser", "--project", tower.path]
    with subprocess.Popen(
        [sys.executable, "-m", "ragjury_gui", *flags], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            printed = "".join(takewhile(lambda line: "Ctrl-C" not in line, server.stdout))
            url, password = re.search(r"(http://\S+).*password (\S+)", printed, re.DOTALL).groups()
            with httpx.Client(
                base_url=url, headers={"host": "desk.example"}, timeout=60, trust_env=False
            ) as client:
                assert client.get("/results").status_code == 401
                cookie = client.post("/login", data={"name": "owner", "password": password}).headers[
                    "set-cookie"
                ]
                assert client.get("/results", headers={"cookie": cookie.partition(";")[0]}).status_code == 200
        finally:
            server.terminate()


@pytest.mark.parametrize("name", ["owner", "ann"])
def test_signing_out_ends_that_cookie_for_good(site, tower, name):
    restarted = SignIns(site.workspace)
    password = restarted.owner_password if name == "owner" else tower.labels.logins.add(name)[1]
    leaving, staying, replaced = (site.client(name, password) for _ in range(3))
    cookies = [dict(client.cookies) for client in (leaving, staying, replaced)]
    leaving.post("/logout")
    replaced.post("/login", data={"name": name, "password": password})
    stranger = site.client()
    sent = [{"cookie": "=".join(*cookie.items())} for cookie in cookies]
    assert [stranger.get("/signed-in", headers=each).status_code for each in sent] == [401, 204, 401]
    assert [bool(restarted.user(*cookie.values())) for cookie in cookies] == [False, True, False]


def test_a_page_stops_when_another_tab_signs_in_and_saves_once_its_person_is_back(site, tower, page):
    passwords = dict(map(tower.labels.logins.add, ("ann", "ben")))
    tower.labels.start_session("info_p")
    tower.labels.start_session("info_r")

    def sign_in(name):
        page.request.post(f"{site.url}/login", form={"name": name, "password": passwords[name]})

    sign_in("ann")
    page.goto(f"{site.url}/annotate")
    options = page.get_by_label("Session").locator("option")
    expect(options).to_have_count(2)
    titles = {title.partition(":")[2] for title in options.all_inner_texts()}
    button(page, "Start labelling").click()
    label(page, "s")
    expect_saved(page)
    unaware = "**/component_server/**"
    page.route(unaware, lambda route: route.abort())
    sign_in("ben")
    label(page, "u")
    page.unroute(unaware)
    expect(page.locator("#main")).to_contain_text("1 label not saved yet", timeout=15_000)
    expect(page.get_by_role("heading", name="Someone else has signed in")).to_be_visible()
    assert (len(votes(tower, "ann", 2)), votes(tower, "ben", 2)) == (1, [])
    sign_in("ann")
    expect_saved(page)
    assert [choice for _, choice in votes(tower, "ann", 2)] == ["supported", "unsupported"]
    assert len(titles) == 2


def test_labels_are_never_filed_under_another_login(site, tower):
    session = tower.labels.start_session("info_p").id
    ben = site.client(*tower.labels.logins.add("ben"))
    events = [
        {"event_id": "e", "check_id": tower.labels.take("ann").tasks[0].check_id, "choice": "supported"}
    ]
    save = next(function for function in site.functions if function[1] == "save_labels")
    reply = call(ben, save, annotator="ann", session=session, events=events).json()
    assert votes(tower, "ben") == [] and 'signed in as "ben"' in reply["error"]
