"""Reads the documents that synthetic examples are written about: the user's files, or the project's."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ragjury.formats.sources.corpus import read_corpus
from ragjury.formats.tables.reader import Table
from ragjury.imports.document_corpus import heard
from ragjury.records import InputError, Progress, Source, Watcher
from ragjury.scoring.media_job import numbered
from ragjury.scoring.project_folder import ProjectFolder
from ragjury.store import answers


def read_documents(
    folder: ProjectFolder, paths: Sequence[Table], column: str | None, notes: list[str], watch: Watcher
) -> Iterator[Source]:
    """Media that have not been read come last, each once it is heard."""
    watch(Progress("Reading documents", 0, 1))
    given = [source for path in paths for source in read_corpus(path, notes, column)]
    sources = given if paths else _own_sources(folder)
    hearing = folder.speech_options()
    unread = [source for source in sources if source.media and source.index is None]
    yield from (source for source in sources if not source.media or source.index)
    for number, source in enumerate(unread, 1):
        yield heard(source, notes, hearing, numbered(watch, number, len(unread)))


def _own_sources(folder: ProjectFolder) -> list[Source]:
    """An id may be only a place in one answer's list, so a document is known by its file or content."""
    if not folder.exists():
        raise InputError(f"There is no project in {folder.path}. Name files or folders of passages.")
    with folder.database.read() as transaction:
        stored = answers.load(transaction, [heading.id for heading in answers.headings(transaction)])
    found = {source.digest: source for answer in stored.values() for source in answer.sources or ()}
    return [replace(s, id=s.path or f"source {s.digest[:12]}") for s in found.values() if s.has_content]
