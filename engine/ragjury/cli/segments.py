"""`ragjury segments`: what was heard, read and seen in one file."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ragjury.cli.console import print_json, progress_display, reported_errors, say
from ragjury.cli.options import AsJson, Transcribe, Whisper

if TYPE_CHECKING:
    from ragjury.records import Segment
    from ragjury.scoring.standalone_verification import Quote

MODALITIES = {"ocr": "on screen", "frame": "picture"}


def segments(
    file: Annotated[Path, typer.Argument(metavar="MEDIA", help="Audio, video, an image, a PDF or a text.")],
    transcript: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Its words, as .srt, .vtt or .txt.")
    ] = None,
    transcribe: Transcribe = None,
    whisper: Whisper = None,
    as_json: AsJson = False,
) -> None:
    """Show the speech, on-screen text and frames of a file."""
    from ragjury import project

    with reported_errors(as_json), progress_display() as progress:
        found = project.segments(
            file, transcript=transcript, transcribe=bool(transcribe), whisper=whisper, progress=progress
        )
    if as_json:
        print_json(found.to_dict())
    else:
        for segment in found.segments:
            where = place(segment) if found.kind in ("audio", "video", "pdf") else ""
            say(f"{where:<14} {way(segment):<20} {' '.join(segment.text.split())}".strip())
        if not found.segments:
            say("Nothing is said, written or shown in it.")
    for note in found.notes:
        say(f"Note: {note.rstrip('.')}.", "yellow", stderr=True)
    if found.problem:
        say(f"Warning: {file}: {found.problem}.", "yellow", stderr=True)


def way(segment: "Segment | Quote") -> str:
    """The modality in plain words; supplied words are not passed off as heard."""
    supplied = segment.origin not in ("", "recognised")
    return segment.origin if supplied else MODALITIES.get(segment.modality, segment.modality)


def place(segment: "Segment | Quote") -> str:
    if segment.page:
        return f"page {segment.page}"
    if segment.modality == "text" or not segment.end:
        return ""
    return "-".join(f"{int(time // 60)}:{int(time % 60):02d}" for time in (segment.start, segment.end))
