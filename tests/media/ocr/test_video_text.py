"""On-screen text, read by the real models."""

import socket

import pytest
from PIL import ImageDraw, ImageFont

from ragjury.media.frames_and_ocr import look
from ragjury.media.ocr import recogniser, video_text
from ragjury.media.ocr.reading_order import OcrLine
from ragjury.media.probe import probe
from ragjury.records import ModelError
from tests.media.drawn import ignore, paced, page, write_video

pytestmark = pytest.mark.model


def captioned(text, shift=0):
    image = page((20, 140, text), size=(320, 180), points=18, paper="navy", ink="white")
    ImageDraw.Draw(image).rectangle((shift, 10, shift + 40, 90), "teal")
    return image


def read(path):
    index = look(probe(path), ignore)
    return [(s.text, s.start, s.end) for s in index.segments if s.modality == "ocr"], index.notes


@pytest.fixture
def results(monkeypatch):
    """A list of boxes for each search, and a line for each reading."""
    kept = []
    for step in (recogniser.find_lines, recogniser.read_line):
        monkeypatch.setattr(
            recogniser, step.__name__, lambda *args, step=step: kept.append(step(*args)) or kept[-1]
        )
    return kept


def test_each_caption_is_one_segment_from_its_coming_to_its_going(tmp_path, results):
    texts = [""] * 2 + ["Gate 3 opens at noon"] * 8 + ["Gate 8 opens at noon"] * 9 + [""] * 5
    film = paced([captioned(text, 8 * at) for at, text in enumerate(texts)])
    assert read(write_video(tmp_path / "a.mp4", film)) == (
        [("Gate 3 opens at noon", 0.5, 2.5), ("Gate 8 opens at noon", 2.5, 4.75)],
        (),
    )
    assert sum(isinstance(result, OcrLine) for result in results) == 2


def test_a_still_card_is_searched_once(tmp_path, results):
    card = page((20, 50, "The Harbour Bridge"), (20, 78, "opened in 1932"), size=(320, 180))
    found, _ = read(write_video(tmp_path / "a.mp4", paced([card] * 40)))
    assert found == [("The Harbour Bridge opened in 1932", 0, 10)]
    assert sum(isinstance(result, list) for result in results) == 1


def test_small_print_on_a_slide_is_read(tmp_path):
    slide = page((60, 60, "Ships"), size=(1920, 1080), points=80)
    slide.paste(page((60, 10, "Source: harbour survey of 2019"), size=(900, 50), points=14), (0, 900))
    found, _ = read(write_video(tmp_path / "a.mp4", paced([slide] * 2, 1), rate=1))
    assert found == [("Ships", 0, 2), ("Source: harbour survey of 2019", 0, 2)]


def test_skipping_for_the_budget_is_said_and_the_end_is_still_read(tmp_path, monkeypatch):
    monkeypatch.setattr(video_text, "ALLOWANCE", 0)
    monkeypatch.setattr(video_text, "PER_SECOND", 0.4)
    film = paced([captioned(f"Platform {number}") for number in range(9)], 1)
    found, (note,) = read(write_video(tmp_path / "a.mp4", film, rate=1))
    assert 2 <= len(found) <= 4 and found[-1][1] >= 5
    assert "OCR budget" in note and "of its 0:09" in note


@pytest.mark.parametrize(
    "text", ["Мост был открыт в марте 1932 года", "Η γέφυρα άνοιξε τον Μάρτιο", "افتتح الجسر في مارس عام"]
)
def test_a_script_that_is_not_covered_is_said_and_not_garbled(tmp_path, text):
    try:
        font = ImageFont.truetype("DejaVuSans.ttf", 16)
    except OSError:
        pytest.skip("needs the font DejaVu Sans")
    card = page((10, 10, "Evening news"), size=(340, 120))
    ImageDraw.Draw(card).text((10, 85), text, "black", font)
    card.save(tmp_path / "a.png")
    for path in (write_video(tmp_path / "a.mp4", paced([card] * 8)), tmp_path / "a.png"):
        found, (note,) = read(path)
        assert [text for text, _, _ in found] == ["Evening news"]
        assert "a script that OCR does not cover" in note


def test_loading_is_silent_and_offline_and_a_missing_model_is_not_fetched(monkeypatch, capfd, caplog):
    monkeypatch.setattr(socket.socket, "connect", lambda *args: pytest.fail("used the network"))
    assert all(recogniser._models.__wrapped__())
    assert capfd.readouterr() == ("", "") and not caplog.records
    monkeypatch.setattr(recogniser, "_READER", "absent.onnx")
    with pytest.raises(ModelError, match="pip install"):
        recogniser._models.__wrapped__()


def test_real_burned_captions_and_the_title_card(shared):
    found, notes = read(shared("media/video/w3c_keyboard_burned_captions.mp4"))
    assert [text for text, _, _ in found] == [
        "Web accessibility perspectives. Keyboard compatibility. Not being able to use your",
        "Web Accessibility Perspectives Keyboard Compatibility",
        "computer because your mouse doesn't work, is frustrating.",
        "Many people use only the keyboard to navigate websites. Either through",
        "preference or circumstance.",
    ]
    assert [start for _, start, _ in found] == pytest.approx([0, 1.5, 6, 9.5, 14.3], abs=0.8)
    assert notes == ()
