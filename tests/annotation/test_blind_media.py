"""Nothing inside a packed file tells whose it is."""

import base64
import io
import re

import av
import numpy as np
import pypdfium2
import pytest
from PIL import Image, ImageOps, PngImagePlugin

from tests.clips import card, write_clip

SECRET = "acme-baseline"


def tagged_clip(path, video="libx264", audio="aac"):
    plain = write_clip(path.with_stem("plain"), 2, video=video, audio=audio)
    with av.open(str(plain)) as source, av.open(str(path), "w") as target:
        target.metadata.update(title=SECRET, artist=SECRET, comment=SECRET)
        twins = [target.add_stream_from_template(stream, opaque=True) for stream in source.streams]
        for twin in twins:
            twin.metadata.update(title=SECRET, handler_name=SECRET)
        for packet in source.demux():
            if packet.size:
                packet.stream = twins[packet.stream.index]
                target.mux(packet)
    return path


@pytest.fixture
def packed(project, load, tmp_path):
    """The bytes that a pack carries for a file."""

    def packed(file):
        assert any(SECRET.encode(code) in file.read_bytes() for code in ("ascii", "utf-16-be"))
        load({"answer": "The ferry is late.", "sources": [{"id": SECRET, "path": file.name}]}, name=SECRET)
        project.labels.start_session("grounding")
        project.labels.pack(tmp_path / "pack.html", "Bo")
        page = (tmp_path / "pack.html").read_text("utf-8")
        (data,) = map(base64.b64decode, re.findall(r'data-mime="[^"]*">([^<]*)<', page))
        assert SECRET not in page
        assert not any(SECRET.encode(code) in data for code in ("ascii", "utf-16-be"))
        return io.BytesIO(data)

    return packed


def sound(file):
    with av.open(file) as container:
        frames = list(container.decode(audio=0))
        return frames[0].time, np.hstack([frame.to_ndarray() for frame in frames])


@pytest.mark.parametrize(
    ("name", "video", "audio"),
    [
        ("a.mp4", "libx264", "aac"),
        ("a.webm", "libvpx", "libopus"),
        ("a.mp3", None, "libmp3lame"),
        ("a.wav", None, "pcm_s16le"),
        ("a.flac", None, "flac"),
        ("a.ogg", None, "libopus"),
        ("a.mkv", "libx264", "aac"),
    ],
)
def test_a_recording_loses_its_tags_and_keeps_its_sound(packed, tmp_path, name, video, audio):
    file = tagged_clip(tmp_path / name, video, audio)
    (start, samples), (first, wanted) = sound(packed(file)), sound(str(file))
    assert start == pytest.approx(first, abs=0.05) and samples.size == pytest.approx(wanted.size, rel=0.05)


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "gif", "tif"])
def test_an_image_loses_its_tags_and_stays_upright(packed, tmp_path, suffix):
    exif, text, file = Image.Exif(), PngImagePlugin.PngInfo(), tmp_path / f"a.{suffix}"
    exif.update({0x010E: SECRET, 0x0112: 6})
    text.add_text("parameters", SECRET)
    moving = {"save_all": True, "append_images": [card(colour="red")]} if suffix == "gif" else {}
    card().save(file, exif=exif, pnginfo=text, comment=SECRET, xmp=SECRET.encode(), **moving)
    with Image.open(packed(file)) as shown, Image.open(file) as wanted:
        assert shown.size == ImageOps.exif_transpose(wanted).size
        assert getattr(shown, "n_frames", 1) == 1 + bool(moving)


def test_a_pdf_loses_its_title_and_keeps_its_pages(packed, tmp_path):
    card().save(tmp_path / "a.pdf", title=SECRET, author=SECRET, save_all=True, append_images=[card()])
    document = pypdfium2.PdfDocument(packed(tmp_path / "a.pdf"))
    assert (len(document), document.get_metadata_value("Title")) == (2, "")
    assert document[1].render().to_pil().getpixel((5, 5)) == pytest.approx((0, 0, 128), abs=4)
