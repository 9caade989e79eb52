import re

from playwright.sync_api import expect

from ragjury.media import segment_index
from ragjury.records import Index, Segment
from tests.annotation.contest import GRADES, contest_rows, vote, worse
from tests.annotation.recordings import film
from tests.annotation.stored_votes import given_by
from tests.clips import write_clip
from tests.gui.annotating import download, expect_saved, join
from tests.gui.samples import button, region

HOSTILE = "<img src=x onerror=alert(1)></script>"


def side(page, place):
    return page.get_by_role("article", name=f"Answer {place}")


def grades(page):
    return [int(re.search(r"grade (\d)", side(page, place).inner_text())[1]) for place in (1, 2)]


def vote_well(page, keys):
    left, right = grades(page)
    page.keyboard.press(keys[right > left])


def winners(project, name):
    """For each vote: whether the better system won, or else the choice."""
    return [
        {"first": lead > 0, "second": lead < 0}.get(label.choice, label.choice)
        for label in given_by(project.labels, name, 1)
        for lead in [GRADES[label.subject.system] - GRADES[label.subject.rival]]
    ]


def test_a_new_project_is_voted_on_by_keyboard_and_blind(page, project, load, serve):
    load(*(row | {"answer": f"{row['answer']}\n\n- {HOSTILE}\n- Two"} for row in contest_rows(4)))
    url = serve()
    page.goto(f"{url}/annotate")
    page.get_by_label("Metric").select_option(label="Side-by-side votes")
    expect(page.locator(".effort")).to_contain_text("Up to 12 battles among 3 systems")
    page.get_by_label("Your name").fill("Ann")
    button(page, "Start labelling").click()
    expect(side(page, 1).get_by_role("listitem")).to_have_text([HOSTILE, "Two"])
    assert "sys-" not in page.locator(".labelling").inner_html()

    page.keyboard.press("s")
    expect(region(page, "Evidence")).to_contain_text(re.compile(r"Source 1 of answer 1.*Gate \d is red"))
    page.keyboard.press("Escape")
    expect(region(page, "Evidence")).to_be_hidden()
    for keys in [("ArrowLeft", "ArrowRight"), "12"] * 4:
        vote_well(page, keys)
    shown = grades(page)
    for key in "12":
        page.keyboard.press(key)
        page.keyboard.press("z")
        expect(page.locator(".last")).to_have_text(f"Undone. You had chosen Answer {key} is better.")
        assert grades(page) == shown
    for key in "t3b4":
        page.keyboard.press(key)
    expect(page.get_by_role("link", name="See the leaderboard")).to_be_visible()
    expect_saved(page)
    assert winners(project, "Ann") == [*[True] * 8, "tie", "tie", "both_bad", "both_bad"]
    assert "sys-" not in page.locator(".labelling").inner_html()

    button(page, "Back to the sessions").click()
    expect(page.get_by_label("Session 1")).to_contain_text("12 of 12 battles labelled")
    (task,) = vote(project, "Bo", 1, worse)
    page.get_by_role("link", name="Agreement").click()
    expect(page.get_by_role("group", name="Second answer")).to_contain_text(HOSTILE)
    button(page, "Both bad").click()
    expect(page.get_by_text("Settled by your ruling")).to_be_visible()
    assert project.labels.opinions([task.check_id])[task.check_id].ruling.choice == "both_bad"
    page.goto(f"{url}/calibrate")
    expect(page.get_by_label("Metric", exact=True)).to_be_visible()


def test_names_follow_the_vote_and_end_its_undo(page, project, load, serve):
    load(*contest_rows(2))
    project.labels.start_session("arena", reveal=True)
    page.set_viewport_size({"width": 380, "height": 700})
    join(page, serve(), "Ann")
    upper, lower = (side(page, place).bounding_box() for place in (1, 2))
    assert upper["y"] < lower["y"]
    assert 300 < lower["x"] + lower["width"] <= 380
    names = {grade: name for name, grade in GRADES.items()}
    for _ in range(3):
        left, right = (names[grade] for grade in grades(page))
        button(page, "Answer 2 is better").click()
        expect(page.locator(".last")).to_have_text(
            f"Your last vote: Answer 2 is better. Answer 1 was {left}, and answer 2 was {right}."
        )
    page.keyboard.press("z")
    expect(page.locator(".last")).to_contain_text("cannot be undone")
    expect(page.locator(".count")).to_have_text("3 labelled, 3 to go")


def test_a_citation_opens_its_moment_and_rewinding_casts_no_vote(page, project, load, serve, tmp_path):
    row = {"query": "كم سعر التذكرة؟", "sources": [film(tmp_path, "ferry.mp4")]}
    load(
        row | {"system": "a", "answer": "Nine euros [ferry @ 0:06-0:09]."},
        row | {"system": "b", "answer": "- تسعة يورو [1]."},
    )
    project.labels.start_session("arena")
    join(page, serve(), "Ann")
    expect(page.locator(".reply li", has_text="تسعة")).to_have_css("direction", "rtl")
    page.get_by_role("button", name="0:06–0:09").click()
    at = (
        "at => { const v = document.querySelector('video'); return v.readyState > 1 && v.currentTime === at }"
    )
    page.wait_for_function(at, arg=6)
    page.keyboard.press("ArrowLeft")
    page.wait_for_function(at, arg=1)
    expect(page.locator(".count")).to_have_text("0 labelled, 1 to go")
    page.keyboard.press("Escape")
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_text("All done")).to_be_visible()
    (label,) = given_by(project.labels, "Ann", 1)
    assert label.choice == label.shown_left


def test_a_pack_plays_a_spoken_answer_and_its_votes_count(
    browser, cleanup, project, load, tmp_path, monkeypatch
):
    said = Index((Segment("", "Gate 0 earns grade 3.", 0, 2, "speech", "recognised"),))
    monkeypatch.setattr(segment_index, "transcribe", lambda *_: said)
    spoken, *rows = contest_rows(1)
    load(spoken | {"answer": {"path": write_clip(tmp_path / "reply.mp4").name}}, *rows)
    project.labels.start_session("arena", overlap=0)
    project.labels.pack(tmp_path / "pack.html", "Bo")
    assert vote(project) == ()

    page = cleanup.enter_context(browser.new_context(offline=True)).new_page()
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: faults.append(line.text))
    page.goto((tmp_path / "pack.html").as_uri())
    button(page, "Start labelling").click()
    lefts = []
    for _ in range(3):
        if 3 in grades(page):
            side(page, 1).get_by_role("heading").click()
            page.keyboard.press("Space")
            page.wait_for_function("() => document.querySelector('video').currentTime > 0")
        lefts.append(grades(page)[0])
        vote_well(page, "12")
    project.labels.import_files(download(page, button(page, "Download labels").last, tmp_path))
    assert (winners(project, "Bo"), faults) == ([True] * 3, [])
    votes = given_by(project.labels, "Bo", 1)
    assert [GRADES[v.subject.system if v.shown_left == "first" else v.subject.rival] for v in votes] == lefts
    assert project.arena.rank().ratings[0].system == "sys-alpha"
