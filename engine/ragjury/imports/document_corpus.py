"""From the files that a user names to sources that have been read, and to a corpus that can be searched."""

import os
import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ragjury.formats.sources.snippets import LONGEST_SNIPPET, CorpusFile, corpus_files
from ragjury.media import cache, segment_index
from ragjury.media.segment_index import SpeechOptions
from ragjury.records import InputError, Progress, Source, Watcher, digest
from ragjury.retrieval.corpus import Corpus
from ragjury.retrieval.search import Search
from ragjury.scoring.media_job import numbered

_NAMED = re.compile(r"([\w .-]+)=(.+)")
_ENDING = re.compile(r"(\.[A-Za-z]\w{1,6})?(\.gz)?$")


@dataclass(frozen=True)
class CorpusSpec:
    name: str
    paths: tuple[Path, ...]

    @classmethod
    def parse(cls, spec: str) -> "CorpusSpec":
        """A path, or several joined by "+", after an optional "NAME=". A path that exists is never split."""
        named = None if _exists(spec) else _NAMED.fullmatch(spec)
        given = named[2] if named else spec
        parts = [given] if _exists(given) else [part.strip() for part in given.split("+")]
        if absent := [part for part in parts if not _exists(part)]:
            raise InputError(
                f'"{absent[0]}": no such file or folder. Name a folder of documents, or of MedRAG\'s chunks.'
            )
        paths = tuple(dict.fromkeys(Path(part).expanduser().resolve() for part in parts))
        return cls(named[1].strip() if named else "+".join(map(_name, paths)), paths)

    def open(self, hearing: SpeechOptions, watch: Watcher) -> Search:
        """Read the files, unless they are as they were the last time."""
        corpus = Corpus(())
        for path in self.paths:
            files = corpus_files(path)
            folder = index_folder() / "corpora" / _stamp(files, hearing)
            hear = partial(heard, hearing=hearing, watch=numbered(watch, 1, 1))
            own = Corpus.build(folder, [partial(file.snippets, hear) for file in files], watch)
            if not own.shards:
                why = f" {own.notes[0]}" if own.notes else ""
                raise InputError(f"{path}: there is no text to search. Add documents.{why}")
            corpus += own
        return Search(corpus, index_folder())


def index_folder() -> Path:
    return cache.root() / "indexes"


def heard(source: Source, notes: list[str], hearing: SpeechOptions, watch: Watcher) -> Source:
    """A source of media with its words.

    Pictures take long to read, and are read only where nothing is said.
    """
    if not (media := source.media) or source.index:
        return source
    watch(Progress(f"Reading {Path(media.file).name}", 0, 1))
    index = segment_index.words(media, hearing, watch) if media.timed else None
    index = index if index and index.segments else segment_index.index(media, hearing, watch)
    if index.problem:
        notes.append(f"{source.id}: {index.problem}.")
    return source.indexed(index)


def _stamp(files: list[CorpusFile], hearing: SpeechOptions) -> str:
    stamps = [(file.row.path, file.stamp()) for file in files]
    return digest(stamps, LONGEST_SNIPPET, hearing.transcribe, hearing.whisper)


def _exists(path: str) -> bool:
    return bool(path) and os.path.exists(os.path.expanduser(path))  # noqa: PTH110, PTH111


def _name(path: Path) -> str:
    if path.is_dir():
        return (path.parent if path.name == "chunk" else path).name
    return _ENDING.sub("", path.name, count=1) or path.name
