"""Answers that are recordings: their words become the answer's text, and each sentence gets its moment."""

from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from ragjury.formats.files import FileEntry
from ragjury.formats.sources.source_loader import Library, SourceRow
from ragjury.media import segment_index
from ragjury.records import Answer, Index, Sentence, Source, Watcher


def hear(
    row: SourceRow, entry: FileEntry, library: Library, hearing: segment_index.SpeechOptions, watch: Watcher
) -> tuple[Source, Index]:
    """An answer that cannot be heard is an error: scoring it as an empty one would blame the system."""
    recording = library.resolve(row, "answer", entry.path.parent)
    if recording.media is None or not recording.media.timed:
        problem = recording.problem or "it is neither audio nor video"
        raise entry.error(f'the answer "{row.path}" cannot be used: {problem}. Mend it, or remove the row.')
    heard = recording.indexed(segment_index.words(recording.media, hearing, watch)).index or Index()
    if heard.problem and not heard.segments:
        name = Path(recording.media.file).name
        raise entry.error(f'the answer "{name}" cannot be used: {heard.problem}. Mend it, or remove the row.')
    return recording, heard


def transcript(heard: Index) -> str:
    return " ".join(segment.text for segment in heard.segments)


def with_moments(answer: Answer, recording: Source, heard: Index) -> Answer:
    """`answer.text` is the `transcript`."""
    starts = [0, *accumulate(len(segment.text) + 1 for segment in heard.segments)]

    def timed(sentence: Sentence) -> Sentence:
        if sentence.start is None or sentence.end is None:
            return sentence
        said = [
            segment
            for segment, start in zip(heard.segments, starts, strict=False)
            if start < sentence.end and start + len(segment.text) > sentence.start
        ]
        return replace(sentence, moment=(said[0].start, said[-1].end)) if said else sentence

    return replace(
        answer,
        sentences=tuple(map(timed, answer.sentences)),
        recording=recording,
        incomplete=answer.incomplete or heard.problem is not None,
    )
