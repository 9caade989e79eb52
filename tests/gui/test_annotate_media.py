from dataclasses import replace

import pytest
from playwright.sync_api import expect

from ragjury.media.probe import probe
from ragjury.records import Segment
from tests.annotation.recordings import CLAIMS, answer, film, index
from tests.annotation.stored_votes import given_by
from tests.clips import card
from tests.gui.annotating import claim_on, download, expect_saved, join
from tests.gui.samples import button

MOMENTS = dict(zip(CLAIMS, (4, 8, 0), strict=True))


def expect_player(page, condition):
    page.wait_for_function(
        f"() => {{ const v = document.querySelector('video, audio'); return {condition} }}"
    )


def expect_at(page, seconds):
    expect_player(page, f"v.readyState > 1 && v.paused && Math.abs(v.currentTime - {seconds}) < 0.01")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def marks(project, name):
    votes = given_by(project.labels, name, 1)
    return [(vote.choice, vote.tags, vote.moment and vote.moment.seconds) for vote in votes]


@pytest.fixture
def offline(browser, cleanup):
    """Open a pack with no network. The test fails if the page throws, or its policy blocks anything."""
    faults = []

    def offline(path):
        context = browser.new_context(offline=True, viewport={"width": 1280, "height": 720})
        cleanup.callback(context.close)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: faults.append(line.text))
        page.goto(path.as_uri())
        button(page, "Start labelling").click()
        return page

    yield offline
    assert faults == []


def test_a_video_is_played_marked_and_kept_between_checks(page, project, load, serve, tmp_path):
    load(answer(film(tmp_path)))
    project.labels.start_session("info_p_collection", overlap=0)
    join(page, serve(), "Ann")
    expect_at(page, MOMENTS[claim_on(page)])
    expect(page.locator(".cue[data-lit=likely]")).to_contain_text(claim_on(page)[:9])
    page.evaluate("() => { window.loads = 0; addEventListener('loadstart', () => loads++, true) }")

    press(page, "ArrowLeft", "ArrowLeft", "Shift+ArrowRight", "ArrowRight")
    expect_at(page, 9)
    expect(page.locator(".cue[aria-current]")).to_contain_text("Dogs ride free.")
    press(page, "t", "a", "v")
    page.get_by_text("The ferry leaves at noon.").last.click()
    press(page, "+")
    expect_player(page, "!v.paused && v.currentTime < 4 && v.playbackRate === 1.25")
    press(page, "s")
    expect_at(page, MOMENTS[claim_on(page)])
    expect(page.locator(".moment")).to_be_empty()

    press(page, "z")
    expect_at(page, 9)
    expect(page.locator(".moment")).to_contain_text("0:09")
    expect(page.get_by_label("Sound")).to_be_checked()
    page.get_by_label("Picture").click()
    press(page, "ArrowLeft", "ArrowLeft")
    expect_at(page, 0)
    # The browser's own play button must not keep the keys.
    box = page.locator("video").bounding_box()
    page.mouse.click(box["x"] + 24, box["y"] + box["height"] - 48)
    expect_player(page, "!v.paused && document.activeElement !== v")
    press(page, "Space")
    expect_player(page, "v.paused")
    press(page, "s", "t", "t", "u", "?")
    expect(page.get_by_role("dialog")).to_contain_text("Play or pause")
    expect_saved(page)
    assert marks(project, "Ann") == [("supported", ("audio",), 9), ("unsupported", (), None)]
    assert page.evaluate("loads") == 0


def test_a_clip_opens_at_its_range_and_says_why_it_cannot_play(page, project, load, serve, tmp_path):
    source = film(tmp_path, "ferry.avi", video="mpeg4", audio="mp3")
    load({"answer": "Whales sing [ferry @ 0:06-0:07].", "sources": [source]})
    project.labels.start_session("cite_p_collection", hints=False)
    page.route("**/media/*", lambda route: route.fulfill(status=503))
    join(page, serve(), "Ann")
    expect(page.locator(".load-state")).to_contain_text("Making a copy that this browser can play")
    page.unroute("**/media/*")
    expect(page.locator(".cited")).to_have_text("Only 0:06 to 0:07 of this recording counts.")
    expect_at(page, 6)
    press(page, "Space")
    expect_player(page, "v.paused && v.currentTime >= 7 && v.currentTime < 10 && v.videoWidth > 0")
    press(page, "ArrowLeft", "t")
    expect(page.locator(".last")).to_contain_text("outside the part that counts")

    (tmp_path / "ferry.avi").unlink()
    page.reload()
    expect(page.locator(".load-state")).to_contain_text("This recording cannot be played")
    expect(page.locator(".check")).not_to_contain_text("ferry.avi")


