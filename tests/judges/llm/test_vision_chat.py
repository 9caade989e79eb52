"""The LLM judge as a viewer of frames."""

import json

import pytest
from PIL import Image

from ragjury.judges import load_judge
from ragjury.judges.media.local_viewer import LocalViewer
from ragjury.judges.protocol import Sight
from ragjury.records import Check, Index, Media, Segment, Source
from ragjury.records.hashing import digest_bytes
from tests.servers import error


class Fallback:
    def could_show(self, claim):
        return True

    def view(self, *_):
        return Sight(0.25, detail="local")


@pytest.fixture
def frames(tmp_path):
    files = [tmp_path / f"{n}.jpg" for n in range(4)]
    for n, file in enumerate(files):
        Image.new("RGB", (32, 32), (60 * n, 0, 0)).save(file)
    return files


@pytest.fixture
def photo(frames):
    source = Source.from_media("photo", Media("image", digest_bytes(frames[0].read_bytes()), str(frames[0])))
    return source.indexed(Index((Segment(source.digest, "", 0, 0, "frame"),)))


def test_a_model_that_takes_images_is_shown_the_picture(serve, photo):
    server = serve()
    judge = load_judge(server.spec)
    asked = [Check.support("A dog sits on a bench.", [photo], "any")]
    assert judge.cost(asked).input_tokens > 500
    [verdict] = judge.judge_any_evidence(asked)
    assert (verdict.supported, verdict.modalities) == (True, ("frame",))
    assert server.calls[-1].images[0].startswith("data:image/jpeg;base64,")


def test_a_picture_that_gets_no_verdict_fails_its_check(serve, photo):
    judge = load_judge(serve(lambda call: "Nice!" if call.items else None).spec)
    [verdict] = judge.judge_any_evidence([Check.support("A dog sits on a bench.", [photo], "any")])
    assert verdict.status == "failed" and "Nice!" in verdict.detail


def test_frames_are_shown_as_few_at_a_time_as_the_server_takes(serve, frames):
    def script(call):
        if len(call.images) > 2:
            return error(400, "At most 2 image(s) may be provided in one request.")
        verdict = "supported" if call.number == 4 else "unsupported"
        return (
            "\n".join(json.dumps({"id": id, "segments": [2], "verdict": verdict}) for id in call.items)
            or None
        )

    sight = load_judge(serve(script).spec).view("A dog sits.", frames)
    assert (sight.probability, sight.frame) == (pytest.approx(0.9), 3)


@pytest.mark.parametrize(
    "reaction",
    [error(400, "This is not a multimodal model"), error(400, "No."), error(500), "It is red and blue."],
)
def test_a_model_that_refuses_or_ignores_images_leaves_them_to_the_local_one(serve, frames, reaction):
    server = serve(lambda call: reaction if call.images else None)
    judge = load_judge(server.spec)
    judge.fallback = Fallback()
    assert judge.view("A dog sits.", frames).detail == "local"
    asked = len(server.calls)
    assert judge.view("A cat sits.", frames).detail == "local" and len(server.calls) == asked


def test_relevance_of_a_picture_goes_to_the_local_model_if_the_llm_cannot_see(serve, photo, monkeypatch):
    monkeypatch.setattr(LocalViewer, "describe", lambda self, frames: ["A sleeping dog."] * len(frames))
    server = serve(lambda call: error(400, "This is not a multimodal model") if call.images else None)
    asked = Check.of("source_relevance", "A sleeping dog?", [photo], "together")
    [verdict] = load_judge(server.spec).judge_any_evidence([asked])
    assert (verdict.supported, verdict.modalities) == (True, ("frame",))
