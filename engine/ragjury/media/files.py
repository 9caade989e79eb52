"""Opens media files: for reading only, and never anything but the file itself."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ragjury.media import cache
from ragjury.records import Media, MediaKind, RagjuryError
from ragjury.records.remedies import StoredRemedy

SUFFIXES: dict[MediaKind, tuple[str, ...]] = {
    "video": ("mp4", "m4v", "mkv", "mov", "avi", "webm", "mpg", "mpeg", "wmv", "flv", "ogv", "3gp", "mts"),
    "audio": ("wav", "mp3", "m4a", "ogg", "oga", "opus", "flac", "aac", "wma", "aif", "aiff", "mka", "amr"),
    "image": ("png", "jpg", "jpeg", "webp", "gif", "bmp", "tif", "tiff", "avif"),
    "pdf": ("pdf",),
}  # fmt: skip
# FFmpeg picks a format by a file's content, and its playlists name other files and addresses.
_CONTAINERS = "mov,matroska,avi,mpeg,mpegts,mpegvideo,asf,flv,ogg,wav,w64,mp3,flac,aac,aiff,ac3,eac3,amr,gif"


class Unreadable(RagjuryError):
    """A file that cannot be used. The message is the cause, worded to follow the file's name and a colon."""


def kind_of(name: str) -> MediaKind | None:
    """What a file's ending promises."""
    stem, _, suffix = name.lower().rpartition(".")
    return next((kind for kind, suffixes in SUFFIXES.items() if stem and suffix in suffixes), None)


def original(media: Media) -> Path:
    """The file, if it still holds the bytes that were imported."""
    file = Path(media.file)
    try:
        if cache.content_of(file) == media.content:
            return file
    except OSError:
        raise Unreadable("its file has moved or cannot be read; import it again from where it is") from None
    raise Unreadable(f"its file has changed since it was imported; {StoredRemedy.IMPORT_AGAIN}")


@contextmanager
def open_recording(file: Path) -> Iterator[Any]:
    """Yield the PyAV container."""
    import av

    options = {"format_whitelist": _CONTAINERS, "protocol_whitelist": "file"}
    try:
        container = av.open(f"file:{file}", container_options=options, metadata_errors="replace")
    except (av.FFmpegError, OSError) as error:
        raise Unreadable(f"it is corrupt, cut off, or not a recording ({error.strerror})") from None
    with container:
        yield container


def main_stream(container: Any, kind: str) -> Any:
    """The "audio" or "video" stream that a player would choose, or None. Cover art is no picture."""
    from av.stream import Disposition

    streams = [s for s in getattr(container.streams, kind) if not s.disposition & Disposition.attached_pic]
    return next((s for s in streams if s.disposition & Disposition.default), streams[0] if streams else None)
