"""Writes what a file says as running text for a text judge, and remembers where each piece came from.

Cues and captions break in the middle of a sentence, so they are joined again; what merely follows
on the page or the screen is kept apart.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from ragjury.records import Modality, Segment, Source
from ragjury.text.segments import size
from ragjury.text.structures.values import STOP, is_measure

_OPEN = re.compile(
    r"(?:[,，、-]|\b(?:a|an|the|of|in|on|at|by|to|for|from|with|and|or|is|are|was))$", re.IGNORECASE
)
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u2e80-\u9fff\uff00-\uffef]")
# Seconds: a silence that ends any sentence, one that may end a long one, and the gap between two captions.
_SILENCE, _PAUSE, _HANDOVER = 6.0, 0.4, 1.5
_LONG_SENTENCE = 250


@dataclass(frozen=True, slots=True)
class Piece:
    """A segment of the file, whose text stands in the script from the offset `at`."""

    at: int
    segment: Segment

    @property
    def until(self) -> int:
        return self.at + len(self.segment.text)


@dataclass(frozen=True, slots=True)
class Script:
    """`source` is what the text judge reads. A text is its own script, and has no pieces."""

    source: Source
    pieces: tuple[Piece, ...] = ()

    @property
    def recognised(self) -> bool:
        return any(p.segment.origin == "recognised" or p.segment.modality == "ocr" for p in self.pieces)


def write_script(source: Source, modalities: Sequence[Modality]) -> Script | None:
    """Return the source's words in these modalities, or None if it has none."""
    if source.media is None:
        return Script(source) if "text" in modalities and source.text.strip() else None
    segments = [s for s in (source.index.segments if source.index else ()) if s.text.strip()]
    parts: list[str] = []
    pieces: list[Piece] = []
    length = 0
    for modality in modalities:
        own = [replace(s, source=source.digest) for s in segments if s.modality == modality]
        for paragraph in _paragraphs(own, modality, source.media.timed):
            for number, segment in enumerate(paragraph):
                text = segment.text.replace("\n", " ") if modality == "speech" else segment.text
                joint = _joint(parts[-1], text) if number else "\n\n" if parts else ""
                if pieces and not source.media.timed and _is_next_row(pieces[-1].segment, segment):
                    joint = "\n"
                pieces.append(Piece(length + len(joint), segment))
                parts += [joint, text]
                length = pieces[-1].until
    return Script(Source.from_text(source.id, "".join(parts)), tuple(pieces)) if pieces else None


def is_row(text: str) -> bool:
    """Whether a segment of a PDF is a row of a table."""
    return text.startswith("| ") and text.endswith(" |")


def _is_next_row(before: Segment, after: Segment) -> bool:
    """On a new page, a row that starts with figures goes on with the table of the page before."""
    above, below = before.text.rpartition("\n")[2], after.text.partition("\n")[0]
    if not above.count(" | ") == below.count(" | ") > 0 or before.modality != after.modality:
        return False
    if before.page != after.page:
        return any(is_measure(cell.strip()) for cell in below.split("|"))
    return not is_row(below) or after.start == before.end + 1


def _joint(before: str, after: str) -> str:
    return "" if _UNSPACED.match(before[-1]) and _UNSPACED.match(after) else " "


def _paragraphs(segments: list[Segment], modality: Modality, timed: bool) -> list[list[Segment]]:
    if modality == "speech":
        return [part for sentence in _sentences(segments) for part in _at_pauses(sentence)]
    threads: list[list[Segment]] = []
    for segment in segments:
        if timed:
            recent = reversed(threads[-20:])
            thread = next(
                (
                    t
                    for t in recent
                    if abs(segment.start - t[-1].end) <= _HANDOVER and _goes_on(t[-1], segment)
                ),
                None,
            )
        else:
            thread = threads[-1] if threads and _goes_on(threads[-1][-1], segment) else None
        if thread:
            thread.append(segment)
        else:
            threads.append([segment])
    return threads


def _goes_on(before: Segment, after: Segment) -> bool:
    if STOP.search(before.text) or before.text == after.text:
        return False
    return bool(_OPEN.search(before.text)) or (after.text[0].islower() and len(before.text.split()) > 3)


def _sentences(cues: list[Segment]) -> Iterator[list[Segment]]:
    """Runs of cues up to a full stop or a silence."""
    number, numbers = 0, [0]
    for before, after in pairwise(cues):
        ended = STOP.search(before.text) and not after.text[0].islower() and len(before.text.split()[-1]) > 4
        number += bool(ended or after.start - before.end > _SILENCE)
        numbers.append(number)
    for _, run in groupby(zip(numbers, cues, strict=False), lambda pair: pair[0]):
        yield [cue for _, cue in run]


def _at_pauses(run: list[Segment]) -> Iterator[list[Segment]]:
    """Cut a long run with no punctuation at its longest pauses. One with no pauses is read in windows."""
    waiting = [run]
    while waiting:
        cues = waiting.pop()
        pauses = [after.start - before.end for before, after in pairwise(cues)]
        unpunctuated = not any(mark in cue.text for cue in cues[:-1] for mark in ".,。，")
        if (
            unpunctuated
            and sum(size(c.text) for c in cues) > _LONG_SENTENCE
            and max(pauses, default=0) >= _PAUSE
        ):
            cut = 1 + max(range(len(pauses)), key=lambda i: (round(pauses[i], 1), -abs(2 * i - len(pauses))))
            waiting += [cues[cut:], cues[:cut]]
        else:
            yield cues
