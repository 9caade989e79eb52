"""A corpus as snippets to retrieve: MedRAG's chunks as they are, and any other document cut into pieces."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from ragjury.formats.answers.native_rows import SourceRow
from ragjury.formats.files import ending
from ragjury.formats.sources.corpus import CorpusRow, corpus_rows, listing, read_document
from ragjury.formats.tables.reader import ENDINGS
from ragjury.media.files import kind_of
from ragjury.records import InputError, Segment, Source
from ragjury.records.snippets import Snippet
from ragjury.retrieval.passages import chunk
from ragjury.text.segments import size

# In Latin letters, as MedRAG cuts its textbooks.
LONGEST_SNIPPET = 1000
# A citation of a recording should lead to a moment, not to a chapter.
_LONGEST_SECONDS = 30

# Gives a source of media its index.
Hear = Callable[[Source, list[str]], Source]


@dataclass(frozen=True)
class CorpusFile:
    """If it cannot be read, a `lenient` one is noted and passed over."""

    folder: Path
    row: SourceRow
    lenient: bool

    @property
    def path(self) -> Path:
        return self.folder / (self.row.path or "")

    def stamp(self) -> list[object]:
        """Changes when the file does, or the subtitles or transcript beside it."""
        timed = kind_of(self.path.name) in ("audio", "video")
        beside = [f for f in self.path.parent.iterdir() if f.name.startswith(self.path.stem)] if timed else []
        return [
            (str(f), f.stat().st_size, f.stat().st_mtime_ns)
            for f in sorted({self.path, *beside})
            if f.exists()
        ]

    def snippets(self, hear: Hear, notes: list[str]) -> Iterator[Snippet]:
        name = self.row.path or ""
        found = 0
        try:
            for snippet in self._read(name, hear, notes):
                found += 1
                yield snippet
        except InputError as error:
            # A table that breaks off is part of the corpus, and half of it must not pass for the whole.
            if found or not self.lenient:
                raise
            notes.append(f"Left out: {error}")

    def _read(self, name: str, hear: Hear, notes: list[str]) -> Iterator[Snippet]:
        if ending(self.path) in ENDINGS:
            for row in corpus_rows(self.path, name, notes, None, 'Call the one with the text "content".'):
                yield from _of_row(row)
            return
        source = read_document(self.row, self.folder, notes)
        yield from _of_media(hear(source, notes), name) if source.media else _cut(name, "", source.text, name)


def corpus_files(path: Path) -> list[CorpusFile]:
    """Of a corpus in MedRAG's layout, or a folder of them, only the chunks count."""
    if path.is_file():
        return [CorpusFile(path.parent, SourceRow(path=path.name), lenient=False)]
    if not path.is_dir():
        raise InputError(f"{path}: no such file or folder. Name a folder of documents, or a file of chunks.")
    if chunks := sorted([*path.glob("chunk/*.jsonl*"), *path.glob("*/chunk/*.jsonl*")]):
        rows = [SourceRow(path=file.relative_to(path).as_posix()) for file in chunks if file.stat().st_size]
        return [CorpusFile(path, row, lenient=False) for row in rows]
    return [CorpusFile(path, row, lenient=True) for row in listing(path)]


def _of_row(row: CorpusRow) -> Iterator[Snippet]:
    cells = row.cells
    id, title = (str(cells.get(key, "")).strip() for key in ("id", "title"))
    document = row.document_id or row.document
    if id and cells.keys() & {"content", "contents"}:
        yield Snippet(id, title, row.text, document)
    else:
        yield from _cut(id or document, title, row.text, row.document_id or id or document)


def _cut(id: str, title: str, text: str, document: str) -> Iterator[Snippet]:
    pieces = chunk(text, LONGEST_SNIPPET)
    for number, piece in enumerate(pieces, 1):
        yield Snippet(f"{id}#{number}" if len(pieces) > 1 else id, title, piece, document)


def _of_media(source: Source, name: str) -> Iterator[Snippet]:
    """A PDF is cut within its pages, and a recording into stretches of what is said and shown."""
    media = source.media
    if media is None or source.index is None:
        return
    segments = [segment for segment in source.index.segments if segment.text.strip()]
    if media.timed:
        for stretch in _stretches(sorted(segments, key=lambda segment: segment.start)):
            start, end = stretch[0].start, min(max(s.end for s in stretch), media.duration or math.inf)
            yield Snippet(f"{name}#t={start:.0f}", "", _joined(stretch), name, media.file, start, end)
        return
    for page, own in groupby(segments, lambda segment: segment.page):
        for cut in _cut(f"{name}#page={page}" if page else name, "", _joined(list(own)), name):
            yield Snippet(cut.id, "", cut.text, name, media.file, page=page)


def _stretches(segments: list[Segment]) -> list[list[Segment]]:
    stretches: list[list[Segment]] = []
    for segment in segments:
        last = stretches[-1] if stretches else []
        if (
            last
            and segment.start - last[0].start < _LONGEST_SECONDS
            and size(_joined(last)) < LONGEST_SNIPPET
        ):
            last.append(segment)
        else:
            stretches.append([segment])
    return stretches


def _joined(segments: list[Segment]) -> str:
    """Speech comes first, so that what is on the screen does not break up its sentences."""
    ordered = sorted(segments, key=lambda segment: segment.modality != "speech")
    return " ".join(dict.fromkeys(" ".join(segment.text.split()) for segment in ordered))
