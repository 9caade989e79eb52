"""The demo's media, as far as they can be checked without a model."""

from importlib.resources import files

import pytest

from ragjury.media import segment_index
from ragjury.records import Index, Segment

DEMO = files("ragjury_demo")
SAID = Index((Segment("", "The night train runs every Friday.", 0.1, 2.2, "speech", "recognised"),), "en")


@pytest.fixture
def demo(project, monkeypatch):
    monkeypatch.setattr(segment_index, "transcribe", lambda *_: SAID)
    project.import_files(DEMO / "answers.jsonl", DEMO / "media.jsonl")
    return project


def test_the_media_are_small():
    assert 0 < sum(file.stat().st_size for file in (DEMO / "media").iterdir()) < 3_000_000


def test_every_file_is_used_and_is_what_its_name_says(demo):
    answers = [demo.inspect("dense-8b", query).answer for query in ("scenic-trip", "night-train")]
    kinds = {source.media.file: source.media.kind for answer in answers for source in answer.material}
    expected = {"tour.mp4": "video", "announcement.mp3": "audio", "reply.m4a": "audio", "poster.png": "image"}
    assert kinds == {str(file): expected[file.name] for file in (DEMO / "media").iterdir()}
    assert answers[1].text == SAID.segments[0].text


def test_a_citation_names_seconds_of_the_tour(demo):
    answer = demo.inspect("hybrid-rerank-70b", "scenic-trip").answer
    assert answer.sentences[-1].ranges == (("tour", 5, 10),)
    assert answer.sources[0].media.duration == pytest.approx(15, abs=0.1)