def test_a_long_transcript_follows_until_it_is_scrolled(offline, project, load, tmp_path):
    said = [
        Segment("", f"Line {n} שלום", n / 100, (n + 1) / 100, "speech", "recognised") for n in range(1200)
    ]
    load(answer(film(tmp_path, "talk.m4a", cues=(), video=None), claims=["Line 700 is said."]))
    index(project, audio=tuple(said))
    project.labels.start_session("grounding")
    project.labels.pack(tmp_path / "pack.html", "Bo")
    page = offline(tmp_path / "pack.html")
    expect(page.locator(".wording")).to_have_text("Recognised speech, which may hold errors")
    expect(page.locator(".marks .switch")).to_have_text(["SoundA"])
    current = page.locator(".cue[aria-current]")
    expect(page.locator(".cue[data-lit]")).to_be_in_viewport()
    press(page, "ArrowLeft")
    expect_at(page, 2)
    expect(current).to_be_in_viewport()

    page.locator(".cues").hover()
    page.mouse.wheel(0, -100_000)
    expect(page.get_by_text("Line 0 ")).to_be_in_viewport()
    press(page, "Space")
    expect_player(page, "v.currentTime > 2.6")
    press(page, "Space")
    expect(page.get_by_text("Line 0 ")).to_be_in_viewport()
    button(page, "Follow playback").click()
    expect(current).to_be_in_viewport()
    page.get_by_label("Search the evidence").fill("line 1111")
    expect(page.locator("mark.current")).to_be_in_viewport()
    expect_at(page, 11.11)


def test_a_pack_shows_every_medium_and_returns_its_marks(offline, project, load, tmp_path):
    card("Gate 4").save(tmp_path / "sign.tiff")
    card("Timetable").save(tmp_path / "times.pdf", creationDate=None, modDate=None)
    frame, read = Segment("", "", 0, 0, "frame"), Segment("", "Gate <b>4</b>", 0, 0, "ocr")
    page_two = Segment("", "Boats leave hourly.", 0, 19, page=2)
    films = film(tmp_path), film(tmp_path, "other.avi", cues=[(1, 2, "Hello.")], video="mpeg4", audio="mp3")
    load(answer(*films, {"path": "sign.tiff"}, {"path": "times.pdf"}, claims=CLAIMS[:1]))
    index(project, image=(read,), pdf=(replace(frame, page=1), page_two))
    project.labels.start_session("info_p_collection")
    project.labels.pack(tmp_path / "pack.html", "Bo")
    page = offline(tmp_path / "pack.html")

    expect(page.locator(".cue[data-lit=likely]")).to_be_in_viewport()
    for picture in page.locator(".enlarge").all():
        picture.scroll_into_view_if_needed()
    page.wait_for_function(
        "() => [...document.querySelectorAll('.enlarge img')].filter((i) => i.naturalWidth).length == 2"
    )
    image, pdf = (page.locator(f"[data-kind={kind}]") for kind in ("image", "pdf"))
    expect(image).to_contain_text(read.text)
    expect(pdf.locator(".sheet")).to_have_text(["Page 1", "Page 2Boats leave hourly."])
    assert probe(download(page, pdf.get_by_role("link"), tmp_path)).kind == "pdf"
    image.get_by_role("button").click()
    expect(page.get_by_role("dialog").get_by_role("img")).to_be_visible()
    press(page, "u", "Escape")

    page.get_by_text("Hello.").click()
    page.wait_for_function(
        "() => [...document.querySelectorAll('video')].some((v) => v.currentTime > 1.1 && !v.paused)"
    )
    press(page, "Space", "ArrowLeft", "ArrowLeft", "ArrowRight", "t", "o", "s")
    expect(page.locator(".count")).to_have_text("1 labelled, 0 to go")
    page.reload()
    press(page, "z")
    expect(page.locator(".moment")).to_contain_text("0:05 in source")
    press(page, "s")
    project.labels.import_files(download(page, button(page.locator(".ending"), "Download labels"), tmp_path))
    assert marks(project, "Bo") == [("supported", ("ocr",), 5)]
    (vote,) = given_by(project.labels, "Bo", 1)
    assert project.source(vote.moment.source).media.file.endswith("other.avi")
