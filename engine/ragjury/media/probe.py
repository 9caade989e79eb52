"""Tells what a file holds, without decoding it."""

from pathlib import Path
from typing import Any

from ragjury.media import cache
from ragjury.media.files import Unreadable, kind_of, main_stream, open_recording
from ragjury.media.pdf.pdfium import open_pdf
from ragjury.records import Media


def probe(file: Path) -> Media:
    """Raises `Unreadable` for a file that is not what its name says."""
    try:
        if not file.stat().st_size:
            raise Unreadable("its file is empty")
        content = cache.content_of(file)
    except OSError as error:
        raise Unreadable(f"its file cannot be read ({error.strerror})") from None
    promised = kind_of(file.name)
    look = _image if promised == "image" else _pdf if promised == "pdf" else _recording
    found = cache.remember(cache.place(content, "probe-1.json"), lambda: look(file))
    return Media(found["kind"], content, str(file), found.get("duration"))


def _recording(file: Path) -> dict[str, Any]:
    with open_recording(file) as container:
        picture, sound = main_stream(container, "video"), main_stream(container, "audio")
        if picture is None and sound is None:
            raise Unreadable("it is corrupt or cut off: it holds neither sound nor picture")
        seconds = round(container.duration / 1e6, 3) if container.duration else None
        return {"kind": "audio" if picture is None else "video", "duration": seconds}


def _image(file: Path) -> dict[str, Any]:
    from PIL import Image

    try:
        Image.open(file).close()
    except Image.DecompressionBombError:
        raise Unreadable("it has too many pixels; scale it down") from None
    except (OSError, SyntaxError, ValueError):
        raise Unreadable("it is corrupt, cut off, or not an image") from None
    return {"kind": "image"}


def _pdf(file: Path) -> dict[str, Any]:
    with open_pdf(file):
        return {"kind": "pdf"}
