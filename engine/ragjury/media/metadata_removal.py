"""A playable copy with nothing in it but the sound, the picture or the pages, for people who label blind.

Titles, authors, encoders, chapters, cover art and camera data can all tell whose file it is.
"""

import threading
from contextlib import closing, suppress
from pathlib import Path

from ragjury.media import cache
from ragjury.media.files import Unreadable, main_stream, open_recording
from ragjury.media.pdf.pdfium import PDFIUM
from ragjury.media.playable import playable
from ragjury.media.transcoder import write_copy
from ragjury.records import Media

# FFmpeg's names for the containers whose subtype is not their name.
_MUXERS = {"mpeg": "mp3"}

_locks: dict[str, threading.Lock] = {}


def blind(media: Media) -> tuple[Path, str]:
    """A file and its MIME type. Sound and moving pictures keep their quality and their times."""
    file, mime = playable(media)
    if file != Path(media.file):  # It is a copy already, and those are made without metadata.
        return file, mime
    subtype = mime.partition("/")[2]
    copy = cache.place(media.content, f"blind-1.{subtype}")
    recoded = cache.place(media.content, "blind-recoded-1.mp4")
    with _locks.setdefault(media.content, threading.Lock()):
        if not (copy.is_file() or recoded.is_file()):
            try:
                with cache.writing(copy) as draft:
                    {"pdf": _copy_pages, "image": _copy_pixels}.get(media.kind, _copy_streams)(file, draft)
            except _NotCopied:
                with cache.writing(recoded) as draft:
                    write_copy(file, draft, ())
    return (copy, mime) if copy.is_file() else (recoded, f"{media.kind}/mp4")


class _NotCopied(Exception):
    """The streams cannot go into a new file as they are."""


def _copy_streams(file: Path, draft: Path) -> None:
    import av

    muxer = _MUXERS.get(draft.suffix[1:], draft.suffix[1:])
    options = {"fflags": "bitexact"} | ({"movflags": "faststart"} if muxer == "mp4" else {})
    try:
        with (
            open_recording(file) as container,
            av.open(f"file:{draft}", "w", muxer, container_options=options) as output,
        ):
            streams = [stream for kind in ("video", "audio") if (stream := main_stream(container, kind))]
            twins = {stream.index: output.add_stream_from_template(stream, opaque=True) for stream in streams}
            for twin in twins.values():
                twin.metadata.clear()
            for packet in container.demux(streams):
                if packet.size:
                    packet.stream = twins[packet.stream.index]
                    output.mux(packet)
    except (av.FFmpegError, ValueError, IndexError):
        raise _NotCopied from None


def _copy_pixels(file: Path, draft: Path) -> None:
    from PIL import Image, ImageOps, ImageSequence

    try:
        with Image.open(file) as opened:
            frames, times = [], []
            # The further pictures in a JPEG are no animation.
            for frame in [opened] if draft.suffix == ".jpeg" else ImageSequence.Iterator(opened):
                upright = ImageOps.exif_transpose(frame)
                times.append(upright.info.get("duration", 0))
                upright.info = {key: upright.info[key] for key in ("transparency",) if key in upright.info}
                frames.append(upright)
            moving = {"save_all": True, "append_images": frames[1:], "duration": times, "loop": 0}
            frames[0].save(draft, draft.suffix[1:], quality=95, **(moving if frames[1:] else {}))
    except (OSError, SyntaxError, ValueError):
        raise Unreadable("it is corrupt, cut off, or not an image") from None


def _copy_pages(file: Path, draft: Path) -> None:
    """Comments are drawn into their pages, which leaves their authors' names behind."""
    import pypdfium2
    from pypdfium2 import raw

    try:
        with (
            PDFIUM,
            closing(pypdfium2.PdfDocument(file)) as document,
            closing(pypdfium2.PdfDocument.new()) as copy,
        ):
            for number in range(len(document)):
                with suppress(pypdfium2.PdfiumError), closing(document[number]) as page:
                    raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
                    for index in reversed(range(raw.FPDFPage_GetAnnotCount(page))):
                        raw.FPDFPage_RemoveAnnot(page, index)
            copy.import_pages(document)
            copy.save(draft)
    except pypdfium2.PdfiumError:
        raise Unreadable("it is corrupt, cut off, or not a PDF") from None
