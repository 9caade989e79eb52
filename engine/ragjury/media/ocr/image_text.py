"""Reads the text of images and scanned pages."""

from collections.abc import Callable, Sequence
from typing import Any

from ragjury.media import cache
from ragjury.media.ocr import recogniser
from ragjury.media.ocr.reading_order import blocks
from ragjury.media.pdf.line_wraps import passages

STILL_METHOD = f"still-1-{recogniser.OCR_METHOD}"
MOST_SCANS = 200


def read_view(content: str, number: int, draw: Callable[[], Any]) -> tuple[list[str], bool]:
    """The passages of one page, and whether it has unreadable text. Kept, so a stopped run resumes."""

    def read() -> tuple[list[str], bool]:
        pixels = draw()
        lines = [] if pixels is None else recogniser.read_still(pixels)
        # A smudge or a logo on a full page is not worth a note.
        unread = sum(line.width for line in lines if not line.text)
        return passages(blocks(lines)), unread > 0.03 * sum(line.width for line in lines)

    texts, unread = cache.remember(cache.place(content, f"{STILL_METHOD}-{number}.json"), read)
    return texts, unread


def scan_notes(scans: Sequence[int], unread: Sequence[int]) -> list[str]:
    """What the user should know about the scanned pages with these numbers."""
    notes = []
    if unread:
        more = f" and {len(unread) - 1} more" if len(unread) > 1 else ""
        notes.append(recogniser.unread_note(f"on page {unread[0]}{more}"))
    if len(scans) > MOST_SCANS:
        notes.append(
            f"OCR read {MOST_SCANS} of its {len(scans)} scanned pages, and none from page"
            f" {scans[MOST_SCANS]} on; split the file to have the others read"
        )
    return notes
