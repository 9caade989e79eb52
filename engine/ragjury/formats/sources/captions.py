"""The words that come with a recording: subtitles beside it, or a transcript."""

import glob
import re
from pathlib import Path

from ragjury.formats.files import read_text
from ragjury.media.files import Unreadable
from ragjury.media.subtitles import parse_subtitles
from ragjury.records import InputError, Media, Segment, Source
from ragjury.text.segments import text_segments

_SIDECAR = re.compile(r"(?:\.(?P<language>[a-z]{2,3})(?:[-_]\w{2,4})?)?\.(?i:vtt|srt)")


def is_subtitles(name: str) -> bool:
    return name.lower().endswith((".vtt", ".srt"))


def names_a_file(transcript: str) -> bool:
    return "\n" not in transcript and (is_subtitles(transcript) or transcript.lower().endswith(".txt"))


def sidecars(recording: Path) -> list[Path]:
    """For `talk.mp4`: `talk.vtt` and `talk.srt`, then `talk.en.vtt`, then other languages."""
    ranked = []
    for file in recording.parent.glob(f"{glob.escape(recording.stem)}.*"):
        if match := _SIDECAR.fullmatch(file.name, len(recording.stem)):
            language = match["language"]
            ranked.append(
                ((language is not None, language not in ("en", "eng"), file.suffix != ".vtt"), file)
            )
    return [file for _, file in sorted(ranked)]


def read_captions(file: Path, media: Media | None, notes: list[str]) -> tuple[Segment, ...]:
    try:
        text = read_text(file, notes)
    except InputError:
        raise Unreadable("its file cannot be read as text; save it as UTF-8") from None
    return parse_subtitles(text) if media is None or is_subtitles(file.name) else untimed(text, media)


def untimed(transcript: str, media: Media) -> tuple[Segment, ...]:
    """A transcript tells no times, so each of its sentences spans the whole recording."""
    sentences = text_segments(Source.from_text("", transcript))
    return tuple(Segment("", s.text, 0.0, media.duration or 0.0, "speech", "transcript") for s in sentences)
