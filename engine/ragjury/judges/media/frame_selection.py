"""Chooses the frames to show a picture model, most promising first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice, zip_longest
from pathlib import Path

from ragjury.judges.media.clip_ranker import FrameChooser
from ragjury.media import frames_and_ocr
from ragjury.records import Segment, Source

NEAR, RANKED, SPREAD, MOST = 2, 3, 16, 48
# A picture may come this many seconds before or after the words about it.
_SLACK = 2.0


@dataclass(frozen=True)
class VideoShot:
    source: Source
    segment: Segment

    @cached_property
    def file(self) -> Path:
        assert self.source.media
        return frames_and_ocr.frame_file(self.source.media, self.segment)

    @property
    def characters(self) -> int:
        """How much text was read on it."""
        around = self.source.index.segments if self.source.index else ()
        return sum(
            len(s.text) for s in around if s.modality == "ocr" and _distance(self, s, at_start=True) == 0
        )


def shots_of(sources: Sequence[Source]) -> list[VideoShot]:
    return [
        VideoShot(source, segment)
        for source in sources
        for segment in (source.index.segments if source.media and source.index else ())
        if segment.modality == "frame"
    ]


def near(shots: Sequence[VideoShot], words: Segment) -> list[VideoShot]:
    """The frames shown with some words: at their time, or on their page."""
    close = [
        shot for shot in shots if shot.source.digest == words.source and _distance(shot, words) <= _SLACK
    ]
    middle = (words.start + words.end) / 2
    return sorted(close, key=lambda s: (_distance(s, words), abs(s.segment.start - middle)))[:NEAR]


def candidates(
    claim: str, shots: Sequence[VideoShot], first: Sequence[VideoShot], chooser: FrameChooser | None
) -> list[VideoShot]:
    """After `first`, the frames that the chooser ranks best; without one, a spread over every source."""
    if chooser and len(shots) > RANKED:
        ranked = [shots[i] for i in chooser.rank(claim, [shot.file for shot in shots], RANKED)]
        return list(dict.fromkeys([*ranked, *first[:1]]))
    by_source: dict[str, list[VideoShot]] = {}
    for shot in shots:
        by_source.setdefault(shot.source.digest, []).append(shot)
    turns = zip_longest(*(islice(_spread(own), SPREAD) for own in by_source.values()))
    spread = islice(filter(None, chain.from_iterable(turns)), max(MOST, len(by_source)))
    return list(dict.fromkeys([*first, *spread]))


def _spread(shots: Sequence[VideoShot]) -> Iterator[VideoShot]:
    """The middle, then the quarters, and so on: however many are taken, they are evenly spread."""
    stretches = [(0, len(shots))]
    for start, end in stretches:
        if start < end:
            middle = (start + end) // 2
            yield shots[middle]
            stretches += [(start, middle), (middle + 1, end)]


def _distance(shot: VideoShot, words: Segment, at_start: bool = False) -> float:
    frame = shot.segment
    if not (shot.source.media and shot.source.media.timed):
        return 0.0 if frame.page in (None, words.page) else float("inf")
    return max(0.0, frame.start - words.end, words.start - (frame.start if at_start else frame.end))
