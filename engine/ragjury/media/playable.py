"""Gives a browser a file that it can really play: the original, or else a cached copy."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ragjury.media import cache
from ragjury.media.files import Unreadable, main_stream, open_recording, original
from ragjury.media.transcoder import write_copy
from ragjury.records import Media

_IMAGES = {"PNG": "png", "JPEG": "jpeg", "MPO": "jpeg", "GIF": "gif", "WEBP": "webp", "AVIF": "avif"}
# By FFmpeg's name for a container: its subtype, and the codecs that browsers play from it. Given
# any other codec they may drop the picture or the sound, and report no error.
_CONTAINERS = {
    "mov": ("mp4", {"h264", "vp9", "av1", "aac", "mp3", "opus", "flac"}),
    "matroska": ("webm", {"vp8", "vp9", "av1", "opus", "vorbis"}),
    "ogg": ("ogg", {"opus", "vorbis"}),
    "wav": ("wav", {"pcm_u8", "pcm_s16le", "pcm_s24le", "pcm_f32le"}),
    "mp3": ("mpeg", {"mp3"}),
    "flac": ("flac", {"flac"}),
}
# In other containers, the order in which frames are shown may not be stored.
_TIMED_CONTAINERS = {"mov", "matroska", "mpegts", "flv"}
_PIXELS = {"yuv420p", "yuvj420p"}
_LATEST_START_S = 0.1
_MOST_MISSING_S = 1.0

_locks: dict[str, threading.Lock] = {}


def playable(media: Media) -> tuple[Path, str]:
    """A file and its MIME type. It holds the streams that were indexed, at the same times."""
    file = original(media)
    if media.kind == "pdf":
        return file, "application/pdf"
    with _locks.setdefault(media.content, threading.Lock()):
        look = _image_plan if media.kind == "image" else _recording_plan
        plan = cache.remember(cache.place(media.content, "playable-1.json"), lambda: look(file))
        if plan["subtype"]:
            return file, f"{media.kind}/{plan['subtype']}"
        if media.kind == "image":
            return _cached(media, "png", lambda draft: _write_png(file, draft))
        return _cached(media, "mp4", lambda draft: write_copy(file, draft, plan["keep"]))


def _cached(media: Media, subtype: str, write: Callable[[Path], None]) -> tuple[Path, str]:
    copy = cache.place(media.content, f"playable-1.{subtype}")
    if not copy.is_file():
        with cache.writing(copy) as draft:
            write(draft)
    return copy, f"{media.kind}/{subtype}"


def _recording_plan(file: Path) -> dict[str, Any]:
    """`subtype` is set if the original will do; `keep` names the streams that a copy need not encode."""
    with open_recording(file) as container:
        name = container.format.name.partition(",")[0]
        subtype, codecs = _CONTAINERS.get(name, (None, set()))
        streams = [stream for kind in ("video", "audio") if (stream := main_stream(container, kind))]
        keep = [
            stream.type
            for stream in streams
            if _plays(stream, _CONTAINERS["mov"][1]) and (stream.type == "audio" or name in _TIMED_CONTAINERS)
        ]
        fit = (
            all(_plays(stream, codecs) for stream in streams)
            # Browsers differ in which of several streams they choose, and in where a late clock starts.
            and len(container.streams.audio) <= 1
            and (len(container.streams.video) <= 1 or streams[0].type == "audio")
            and abs(container.start_time or 0) / 1e6 <= _LATEST_START_S
            and _seeks_well(container, streams)
        )
        return {"subtype": subtype if fit else None, "keep": keep}


def _plays(stream: Any, codecs: set[str]) -> bool:
    context = stream.codec_context
    if context is None or context.codec.canonical_name not in codecs:
        return False
    return stream.type == "audio" or context.pix_fmt in _PIXELS


def _seeks_well(container: Any, streams: list[Any]) -> bool:
    """Not if it is cut off, or states no length. In an MP3 of varying bit rate, browsers guess the place."""
    import av

    if not container.duration:
        return False
    end, sizes = 0.0, set()
    try:
        for packet in container.demux(streams):
            if packet.is_corrupt and container.format.name != "wav":  # A WAV's last packet is short.
                return False
            if packet.pts is not None:
                end = max(end, float((packet.pts + (packet.duration or 0)) * packet.time_base))
                sizes.add(packet.size)
    except (av.FFmpegError, IndexError):
        return False
    if container.format.name == "mp3" and sizes and max(sizes) - min(sizes) > 1:
        return False
    return bool(end >= container.duration / 1e6 - _MOST_MISSING_S)


def _image_plan(file: Path) -> dict[str, Any]:
    from PIL import Image

    with Image.open(file) as image:
        return {"subtype": _IMAGES.get(image.format or "")}


def _write_png(file: Path, draft: Path) -> None:
    from PIL import Image, ImageOps

    try:
        with Image.open(file) as opened:
            image = ImageOps.exif_transpose(opened)
            if image.mode.startswith(("I", "F")):
                # Converting would cut every value above 255 to white.
                image = image.convert("F")
                brightest = image.getextrema()[1]
                scale = 255 / brightest if isinstance(brightest, float) and brightest > 0 else 1
                image = image.point(lambda value: value * scale)
            image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    except (OSError, SyntaxError, ValueError):
        raise Unreadable("it is corrupt, cut off, or not an image") from None
    image.save(draft, "PNG", compress_level=1, icc_profile=None)
