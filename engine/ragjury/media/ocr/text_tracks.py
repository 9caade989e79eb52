"""Merges readings of a video's text over time, and finds when each text came and went."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

from ragjury.media.ocr.reading_order import OcrLine, blocks, outline
from ragjury.media.pdf.line_wraps import passages
from ragjury.records import Segment

# Text that is back within this many seconds was only missed.
_FLICKER = 1.5
# Text that stays for less than this is still arriving, or is not text.
_BRIEF = 1.5


@dataclass(frozen=True)
class Still:
    """A small grey copy of the picture from `time` on."""

    time: float
    grey: Any


@dataclass
class _Sighting:
    reading: OcrLine
    start: float
    last_seen: Still
    box: OcrLine
    end: float | None = None


class Sightings:
    def __init__(self) -> None:
        self._recent: list[_Sighting] = []
        self._segments: list[Segment] = []
        self._previous: Still | None = None
        self._unread_since: float | None = None
        self._unread: float | None = None

    def add(self, lines: Sequence[OcrLine], stills: Sequence[Still], scale: float) -> None:
        """Take the lines of the last of `stills`. `scale` brings their boxes to the size of a still."""
        now = stills[-1]
        between = [s for s in stills if self._previous is None or s.time > self._previous.time] or [now]
        readings = [outline(block, text) for block in blocks(lines) for text in passages([block])]
        unseen = list(self._recent)
        # Exact repeats go first, so that a near one cannot take their place.
        for reading in sorted(readings, key=lambda r: all(r.text != s.reading.text for s in unseen)):
            box = reading.moved(
                *(scale * x for x in (reading.left, reading.top, reading.right, reading.bottom))
            )
            same = (s for s in unseen if _same(s.reading, reading, brief=now.time - s.start < _BRIEF))
            if sighting := min(same, key=lambda s: s.reading.text != reading.text, default=None):
                unseen = [other for other in unseen if other is not sighting]
                sighting.reading = max(sighting.reading, reading, key=_merit)
                sighting.last_seen, sighting.box, sighting.end = now, box, None
            else:
                shown = _showing(box, now, self._previous, between[-2::-1])
                self._recent.append(_Sighting(reading, between[-1 - shown].time, now, box))
        for sighting in unseen:
            if sighting.end is None:
                sighting.end = between[_showing(sighting.box, sighting.last_seen, now, between[:-1])].time
        self._retire(before=now.time - _FLICKER)
        self._watch_unread(now.time, any(not line.text for line in lines))
        self._previous = now

    def finish(self, end: float) -> tuple[list[Segment], float | None]:
        """The segments, and when unreadable text first stayed on screen."""
        for sighting in self._recent:
            sighting.end = end if sighting.end is None else sighting.end
        self._retire(before=float("inf"))
        self._watch_unread(end, False)
        return self._segments, self._unread

    def _retire(self, before: float) -> None:
        staying = []
        for sighting in self._recent:
            if sighting.end is None or sighting.end >= before:
                staying.append(sighting)
            elif _credible(sighting.reading, sighting.end - sighting.start):
                self._segments.append(Segment("", sighting.reading.text, sighting.start, sighting.end, "ocr"))
        self._recent = staying

    def _watch_unread(self, time: float, present: bool) -> None:
        if self._unread is None and self._unread_since is not None and time - self._unread_since >= _BRIEF:
            self._unread = self._unread_since
        if not present or self._unread_since is None:
            self._unread_since = time if present else None


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def _numbers(text: str) -> list[str]:
    return re.findall(r"[-−]?\d+(?:[.,:]\d+)*", text)


def _same(old: OcrLine, new: OcrLine, brief: bool) -> bool:
    """Two sure readings that differ are two texts, however little they differ."""
    before, after = _letters(old.text), _letters(new.text)
    arriving = brief and len(before) < len(after) and before in after and not before[-1].isdigit()
    if arriving and abs(old.top - new.top) < old.height:
        return True
    if old.sure and new.sure:
        return before == after and _numbers(old.text) == _numbers(new.text)
    if _numbers(old.text) != _numbers(new.text) and min(old.score, new.score) > 0.95:
        return False
    changes = [
        c for c in SequenceMatcher(None, before, after, autojunk=False).get_opcodes() if c[0] != "equal"
    ]
    # A misreading spoils a letter here and there; a run of three is another word.
    sizes = [max(i2 - i1, j2 - j1) for _, i1, i2, j1, j2 in changes]
    return max(sizes, default=0) < 3 and sum(sizes) <= len(before) / 5


def _merit(reading: OcrLine) -> float:
    """More letters count for a little, so that a whole line beats its beginning."""
    return reading.score * len(reading.text) ** 0.2


def _credible(reading: OcrLine, seconds: float) -> bool:
    long = len(_letters(reading.text)) >= 4
    if seconds >= _BRIEF:
        return long or reading.sure
    return long and reading.score >= 0.95


def _showing(box: OcrLine, present: Still, absent: Still | None, stills: Sequence[Still]) -> int:
    """How many of `stills` in a row look more like `present` than like `absent`, within the box."""
    if not stills:
        return 0
    wanted = _edges(present.grey, box)
    baseline = _likeness(wanted, _edges(absent.grey, box)) if absent else 0.0
    least = baseline + 0.45 * (1 - baseline)
    gone = (at for at, still in enumerate(stills) if _likeness(wanted, _edges(still.grey, box)) < least)
    return next(gone, len(stills))


def _edges(grey: Any, box: OcrLine) -> Any:
    import numpy as np

    crop = grey[int(box.top) : int(box.bottom) + 1, int(box.left) : int(box.right) + 1]
    return np.diff(crop.astype("float32"), axis=1)


def _likeness(one: Any, other: Any) -> float:
    """1 for the same edges, and about 0 for unrelated or much fainter ones."""
    if one.shape != other.shape:
        return 0.0
    return float(2 * (one * other).sum() / ((one**2).sum() + (other**2).sum() + 1e-6))
