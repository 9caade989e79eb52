"""What a PDF says and shows, page by page.

A sentence that runs over a page break becomes two segments.
"""

from dataclasses import replace
from functools import partial
from itertools import accumulate, groupby

from ragjury.media import cache
from ragjury.media.files import Unreadable, original
from ragjury.media.ocr.image_text import MOST_SCANS, STILL_METHOD, read_view, scan_notes
from ragjury.media.ocr.reading_order import Block, OcrLine, follows
from ragjury.media.pdf.line_wraps import paragraphs
from ragjury.media.pdf.pdfium import Document, PdfPage, open_pdf
from ragjury.media.pdf.tables import TableGrid, with_grids
from ragjury.records import Index, Media, Progress, Segment, Source, Watcher
from ragjury.text.segments import text_segments

PDF_METHOD = f"pdf-2-{STILL_METHOD}"
MOST_FRAMES = 60
_SIZEABLE = 0.08
# About 250 dots per inch on A4.
_SCAN_PIXELS = 6_000_000
# A scan with this many characters is a page of text, and not a picture.
_FULL_PAGE = 1500


def read_pdf(media: Media, watch: Watcher) -> Index:
    return cache.remember_index(media.content, PDF_METHOD, lambda: _read(media, watch))


def _read(media: Media, watch: Watcher) -> Index:
    with open_pdf(original(media)) as document:
        return _index(document, media.content, watch)


def _index(document: Document, content: str, watch: Watcher) -> Index:
    segments: list[Segment] = []
    damaged, scans, unread, pictured = [], [], [], []
    for number in range(1, document.pages + 1):
        watch(Progress("Reading pages", number - 1, document.pages))
        if (page := document.page(number)) is None:
            damaged.append(number)
            continue
        text, found = ("", []) if _garbled(page) else _written(page)
        if _is_scan(page, text):
            scans.append(number)
            if len(scans) <= MOST_SCANS:
                passages, partly = read_view(content, number, partial(document.pixels, number, _SCAN_PIXELS))
                found += _placed([p for p in passages if p not in text], len(text) + 2 if text else 0)
                unread += [number] * partly
        is_print = page.images > 0.8 and sum(len(s.text) for s in found) > _FULL_PAGE
        if max(page.images, page.drawings) >= _SIZEABLE and not is_print:
            pictured.append(number)
        segments += [replace(segment, page=number) for segment in found]
    if len(damaged) == document.pages:
        raise Unreadable("none of its pages can be read")
    watch(Progress("Reading pages", document.pages, document.pages))

    notes, count = scan_notes(scans, unread), min(len(pictured), MOST_FRAMES)
    segments += [
        Segment("", "", 0, 0, "frame", page=pictured[i * len(pictured) // count]) for i in range(count)
    ]
    if len(pictured) > count:
        notes.append(f"{count} of its {len(pictured)} pages with pictures were kept as frames")
    problem = f"{len(damaged)} of its {document.pages} pages cannot be read" if damaged else None
    return Index(tuple(sorted(segments, key=lambda s: s.page or 0)), notes=tuple(notes), problem=problem)


def _written(page: PdfPage) -> tuple[str, list[Segment]]:
    """The page's text and its segments: the sentences, and a line with bars for each row of a table."""
    text, found = "", []
    parts = with_grids(list(zip(page.lines, page.pieces, strict=True)))
    for _, run in groupby(parts, lambda part: part if isinstance(part, TableGrid) else None):
        first, *others = run
        text += "\n\n" if text else ""
        if isinstance(first, TableGrid):
            starts = accumulate((len(row) + 1 for row in first.rows), initial=len(text))
            found += [
                Segment("", row, at, at + len(row)) for row, at in zip(first.rows, starts, strict=False)
            ]
            text += "\n".join(first.rows)
        else:
            prose = "\n\n".join(paragraphs(_blocks([p for p in (first, *others) if isinstance(p, OcrLine)])))
            sentences = text_segments(Source("", "", prose))
            found += [Segment("", s.text, s.start + len(text), s.end + len(text)) for s in sentences]
            text += prose
    return text, found


def _blocks(lines: list[OcrLine]) -> list[Block]:
    found: list[Block] = []
    for line in lines:
        if found and follows(found[-1][-1], line):
            found[-1].append(line)
        elif found and line.text[0].islower() and found[-1][-1].text[-1] not in ".!?:":
            # The sentence goes on in the next column, or the lines are widely spaced.
            last = found[-1][-1]
            found[-1].append(line.moved(last.left, line.top, last.left + line.width, line.bottom))
        else:
            found.append([line])
    return found


def _garbled(page: PdfPage) -> bool:
    """Whether its fonts fail to say which letters they draw."""
    text = "".join(line.text for line in page.lines)
    return text.count("\ufffd") > 0.2 * len(text)


def _is_scan(page: PdfPage, text: str) -> bool:
    """A scan may carry a stamp or a page number as real text, and letters may be drawn as outlines."""
    if len(text) < 20:
        return _garbled(page) or max(page.images, page.drawings) >= _SIZEABLE
    return len(text) < 300 and page.images > 0.5


def _placed(passages: list[str], start: int) -> list[Segment]:
    segments = []
    for passage in passages:
        segments.append(Segment("", passage, start, start + len(passage), "ocr"))
        start += len(passage) + 2
    return segments
