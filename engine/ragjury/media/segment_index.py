"""From a file to all its segments. Each step is cached by the file's content."""

from dataclasses import dataclass

from ragjury.media.files import Unreadable, original
from ragjury.media.frames_and_ocr import PICTURES_METHOD, look
from ragjury.media.pdf.pages import PDF_METHOD, read_pdf
from ragjury.media.speech.transcription import speech_method, transcribe
from ragjury.media.subtitles import SUBTITLES_METHOD, embedded_subtitles
from ragjury.records import Index, Media, Watcher


@dataclass(frozen=True)
class SpeechOptions:
    """With `transcribe`, speech is recognised even where there are subtitles. `whisper` names the model."""

    transcribe: bool = False
    whisper: str | None = None


def method(media: Media, hearing: SpeechOptions) -> str:
    """Everything that can change the index of this file."""
    steps = {"pdf": [PDF_METHOD], "image": [PICTURES_METHOD], "video": [PICTURES_METHOD], "audio": []}
    heard = [speech_method(hearing.whisper), *([] if hearing.transcribe else [SUBTITLES_METHOD])]
    return "+".join([*steps[media.kind], *(heard if media.timed else [])])


def index(media: Media, hearing: SpeechOptions, watch: Watcher) -> Index:
    """What cannot be read is named in the result's `problem`. Only a model that cannot be loaded raises."""
    parts = [words(media, hearing, watch)] if media.timed else []
    if media.kind != "audio":
        try:
            parts.append(read_pdf(media, watch) if media.kind == "pdf" else look(media, watch))
        except Unreadable as cause:
            parts.append(Index(problem=str(cause)))
    segments = [segment for part in parts for segment in part.segments]
    return Index(
        segments=tuple(sorted(segments, key=lambda s: s.start) if media.timed else segments),
        language=next((part.language for part in parts if part.language), None),
        notes=tuple(dict.fromkeys(note for part in parts for note in part.notes)),
        problem=next((part.problem for part in parts if part.problem), None),
    )


def words(media: Media, hearing: SpeechOptions, watch: Watcher) -> Index:
    """What is said in a recording: by the captions that came with it, those inside it, or else by ear."""
    try:
        if not hearing.transcribe:
            written = Index(media.captions) if media.captions else embedded_subtitles(media)
            if written.segments:
                return written
        return transcribe(media, watch, hearing.whisper)
    except Unreadable as cause:
        return Index(problem=str(cause))


def at_hand(media: Media) -> bool:
    try:
        original(media)
    except Unreadable:
        return False
    return True
