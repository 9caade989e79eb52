"""Evidence, and the spans of it that a verdict points at."""

from dataclasses import dataclass, field, replace
from typing import Literal

from ragjury.records.hashing import digest, digest_bytes

Modality = Literal["text", "speech", "ocr", "frame"]
MediaKind = Literal["audio", "video", "image", "pdf"]
# Where the words of a speech segment come from: recognised from the sound, or else supplied.
Wording = Literal["", "recognised", "subtitles", "embedded subtitles", "transcript"]
# From and to, in seconds.
Span = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Segment:
    """A span of the source with this digest.

    In a text, `text == source.text[start:end]`. In a recording, `start` and `end` are seconds; a frame
    is taken at `start` and stands for the picture until `end`. In an image both are 0. In a PDF they
    count characters of its `page`, which counts from 1.
    """

    source: str
    text: str
    start: float
    end: float
    modality: Modality = "text"
    origin: Wording = ""
    page: int | None = None


@dataclass(frozen=True, slots=True)
class Media:
    """A recording, an image or a PDF. `content` is the digest of its bytes, last seen in `file`.

    `captions` holds the subtitles or the transcript that came with it. With a `clip`, only that
    part of it is evidence.
    """

    kind: MediaKind
    content: str
    file: str = field(compare=False)
    duration: float | None = None
    captions: tuple[Segment, ...] = ()
    clip: Span | None = None

    @property
    def key(self) -> str:
        """The digest of the whole source, which its clips share an index with."""
        said = [(caption.text, caption.start, caption.end) for caption in self.captions]
        return digest(self.content, said) if said else self.content

    @property
    def timed(self) -> bool:
        return self.kind in ("audio", "video")


@dataclass(frozen=True, slots=True)
class Index:
    """What was heard, read and seen in a file, in order of time or page.

    `problem` says why some or all of it could not be read; `notes` are for the user.
    """

    segments: tuple[Segment, ...] = ()
    language: str | None = None
    notes: tuple[str, ...] = ()
    problem: str | None = None


@dataclass(frozen=True, slots=True)
class Source:
    """One piece of evidence.

    `id` is the name that citations use, and `digest` identifies the content, whatever it is called.
    A source that cannot be read has a `problem` and no text. One with `media` has no text either, but
    an `index` once scoring has read it. A recording that is missing keeps its `row` as JSON, if that names
    a part or a transcript, for when the file comes. A text that has just been read from a `file` names it.
    """

    id: str
    digest: str
    text: str = ""
    path: str | None = None
    problem: str | None = None
    media: Media | None = None
    index: Index | None = field(default=None, compare=False)
    row: str = field(default="", compare=False)
    file: str = field(default="", compare=False)

    @classmethod
    def from_text(cls, id: str, text: str) -> "Source":
        return cls(id, digest_bytes(text.encode()), text)

    @classmethod
    def from_media(cls, id: str, media: Media, path: str | None = None) -> "Source":
        return cls(id, digest(media.key, media.clip) if media.clip else media.key, path=path, media=media)

    @classmethod
    def missing(cls, id: str, problem: str, path: str | None = None) -> "Source":
        return cls(id, digest("missing", id), path=path, problem=problem)

    @property
    def has_content(self) -> bool:
        return self.media is not None or bool(self.text.strip())

    @property
    def fault(self) -> str | None:
        """Why all or some of it could not be read."""
        return self.problem or (self.index.problem if self.index else None)

    def clipped(self, span: Span) -> "Source":
        """The part of a recording between two times. Any other source stays whole."""
        if self.media is None or not self.media.timed:
            return self
        clip = Source.from_media(self.id, replace(self.media, clip=span), self.path)
        return clip.indexed(self.index) if self.index else clip

    def indexed(self, whole: Index) -> "Source":
        """This source with its file's index; a clip keeps the segments that reach into it."""
        start, end = (self.media and self.media.clip) or (float("-inf"), float("inf"))
        inside = (s for s in whole.segments if s.start <= end and s.end >= start)
        segments = tuple(s if s.source == self.digest else replace(s, source=self.digest) for s in inside)
        return replace(self, index=replace(whole, segments=segments))
