"""What can be seen in a video or an image: frames, and the text on them."""

import math
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from ragjury.media import cache
from ragjury.media.files import Unreadable, open_recording, original
from ragjury.media.images import open_image
from ragjury.media.key_frames import FRAME_SIDE, SceneChooser, jpeg
from ragjury.media.ocr.image_text import MOST_SCANS, STILL_METHOD, read_view, scan_notes
from ragjury.media.ocr.recogniser import unread_note
from ragjury.media.ocr.video_text import ScreenReader
from ragjury.media.pdf.pdfium import open_pdf
from ragjury.media.video_decoder import Footage, Glimpse
from ragjury.records import Index, Media, Progress, Segment, Watcher

PICTURES_METHOD = f"pictures-1-{STILL_METHOD}"
_STAGE = "Reading the picture"


def look(media: Media, watch: Watcher) -> Index:
    """The `frame` and `ocr` segments of a video or an image."""
    make = _look_at_image if media.kind == "image" else _look_at_video
    return cache.remember_index(media.content, PICTURES_METHOD, lambda: make(media, watch))


def frame_file(media: Media, segment: Segment) -> Path:
    """A JPEG of what a video shows at the segment's start, of its page of a PDF, or of an image."""
    if media.kind == "pdf":
        path = cache.place(media.content, f"page-{FRAME_SIDE}-{segment.page}.jpg")
    else:
        path = _place(media, segment.start)
    if not path.is_file() or not path.stat().st_size:
        pixels = _draw(media, segment)
        if pixels is None:
            raise Unreadable("that part of its picture cannot be decoded")
        _save(path, jpeg(pixels))
    return path


def _draw(media: Media, segment: Segment) -> Any:
    file = original(media)
    if media.kind == "image":
        with open_image(file) as picture:
            return picture.cover()
    if media.kind == "pdf":
        with open_pdf(file) as document:
            return document.pixels(segment.page or 1, FRAME_SIDE**2)
    # Seeking fails or overshoots in some files; decoding from the beginning always gets there.
    for since in dict.fromkeys((segment.start, max(0, segment.start - 20), 0)):
        with open_recording(file) as container:
            footage = Footage(container)
            shown = footage.at(segment.start, since) if footage.stream else None
            if shown:
                return shown.pixels(FRAME_SIDE)
    return None


def _look_at_image(media: Media, watch: Watcher) -> Index:
    segments, unread = [Segment("", "", 0, 0, "frame")], []
    with open_image(original(media)) as picture:
        _save(_place(media, 0), jpeg(picture.cover()))
        views = picture.views[:MOST_SCANS]
        for done, view in enumerate(views):
            watch(Progress(_STAGE, done, len(views)))
            passages, partly = read_view(media.content, view, partial(picture.pixels, view))
            segments += [
                Segment("", p, 0, 0, "ocr", page=view + 1 if picture.paged else None) for p in passages
            ]
            unread += [view + 1] * partly
    watch(Progress(_STAGE, len(views), len(views)))
    if picture.paged:
        notes = scan_notes([view + 1 for view in picture.views], unread)
    else:
        notes = [unread_note("in it")] if unread else []
    if picture.animated:
        notes.append(f"it is animated: text was read at {len(views)} moments, and one of them is its frame")
    return Index(tuple(dict.fromkeys(segments)), notes=tuple(notes), problem=picture.problem)


def _look_at_video(media: Media, watch: Watcher) -> Index:
    chooser, reader = SceneChooser(media.duration), ScreenReader()
    with open_recording(original(media)) as container:
        footage = Footage(container)
        if footage.stream is None:
            return Index()
        for glimpse in _watched(footage.glimpses(), math.ceil(media.duration or 0), watch):
            chooser.add(glimpse)
            reader.add(glimpse)
        if not footage.end:
            raise Unreadable("its picture is corrupt, or cut off before the first frame")
        problem = footage.problem
    scenes = chooser.finish()
    for scene in scenes:
        _save(_place(media, scene.start), scene.jpeg)
    texts, notes = reader.finish(footage.end)
    if not scenes:
        notes.append("its picture is black throughout")
    frames = [Segment("", "", scene.start, scene.end, "frame") for scene in scenes]
    return Index(tuple(sorted(frames + texts, key=lambda s: s.start)), notes=tuple(notes), problem=problem)


def _watched(glimpses: Iterable[Glimpse], seconds: int, watch: Watcher) -> Iterable[Glimpse]:
    done = -1
    for glimpse in glimpses:
        if int(glimpse.start) > done:
            done = int(glimpse.start)
            watch(Progress(_STAGE, done, max(seconds, done + 1)))
        yield glimpse
    total = max(seconds, done + 1)
    watch(Progress(_STAGE, total, total))


def _place(media: Media, time: float) -> Path:
    return cache.place(media.content, f"frame-{FRAME_SIDE}-{round(time * 1000)}.jpg")


def _save(path: Path, data: bytes) -> None:
    with cache.writing(path) as draft:
        draft.write_bytes(data)
