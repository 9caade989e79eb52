"""No label is lost or doubled, whatever happens to the page, the connection or the server."""

import itertools
import re
import subprocess
import sys
import threading
from pathlib import Path

import duckdb
from playwright.sync_api import expect

from ragjury.annotation.labelling import task_queue
from ragjury.annotation.workflow import Labels
from ragjury.records import StoreError
from tests.annotation.world import gate_rows
from tests.gui.annotating import claim_on, expect_saved, join, label, votes
from tests.gui.samples import PATIENCE_S, button

CHOICES = {"s": "supported", "u": "unsupported", "c": "cant_tell", "b": "bad_claim"}
# Notes each key with the claim that was on screen, before the widget hears of the key.
WITNESS = """
window.witnessed = [];
addEventListener("keydown", ({ key }) => {
    const claim = document.querySelector(".claim");
    if (claim?.checkVisibility()) witnessed.push([claim.textContent, key]);
}, true);
"""
# Scores until its input is closed, as a new judge each time so that there are always verdicts to write.
SCORER = """
import itertools, sys, threading, time
from ragjury import Project
from tests.fakes import OverlapJudge

stop = threading.Event()
threading.Thread(target=lambda: (sys.stdin.read(), stop.set()), daemon=True).start()

class Slow(OverlapJudge):
    def judge(self, checks):
        print("batch", flush=True)
        time.sleep(0.5)
        return super().judge(checks)

for run in itertools.takewhile(lambda _: not stop.is_set(), itertools.count()):
    Project(sys.argv[1]).score("info_p", judge=Slow(f"run {run}"), cancel=stop)
"""


def stored_events(project):
    with duckdb.connect(project.path / "project.duckdb", read_only=True) as connection:
        return connection.execute("SELECT count(*) FROM labels").fetchall()[0][0]


def test_three_annotators_at_full_speed_outlast_a_killed_server(new_page, project, load, judge, cleanup):
    def spawn(*arguments):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        process = subprocess.Popen(
            [sys.executable, *map(str, arguments)], cwd=Path(__file__).parents[2], **pipes
        )
        cleanup.enter_context(process)
        cleanup.callback(process.kill)
        return process

    def start_server(port):
        process = spawn("-m", "ragjury_gui", "--project", project.path, "--port", port, "--no-browser")
        return process, next(
            found for line in process.stdout if (found := re.search(r"http://\S+:(\d+)", line))
        )

    def witnessed(page):
        return [(claim, CHOICES[key]) for claim, key in page.evaluate("witnessed")]

    def hammer(total):
        """In turns, each presses keys with no pause until `total` of them have met a check."""
        while busy := [page for page in pages.values() if len(witnessed(page)) < total]:
            for page in busy:
                expect(page.locator(".claim")).to_be_visible()
                page.keyboard.type("".join(itertools.islice(keys, min(7, total - len(witnessed(page))))))

    load(*gate_rows(120))
    project.score("info_p", judge=judge)
    project.labels.start_session("info_p", labels=400)
    server, address = start_server(0)
    keys = itertools.cycle("susbuc")
    pages = {name: new_page() for name in ("Ann", "Bo", "Cy")}
    for name, page in pages.items():
        join(page, address[0], name)
        page.evaluate(WITNESS)
    scorer = spawn("-c", SCORER, project.path)
    assert scorer.stdout.readline() == "batch\n"

    hammer(45)
    server.kill()
    server.wait()
    for page in pages.values():
        page.keyboard.type("".join(itertools.islice(keys, 12)))
    assert any(len(votes(project, name)) < len(witnessed(page)) for name, page in pages.items())
    server, _ = start_server(address[1])
    hammer(100)
    for page in pages.values():
        expect_saved(page)
        expect(page.locator(".count")).to_contain_text("100 labelled")

    assert scorer.poll() is None
    later_batches, _ = scorer.communicate(timeout=PATIENCE_S)
    assert (scorer.returncode, bool(later_batches)) == (0, True)
    server.kill()
    server.wait()
    for name, page in pages.items():
        assert votes(project, name) == witnessed(page)
    assert stored_events(project) == 300


def test_labels_outlast_a_reload_a_lost_receipt_and_a_lost_connection(
    page, serve, project, load, judge, monkeypatch
):
    def submit(self, annotator, session, events):
        if full_disk.is_set():
            raise StoreError("The disk is full.")
        if refusing.is_set():
            return task_queue.SubmittedEvents((), {event["event_id"]: "Not today." for event in events})
        return real_submit(self, annotator, session, events)

    def lose_the_receipt(route):
        if "save_labels" not in route.request.post_data:
            return route.continue_()
        route.fetch()
        route.abort()

    full_disk, refusing, real_submit = threading.Event(), threading.Event(), Labels.submit
    monkeypatch.setattr(Labels, "submit", submit)
    load(*gate_rows(20))
    project.score("info_p", judge=judge)
    project.labels.start_session("info_p", labels=80)
    page.context.add_init_script("delete Crypto.prototype.randomUUID")
    join(page, serve(), "Ann")
    state, count = page.locator(".saved"), page.locator(".count")

    full_disk.set()
    claims = label(page, "sss")
    page.keyboard.press("z")
    expect(page.get_by_role("alert")).to_contain_text("The disk is full.")
    page.reload()
    expect(state).to_have_text("4 not saved yet")
    expect(count).to_have_text("2 labelled, 78 to go")
    assert label(page, "s") == claims[2:]

    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    claims += label(other_tab, "s")
    expect(count).to_have_text("4 labelled, 76 to go")
    claims += label(page, "s")
    expect(other_tab.locator(".saved")).to_have_text("7 not saved yet")
    other_tab.close()
    assert votes(project, "Ann") == []

    page.route("**/component_server/", lose_the_receipt)
    full_disk.clear()
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(state).to_have_text("7 not saved yet")
    assert len(votes(project, "Ann")) == 5
    page.unroute_all(behavior="wait")
    expect_saved(page)

    page.context.set_offline(True)
    while page.locator(".claim").is_visible():
        claims += label(page, "s")
    expect(page.get_by_role("heading", name="Waiting for ragjury")).to_be_visible()
    expect(state).to_have_text(f"{len(claims) - 5} not saved yet")
    page.context.set_offline(False)
    expect_saved(page)

    page.evaluate(
        "() => { Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') } }"
    )
    claims += label(page, "s")
    expect(page.locator(".notices")).to_contain_text("storage is full or blocked")
    expect_saved(page)
    assert len(set(claims)) == len(claims) > 25
    assert votes(project, "Ann") == [(claim, "supported") for claim in claims]

    refusing.set()
    refused = claim_on(page)
    page.keyboard.press("u")
    expect(page.get_by_role("alert").filter(has_text="refused")).to_contain_text(
        f"{refused} (unsupported): Not today."
    )
    button(page, "Dismiss").click()
    expect_saved(page)
    assert page.evaluate("Object.keys(localStorage).filter((key) => key.includes('outbox'))") == []
