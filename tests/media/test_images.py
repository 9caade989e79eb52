import shutil

import numpy as np
import pytest
from PIL import Image

from ragjury.media import frames_and_ocr
from ragjury.media.frames_and_ocr import frame_file, look
from ragjury.media.ocr import image_text, recogniser
from ragjury.media.probe import probe
from tests.media.drawn import distance, ignore, page, tiles

SIGN = page((20, 30, "Ferries leave at 9:40"), size=(300, 90))


def texts(path):
    return [segment.text for segment in look(probe(path), ignore).segments if segment.modality == "ocr"]


def sideways(path, image):
    exif = Image.Exif()
    exif[0x0112] = 6
    image.rotate(90, expand=True).save(path, exif=exif)


def deep(path, image):
    Image.fromarray(np.asarray(image.convert("L")).astype("uint16") * 16).save(path)


def transparent(path, image):
    ink = Image.new("RGBA", image.size)
    ink.putalpha(image.convert("L").point(lambda value: 255 - value))
    ink.save(path)


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("exif.jpg", sideways),
        ("exif.tif", sideways),
        ("16-bit.png", deep),
        ("alpha.png", transparent),
        ("cmyk.jpg", lambda path, image: image.convert("CMYK").save(path)),
        ("palette.gif", lambda path, image: image.save(path)),
    ],
)
def test_an_image_is_one_frame_as_a_viewer_shows_it(tmp_path, monkeypatch, cache, name, save):
    monkeypatch.setattr(recogniser, "find_lines", lambda pixels, area: [])
    image = SIGN.copy()
    image.paste("gray", (0, 0, 100, 30))
    save(tmp_path / name, image)
    media = probe(tmp_path / name)
    (frame,) = look(media, ignore).segments
    assert (frame.modality, frame.start, frame.end) == ("frame", 0, 0)
    shutil.rmtree(cache)
    with Image.open(frame_file(media, frame)) as picture:
        assert (picture.format, picture.size) == ("JPEG", image.size) and distance(picture, image) < 3


def test_a_huge_scan_is_scaled_down(tmp_path, monkeypatch):
    sizes = []
    monkeypatch.setattr(recogniser, "read_still", lambda pixels: sizes.append(pixels.shape[:2]) or [])
    Image.new("1", (5000, 5000), 1).save(tmp_path / "a.png")
    assert texts(tmp_path / "a.png") == [] and sizes == [(4000, 4000)]


def test_a_truncated_image_gives_its_top(tmp_path, monkeypatch):
    monkeypatch.setattr(recogniser, "find_lines", lambda pixels, area: [])
    image, path = tiles(1, (640, 480)), tmp_path / "a.jpg"
    image.save(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    index = look(probe(path), ignore)
    assert "cut off" in index.problem
    with Image.open(frame_file(probe(path), index.segments[0])) as picture:
        assert distance(picture.crop((0, 0, 640, 100)), image.crop((0, 0, 640, 100))) < 3


@pytest.mark.model
@pytest.mark.parametrize("degrees", [0, 4, 90, 180, 270])
def test_text_is_read_whichever_way_it_lies(tmp_path, degrees):
    SIGN.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white").save(tmp_path / "a.png")
    assert texts(tmp_path / "a.png") == ["Ferries leave at 9:40"]


@pytest.mark.model
def test_white_lettering_on_nothing_is_read_once(tmp_path, monkeypatch):
    page((20, 30, "Ferry terminal"), size=(300, 90), paper=(0, 0, 0, 0), ink="white", mode="RGBA").save(
        tmp_path / "a.png"
    )
    assert texts(tmp_path / "a.png") == ["Ferry terminal"]
    monkeypatch.setattr(Image, "open", lambda *args: pytest.fail("decoded again"))
    assert texts(tmp_path / "a.png") == ["Ferry terminal"]


@pytest.mark.model
def test_pages_of_a_tiff_are_read_up_to_the_budget(tmp_path, monkeypatch):
    for module in (frames_and_ocr, image_text):
        monkeypatch.setattr(module, "MOST_SCANS", 2)
    others = [page((20, 30, text), size=SIGN.size) for text in ("No dogs on deck", "Never read")]
    SIGN.save(tmp_path / "a.tiff", save_all=True, append_images=others)
    index = look(probe(tmp_path / "a.tiff"), ignore)
    found = [(s.text, s.page) for s in index.segments]
    assert found == [("", None), ("Ferries leave at 9:40", 1), ("No dogs on deck", 2)]
    assert "none from page 3 on" in index.notes[0]


@pytest.mark.model
def test_an_animation_that_opens_blank_is_read_later(tmp_path):
    page(size=SIGN.size).save(tmp_path / "a.gif", save_all=True, append_images=[SIGN])
    media = probe(tmp_path / "a.gif")
    index = look(media, ignore)
    assert [s.text for s in index.segments] == ["", "Ferries leave at 9:40"] and "animated" in index.notes[0]
    with Image.open(frame_file(media, index.segments[0])) as picture:
        assert distance(picture, SIGN) < 2


@pytest.mark.model
def test_a_real_scan_in_two_columns_reads_as_paragraphs(shared, tmp_path):
    with Image.open(shared("media/images/linn.png")) as scan:
        scan.crop((300, 2030, 2300, 2250)).save(tmp_path / "a.png")
    text = " ".join(texts(tmp_path / "a.png"))
    left, right = "simply hold ERASE and press the note to be erased", "so complex that it interferes with"
    assert text.index(left) < text.index(right)
