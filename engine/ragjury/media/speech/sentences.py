"""Drops the words that Whisper invented, and groups the rest into short timed sentences."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from statistics import fmean

from ragjury.models.whisper import WindowTranscript, Word
from ragjury.records import Segment
from ragjury.text.sentences import sentence_spans

_LONGEST_SECONDS, _LONG_PAUSE = 7.0, 2.0
_CLAUSE_ENDS = tuple(",;:，、；：،—")
# People say a thing up to three times; Whisper, once caught, goes on to the end of the window.
_MOST_REPEATS, _LONGEST_LOOP = 3, 40


def believable(hearing: WindowTranscript) -> list[Word]:
    """Over noise, Whisper suspects that nobody speaks, and is unsure of its words or of their language."""
    if hearing.no_speech > 0.6 and hearing.language_probability < 0.6:
        return []
    least = 0.6 if hearing.no_speech > 0.6 else 0.35 if hearing.no_speech > 0.3 else 0.2
    kept = (phrase for phrase in hearing.phrases if fmean(word.probability for word in phrase) >= least)
    return without_loops([word for phrase in kept for word in phrase])


def without_loops(words: Sequence[Word]) -> list[Word]:
    """Keep only the first round of anything that is repeated more often than people do."""
    keys = ["".join(filter(str.isalnum, word.text.casefold())) for word in words]
    kept: list[Word] = []
    at = 0
    while at < len(words):
        size, length = _loop_at(keys, at)
        kept += words[at : at + size]
        at += length
    return kept


def _loop_at(keys: list[str], at: int) -> tuple[int, int]:
    """The words in one round and in the whole loop; (1, 1) where none starts."""
    for size in range(1, min(_LONGEST_LOOP, (len(keys) - at) // 2) + 1):
        end = at + size
        while end < len(keys) and keys[end] == keys[end - size]:
            end += 1
        # Digits repeat in numbers, and single characters in scripts without spaces.
        brief = len("".join(keys[at : at + size])) < 2 or "".join(keys[at : at + size]).isdecimal()
        if (end - at) // size > (4 * _MOST_REPEATS if brief else _MOST_REPEATS):
            return size, end - at
    return 1, 1


def sentences(words: Sequence[Word]) -> tuple[Segment, ...]:
    """Group words, timed in the recording, into sentences; a long one is cut at its commas and pauses."""
    text = "".join(word.text for word in words)
    starts = [start for start, _ in sentence_spans(text)]
    ends = accumulate(len(word.text) for word in words)
    numbered = zip((bisect_right(starts, end - 1) for end in ends), words, strict=True)
    pieces = (
        piece
        for _, sentence in groupby(numbered, lambda pair: pair[0])
        for piece in _pieces([word for _, word in sentence])
    )
    return tuple(
        Segment("", said, piece[0].start, max(word.end for word in piece), "speech", "recognised")
        for piece in pieces
        if any(map(str.isalnum, said := "".join(word.text for word in piece).strip()))
    )


def _pieces(sentence: list[Word]) -> Iterator[list[Word]]:
    waiting = [sentence]
    while waiting:
        words = waiting.pop()
        cut = _cut(words)
        if cut:
            waiting += [words[cut:], words[:cut]]
        else:
            yield words


def _cut(words: list[Word]) -> int | None:
    start, end = words[0].start, words[-1].end
    places = range(1, len(words))
    silent = next((n for n in places if words[n].start - words[n - 1].end > _LONG_PAUSE), None)
    if silent or end - start <= _LONGEST_SECONDS:
        return silent

    def merit(n: int) -> float:
        before, after = words[n - 1], words[n]
        shorter_side = min(before.end - start, end - after.start)
        splits_a_number = before.text[-1:].isdigit() or after.text.lstrip()[:1].isdigit()
        return (
            before.text.endswith(_CLAUSE_ENDS)
            + min(after.start - before.end, 1.0)
            + min(shorter_side, 2.0)
            + shorter_side / (end - start)
            + after.text.startswith(" ")
            - 0.5 * splits_a_number
        )

    return max(places, key=merit, default=None)
