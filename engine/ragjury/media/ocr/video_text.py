"""Reads a video's picture when it has changed, and reads again only the lines that have."""

from collections import deque
from typing import Any

from ragjury.media.ocr import recogniser
from ragjury.media.ocr.reading_order import OcrLine
from ragjury.media.ocr.text_tracks import Sightings, Still
from ragjury.media.packet_clock import clock
from ragjury.media.video_decoder import Glimpse
from ragjury.records import Segment

# Work is counted in searches of a small frame, and never in seconds, so results are alike on all machines.
ALLOWANCE, PER_SECOND = 90.0, 1.5
_SMALL, _LARGE = 640 * 352, 1280 * 704
# Reading a line this many times as wide as it is high costs as much as a search.
_LINE_PER_SEARCH = 28
_INTERVAL, _CLOSE_INTERVAL = 1.0, 5.0
_LONGEST_SIDE = 1920


class ScreenReader:
    def __init__(self) -> None:
        self._sightings = Sightings()
        # Each line on screen, and how it looked when it was read.
        self._lines: list[tuple[OcrLine, Any]] = []
        self._stills: deque[Still] = deque(maxlen=64)
        self._last_read: Any = None
        self._last_close: Any = None
        self._read_at = self._close_at = float("-inf")
        self._waiting: Glimpse | None = None
        self._spent = self._skipped = 0.0

    def add(self, glimpse: Glimpse) -> None:
        import cv2

        grey = cv2.cvtColor(glimpse.sketch, cv2.COLOR_RGB2GRAY)
        if glimpse.frame.width * glimpse.frame.height < _SMALL:
            # A larger picture lost the noise of its compression when it was scaled down.
            grey = cv2.blur(grey, (3, 3))
        self._stills.append(Still(glimpse.start, grey))
        changed = _changed(self._last_read, grey) > 0
        self._waiting = glimpse if changed else None
        if glimpse.end - self._read_at <= _INTERVAL * 1.1:
            return
        if not changed:
            if self._wants_close_look(glimpse, small_print=False):
                self._read(glimpse)
        elif self._credit(glimpse) > 0:
            self._read(glimpse)
        else:
            self._skipped += glimpse.end - glimpse.start

    def finish(self, end: float) -> tuple[list[Segment], list[str]]:
        """The text with its times, and notes on what was left unread."""
        if self._waiting and self._credit(self._waiting) > 0:
            self._read(self._waiting)
        segments, unread = self._sightings.finish(end)
        notes = (
            [recogniser.unread_note(f"on screen, first at {clock(unread)},")] if unread is not None else []
        )
        if self._skipped >= _INTERVAL:
            notes.append(
                f"it shows more text than the OCR budget covers: frames in {clock(self._skipped)} of its"
                f" {clock(end)} were skipped, so brief text may be missing"
            )
        return segments, notes

    def _credit(self, glimpse: Glimpse) -> float:
        return ALLOWANCE + PER_SECOND * glimpse.end - self._spent

    def _wants_close_look(self, glimpse: Glimpse, small_print: bool) -> bool:
        """Small print shows only in a larger search. It is likely on a new picture that holds still."""
        grey = self._stills[-1].grey
        if glimpse.frame.width * glimpse.frame.height < 2 * _SMALL or self._credit(glimpse) < ALLOWANCE / 3:
            return False
        holds = glimpse.end - glimpse.start >= _INTERVAL or (
            len(self._stills) > 2 and not _changed(self._stills[-3].grey, grey)
        )
        if holds:
            return _changed(self._last_close, grey) > 0.002
        return small_print and glimpse.start - self._close_at >= _CLOSE_INTERVAL

    def _read(self, glimpse: Glimpse) -> None:
        pixels, grey = glimpse.pixels(_LONGEST_SIDE), self._stills[-1].grey
        area = pixels.shape[0] * pixels.shape[1]
        found = self._search(pixels, min(_SMALL, 4 * area))
        small_print = any(_box(c).height * (_SMALL / area) ** 0.5 < 13 for c in found)
        if close := self._wants_close_look(glimpse, small_print):
            finer = self._search(pixels, min(_LARGE, area))
            found = finer + [c for c in found if not any(_overlap(_box(c), _box(f)) for f in finer)]
            self._last_close, self._close_at = grey, glimpse.start
        kept = [(line, seen) for line, seen in self._lines if _alike(seen, _patch(pixels, line))]
        for corners in found:
            box = _box(corners)
            under = [line for line, _ in kept if _overlap(line, box)]
            known = sum(_overlap(line, box) for line in under) > box.width - 0.6 * box.height
            if under and known and (not close or all(line.text and line.sure for line in under)):
                continue
            self._spent += max(7, recogniser.elongation(corners)) / _LINE_PER_SEARCH
            if line := recogniser.read_line(pixels, corners):
                kept = [*(pair for pair in kept if pair[0] not in under), (line, _patch(pixels, line))]
        self._lines, self._last_read, self._read_at, self._waiting = kept, grey, glimpse.start, None
        self._sightings.add([line for line, _ in kept], list(self._stills), grey.shape[1] / pixels.shape[1])

    def _search(self, pixels: Any, area: float) -> list[Any]:
        self._spent += area / _SMALL
        return recogniser.find_lines(pixels, area)


def _changed(before: Any, after: Any) -> float:
    """The share of pixels that differ by more than compression makes them."""
    import cv2

    if before is None or before.shape != after.shape:
        return 1.0
    return float((cv2.absdiff(before, after) > 24).mean())


def _box(corners: Any) -> OcrLine:
    return OcrLine("", *recogniser.bounds(corners))


def _overlap(one: OcrLine, other: OcrLine) -> float:
    """The width that two boxes on one row share."""
    if abs(one.middle - other.middle) > max(one.height, other.height) / 2:
        return 0.0
    return max(0.0, min(one.right, other.right) - max(one.left, other.left))


def _patch(pixels: Any, line: OcrLine) -> Any:
    import cv2

    crop = pixels[int(line.top) : int(line.bottom) + 1, int(line.left) : int(line.right) + 1]
    size = (max(1, round(24 * line.width / line.height)), 24)
    return cv2.resize(crop, size, interpolation=cv2.INTER_AREA) if crop.size else None


def _alike(before: Any, after: Any) -> bool:
    """Whether no stroke of any letter has changed."""
    import cv2
    import numpy as np

    if before is None or after is None:
        return False
    contrast = np.ptp(before, axis=(0, 1)).max()
    return bool(cv2.blur(cv2.absdiff(before, after), (2, 2)).max() <= 0.25 * contrast)
