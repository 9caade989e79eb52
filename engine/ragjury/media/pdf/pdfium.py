"""What PDFium can tell about a page. It is not thread-safe, so every call into it holds one lock."""

import math
import re
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from ragjury.media.files import Unreadable
from ragjury.media.ocr.reading_order import OcrLine, outline

PDFIUM = threading.RLock()
# A chart or a diagram has at least this many strokes; a frame or a rule has few.
_DRAWING = 25
# In heights of a line: words this far apart are in different columns.
_GUTTER = 0.7
_WORD = re.compile(r"\S+")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
# PDFium puts these in place of a hyphen that ends a line, and leaves the line break out.
_HYPHENS = "\x02\ufffe"


@dataclass(frozen=True)
class PdfPage:
    """Its lines in the order of the file, and the shares of it that images and drawings cover.

    `pieces` has each line once more, cut where its words stand far apart.
    """

    lines: list[OcrLine]
    pieces: list[list[OcrLine]]
    images: float
    drawings: float


class Document:
    """Pages count from 1. One that is damaged gives None."""

    def __init__(self, document: Any) -> None:
        self._document = document
        self.pages = len(document)

    def page(self, number: int) -> PdfPage | None:
        import pypdfium2

        try:
            with PDFIUM, closing(self._document[number - 1]) as page, closing(page.get_textpage()) as text:
                found = list(_lines(text))
                return PdfPage([line for line, _ in found], [pieces for _, pieces in found], *_coverage(page))
        except pypdfium2.PdfiumError:
            return None

    def pixels(self, number: int, area: float) -> Any:
        """The page as an RGB array of about `area` pixels."""
        import pypdfium2

        try:
            with PDFIUM, closing(self._document[number - 1]) as page:
                scale = math.sqrt(area / max(1, math.prod(page.get_size())))
                bitmap = page.render(scale, rev_byteorder=True)
                pixels = bitmap.to_numpy()[..., :3].copy()
                bitmap.close()
                return pixels
        except (pypdfium2.PdfiumError, ValueError):
            return None


@contextmanager
def open_pdf(file: Path) -> Iterator[Document]:
    import pypdfium2

    with PDFIUM:
        try:
            document = pypdfium2.PdfDocument(file)
        except pypdfium2.PdfiumError as error:
            if "password" in str(error).lower():
                raise Unreadable("it needs a password; save a copy without one") from None
            raise Unreadable("it is corrupt, cut off, or not a PDF") from None
        opened = Document(document)
    try:
        yield opened
    finally:
        with PDFIUM:
            document.close()


def _lines(text: Any) -> Iterator[tuple[OcrLine, list[OcrLine]]]:
    from pypdfium2 import raw

    codes = (raw.FPDFText_GetUnicode(text, at) for at in range(text.count_chars()))
    characters = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
    for found in re.finditer(
        rf"[^\s{_HYPHENS}](?:[^\r\n{_HYPHENS}]*[^\s{_HYPHENS}])?[{_HYPHENS}]?", characters
    ):
        # Turning by the angle of the letters levels the lines of a page that is printed sideways.
        angle = max(0.0, raw.FPDFText_GetCharAngle(text, found.start()))
        box = partial(_box, text, math.cos(angle), math.sin(angle))
        if words := _cleaned(found[0]):
            spans = [word.span() for word in _WORD.finditer(characters, *found.span())]
            boxes = [box(_cleaned(characters[start:end]), start, end) for start, end in spans]
            yield box(words, *found.span()), _pieces([word for word in boxes if word.text])


def _box(text: Any, cos: float, sin: float, words: str, start: int, end: int) -> OcrLine:
    ends = (text.get_charbox(at, loose=True) for at in (start, end - 1))
    corners = [(x, -y) for left, bottom, right, top in ends for x in (left, right) for y in (bottom, top)]
    xs, ys = [x * cos + y * sin for x, y in corners], [y * cos - x * sin for x, y in corners]
    return OcrLine(words, min(xs), min(ys), max(xs), max(ys))


def _pieces(words: list[OcrLine]) -> list[OcrLine]:
    """Join the words of a line again, but for those that a gap between columns sets apart."""
    runs: list[list[OcrLine]] = []
    for word in words:
        if runs and not _is_gutter(runs[-1][-1], word):
            runs[-1].append(word)
        else:
            runs.append([word])
    return [outline(run, " ".join(word.text for word in run)) for run in runs]


def _is_gutter(one: OcrLine, other: OcrLine) -> bool:
    """A typewriter's space is as wide as its letters, so those count as well as their height."""
    height = max(one.height, other.height)
    letter = (one.width + other.width) / (len(one.text) + len(other.text))
    return max(other.left - one.right, one.left - other.right) > max(
        _GUTTER * height, 1.3 * min(letter, height)
    )


def _cleaned(text: str) -> str:
    text = re.sub(f"[{_HYPHENS}\xad]$", "-", text).replace("\xad", "")
    # Word's bullets are private characters of a symbol font.
    text = re.sub(r"^[\uf000-\uf0ff]\s", "• ", text)
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return re.sub(r"[\x00-\x1f\ue000-\uf8ff]", "\ufffd", " ".join(unicodedata.normalize("NFC", text).split()))


def _coverage(page: Any) -> tuple[float, float]:
    from pypdfium2 import raw

    images, strokes = 0.0, []
    for thing in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH]):
        box, form = thing.get_bounds(), thing.container
        while form is not None:
            box, form = form.get_matrix().on_rect(*box), form.container
        if thing.type == raw.FPDF_PAGEOBJ_IMAGE:
            images += (box[2] - box[0]) * (box[3] - box[1])
        else:
            strokes.append(box)
    drawn = 0.0
    if len(strokes) >= _DRAWING:
        lefts, bottoms, rights, tops = zip(*strokes, strict=True)
        drawn = (max(rights) - min(lefts)) * (max(tops) - min(bottoms))
    area = max(1, math.prod(page.get_size()))
    return images / area, drawn / area
