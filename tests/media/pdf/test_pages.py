from concurrent.futures import ThreadPoolExecutor

import pypdfium2
import pytest
from PIL import Image

from ragjury.media.files import Unreadable
from ragjury.media.frames_and_ocr import frame_file
from ragjury.media.ocr import recogniser
from ragjury.media.pdf import pages
from ragjury.media.pdf.pages import read_pdf
from ragjury.media.probe import probe
from ragjury.records import Media
from tests.media.drawn import distance, ignore, page, printed, shown, tiles, write_pdf

REPORT = printed(
    "Harbour report",
    "The bridge was opened in March 1932 by the Premier of New South",
    "Wales. Its state-of-the-art arch needed eight years of careful engi-",
    "neering, and a café was added on the northern side for the Anglo-",
    "French visitors.",
)
SENTENCES = [
    "Harbour report",
    "The bridge was opened in March 1932 by the Premier of New South Wales.",
    "Its state-of-the-art arch needed eight years of careful engineering, and a café was added on the"
    " northern side for the Anglo-French visitors.",
]


def read(path):
    return read_pdf(probe(path), ignore)


@pytest.mark.parametrize("turn", ["", "0 1 -1 0 792 0 cm "], ids=["upright", "sideways"])
def test_sentences_come_whole_with_their_page(tmp_path, turn):
    index = read(write_pdf(tmp_path / "a.pdf", turn + REPORT, "", printed("Tolls rose in 1987.")))
    assert [(s.text, s.page) for s in index.segments] == [
        *((s, 1) for s in SENTENCES),
        ("Tolls rose in 1987.", 3),
    ]
    assert all((s.modality, s.source, s.end - s.start) == ("text", "", len(s.text)) for s in index.segments)
    assert (index.problem, index.notes) == (None, ())


def test_a_sentence_goes_on_in_the_next_column(tmp_path):
    left = printed("The ferry leaves at nine and", "comes back to the harbour")
    right = printed("before dark. Dogs may ride", "on the upper deck.", x=320)
    assert [s.text for s in read(write_pdf(tmp_path / "a.pdf", left + right)).segments] == [
        "The ferry leaves at nine and comes back to the harbour before dark.",
        "Dogs may ride on the upper deck.",
    ]


def test_pages_with_sizeable_pictures_or_charts_are_frames(tmp_path):
    chart = " ".join(f"{80 + 12 * bar} 100 8 {10 * bar} re f" for bar in range(30))
    media = probe(
        write_pdf(tmp_path / "a.pdf", REPORT + shown(40, 40), REPORT + shown(612, 300), REPORT + chart)
    )
    frames = [s for s in read_pdf(media, ignore).segments if s.modality == "frame"]
    assert [frame.page for frame in frames] == [2, 3]
    with Image.open(frame_file(media, frames[0])) as drawn:
        assert distance(drawn.crop((0, drawn.height * 492 // 792, *drawn.size)), tiles(0)) < 6


def test_the_budget_of_frames_is_spread_over_the_pages(tmp_path, monkeypatch):
    monkeypatch.setattr(pages, "MOST_FRAMES", 3)
    index = read(write_pdf(tmp_path / "a.pdf", *[REPORT + shown(612, 300)] * 9))
    assert [s.page for s in index.segments if s.modality == "frame"] == [1, 4, 7]
    assert index.notes == ("3 of its 9 pages with pictures were kept as frames",)


@pytest.mark.model
def test_a_scanned_page_is_read_and_its_stamp_is_not_repeated(tmp_path, monkeypatch):
    monkeypatch.setattr(recogniser, "_STILL_PIXELS", (250_000, 500_000))
    scan = page((60, 300, "The tunnel opened in 1992."), size=(612, 792))
    index = read(write_pdf(tmp_path / "a.pdf", shown(612, 792) + printed("Received in May"), image=scan))
    assert [(s.modality, s.text, s.page) for s in index.segments] == [
        ("text", "Received in May", 1),
        ("ocr", "The tunnel opened in 1992.", 1),
        ("frame", "", 1),
    ]


def test_a_damaged_page_is_counted_and_the_others_are_read(tmp_path):
    path = write_pdf(tmp_path / "a.pdf", REPORT, REPORT)
    path.write_bytes(path.read_bytes().replace(b"7 0 R]", b"0 0 R]"))
    index = read(path)
    assert ([s.text for s in index.segments], index.problem) == (SENTENCES, "1 of its 2 pages cannot be read")


def test_a_file_that_is_no_pdf_is_unreadable(tmp_path):
    tiles(0).save(tmp_path / "a.png")
    image = probe(tmp_path / "a.png")
    with pytest.raises(Unreadable, match="not a PDF"):
        read_pdf(Media("pdf", image.content, image.file), ignore)


def test_threads_may_read_at_once_and_a_second_call_opens_nothing(tmp_path, monkeypatch):
    files = [probe(write_pdf(tmp_path / f"{n}.pdf", *[REPORT] * n)) for n in range(1, 9)]
    with ThreadPoolExecutor(8) as pool:
        indexes = list(pool.map(lambda media: read_pdf(media, ignore), files))
    assert [len(index.segments) for index in indexes] == [3 * n for n in range(1, 9)]
    monkeypatch.setattr(pypdfium2, "PdfDocument", lambda *args: pytest.fail("opened again"))
    assert read_pdf(files[0], ignore) == indexes[0]
