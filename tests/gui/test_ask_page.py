import base64
import json
import re
import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect

from ragjury import Pipeline, Service
from ragjury.media import segment_index
from ragjury.models import whisper_files
from ragjury.records import Index
from tests.clips import write_clip, write_subtitles
from tests.fakes import write_jsonl
from tests.gui.samples import HOSTILE, button
from tests.live.rag import RagService
from tests.media.drawn import printed, write_pdf
from tests.servers import ChatServer, Response

SPOKEN = Path(__file__).parents[2] / "assets" / "demo" / "media" / "announcement.mp3"
# A microphone that hears this file.
MICROPHONE = """(data) => {
  navigator.mediaDevices.getUserMedia = async () => {
    const context = new AudioContext();
    const buffer = await context.decodeAudioData(Uint8Array.from(atob(data), (c) => c.charCodeAt(0)).buffer);
    const source = new AudioBufferSourceNode(context, { buffer });
    const out = context.createMediaStreamDestination();
    source.connect(out);
    source.onended = () => (window.spoken = true);
    source.start(0, 4.5, 3);
    return out.stream;
  };
}"""


@pytest.fixture
def documents(tmp_path, monkeypatch):
    folder = tmp_path / "documents"
    write_clip(folder / "tour.mp4", seconds=8)
    write_subtitles(folder / "tour.vtt", (3, 7, "The night train leaves at ten."))
    write_pdf(folder / "fares.pdf", printed("A bed on the night train costs forty euros."))
    (folder / "rules.txt").write_text("Dogs may ride the night train for free.")
    monkeypatch.setattr(segment_index, "look", lambda *_: Index())
    return folder


def ask(page, question):
    page.get_by_label("Your question").fill(question)
    page.keyboard.press("Enter")


def expect_it_to_play(page):
    video = "document.querySelector('.evidence video')"
    page.wait_for_function(f"{video}?.currentTime > 3.1 && {video}.played.start(0) > 2.9")


def test_answers_stream_in_unnamed_and_the_marks_follow_the_vote(page, serve, project, documents, cleanup):
    go_on = threading.Event()

    def stream():
        yield f"data: {json.dumps({'token': HOSTILE})}\n\n"
        go_on.wait(60)
        yield f"data: {json.dumps({'token': ' Trains fly [1].', 'sources': ['Trains roll.']})}\n\n"

    service = cleanup.enter_context(RagService())
    service.script = lambda *_: Response(200, stream, {"Content-Type": "text/event-stream"})
    server = cleanup.enter_context(ChatServer(lambda call: "The night train leaves at ten [1]."))
    page.goto(f"{serve()}/ask")
    expect(page.locator("h1")).to_have_text("Asking takes two live systems")
    project.live.define("dreamer", Service(service.url))
    project.live.define("reader", Pipeline(server.spec, documents))
    ask(page, "When does the night train leave?")
    dreamer, reader = (page.locator(".side", has_text=text) for text in ("onerror", "leaves at ten"))
    expect(dreamer.locator(".growing")).to_have_text(HOSTILE)
    expect(button(page, "Tie t")).to_be_disabled()
    go_on.set()
    expect(button(page, "Tie t")).to_be_enabled()
    expect(page.locator(".side :is(.tag, .claim, img)")).to_have_count(0)

    reader.get_by_role("button", name="Citation 1: tour.mp4 at 0:03").click()
    expect_it_to_play(page)
    page.keyboard.press(reader.locator("h2").inner_text()[-1])
    expect(page.locator(".ballot")).to_contain_text("You chose reader. The vote is saved.")
    expect(reader.locator(".claims h3")).to_have_text("The judge finds 1 of 1 claim in its sources")
    dreamer.get_by_role("button", name="Trains fly").click()
    expect(page.locator(".evidence mark")).to_have_text("Trains roll.")
    assert [(row.system, row.wins) for row in project.arena.rank().ratings] == [("reader", 1), ("dreamer", 0)]


def test_typing_casts_no_vote_and_a_vote_is_seen_in_the_arena_or_undone(page, serve, project, cleanup):
    for name in ("one", "other"):
        project.live.define(name, Service(cleanup.enter_context(RagService()).url))
    judged = [{"model_a": "x", "model_b": "y", "winner": "model_a", "judge": "gpt-4"}] * 3
    project.arena.import_votes(write_jsonl(project.path.parent / "judged.jsonl", judged), judge="gpt-4")
    page.goto(f"{serve()}/ask")
    ask(page, "When did the mill of Ashby open?")
    expect(button(page, "Tie t")).to_be_enabled()
    page.keyboard.type("the next one")
    expect(page.get_by_label("Your question")).to_have_value("the next one")
    page.keyboard.press("Escape")
    page.keyboard.type("the best of both")
    page.locator("h1").click()
    page.keyboard.press("1")
    expect(page.locator(".ballot")).to_contain_text("You chose")
    assert [vote.share for vote in project.live.typed_votes()] == [1]

    page.get_by_role("link", name="See the arena").click()
    expect(page.locator(".headline")).to_contain_text("1 vote of people")
    page.go_back()
    button(page, "Undo").click()
    expect(page.locator(".ballot")).to_contain_text("This question has no vote.")
    assert project.live.typed_votes() == []


@pytest.mark.model
def test_two_real_models_answer_over_a_text_a_pdf_and_a_video(page, serve, project, documents, monkeypatch):
    monkeypatch.setattr(whisper_files, "DEFAULT_SIZE", "tiny")
    for name in ("SmolLM2-135M-Instruct", "SmolVLM-500M-Instruct"):
        project.live.define(name, Pipeline(f"chat:HuggingFaceTB/{name}", documents, max_tokens=8))
    page.set_default_timeout(180_000)
    page.goto(f"{serve()}/ask")
    page.evaluate(MICROPHONE, base64.b64encode(SPOKEN.read_bytes()).decode())
    button(page, "Speak").click()
    page.wait_for_function("window.spoken")
    button(page, "■ Stop").click()
    expect(page.get_by_label("Your question")).to_have_value(re.compile("train", re.IGNORECASE))

    ask(page, "When does the night train leave?")
    button(page, "Answer 1 is better 1").click()
    expect(page.locator(".ballot")).to_contain_text("The vote is saved.")
    (vote,) = project.live.typed_votes()
    assert vote.share == 1 and all(side.text for side in vote.sides)
    expect(page.locator(".side").first.locator(".source")).to_have_count(3)
    page.locator(".source", has_text="tour.mp4 at 0:03").first.click()
    expect_it_to_play(page)
    page.locator(".source", has_text="fares.pdf, page 1").first.click()
    expect(page.locator(".evidence")).to_contain_text("costs forty euros")
