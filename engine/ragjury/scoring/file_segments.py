"""The segments of one file, with no project."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ragjury.formats.sources.source_loader import Library, SourceRow
from ragjury.media import segment_index
from ragjury.records import Index, InputError, Segment, Watcher
from ragjury.records.tabular import Tabular
from ragjury.text.segments import text_segments


@dataclass(frozen=True)
class Segmentation(Tabular):
    """`kind` is text, audio, video, image or pdf. `problem` says why a part of the file could not be read."""

    segments: tuple[Segment, ...]
    kind: str
    duration: float | None
    language: str | None
    problem: str | None
    notes: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        """The result as `ragjury segments --json` prints it."""
        rows = [{key: v for key, v in asdict(s).items() if key != "source"} for s in self.segments]
        return asdict(self) | {"segments": rows, "notes": list(self.notes)}


def segment_file(
    file: Path, transcript: Path | None, hearing: segment_index.SpeechOptions, watch: Watcher
) -> Segmentation:
    notes: list[str] = []
    row = SourceRow(path=str(file), transcript=str(transcript) if transcript else None)
    if transcript and not (transcript.is_file() and transcript.suffix.lower() in (".srt", ".vtt", ".txt")):
        raise InputError(f"{transcript}: a transcript is an existing .srt, .vtt or .txt file.")
    source = Library(None, notes, confined=False).resolve(row, file.name, Path())
    media = source.media
    found = segment_index.index(media, hearing, watch) if media else Index(text_segments(source))
    if problem := source.problem or (None if found.segments else found.problem):
        raise InputError(f"{file}: {problem}.")
    found = source.indexed(found).index or found
    kind, duration = (media.kind, media.duration) if media else ("text", None)
    return Segmentation(found.segments, kind, duration, found.language, found.problem, (*notes, *found.notes))
