"""Finds where someone speaks, with Silero VAD, and packs those stretches into windows for Whisper."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, chain, pairwise

import numpy as np

from ragjury.media.speech.audio_decoder import RATE
from ragjury.models.whisper import import_faster_whisper

WINDOW = 30 * RATE
# The detector is late for soft beginnings and early for soft ends.
_MARGIN = int(0.4 * RATE)
# A pause this short is kept whole: under music, it may hide a word that the detector missed.
_BRIDGED = int(1.6 * RATE)
_DETECTION = {
    "threshold": 0.4,
    "min_silence_duration_ms": 200,
    "max_speech_duration_s": 20,
    "speech_pad_ms": 0,
}
_LOUD_ENOUGH, _MOST_GAIN = 0.5, 100.0


@dataclass(frozen=True, slots=True)
class Stretch:
    """Sound from sample `start` of the recording, with a voice from sample `onset` to `offset`."""

    start: int
    samples: np.ndarray
    onset: int
    offset: int


@dataclass(frozen=True, slots=True)
class SpeechWindow:
    """Stretches played one after the other, without the silence between them."""

    stretches: tuple[Stretch, ...]

    @property
    def samples(self) -> np.ndarray:
        return np.concatenate([stretch.samples for stretch in self.stretches])

    def place(self, start: float, end: float) -> tuple[float, float]:
        """Turn a word's seconds in the window into seconds of the recording, inside one stretch's voice."""

        def overlap(shifted: tuple[int, Stretch]) -> float:
            shift, stretch = shifted
            return min(end * RATE + shift, stretch.offset) - max(start * RATE + shift, stretch.onset)

        shift, stretch = max(self._shifted(), key=overlap)
        low, high = max(stretch.start, stretch.onset - _MARGIN // 2), stretch.start + len(stretch.samples)
        first, last = (min(max(time * RATE + shift, low), high) / RATE for time in (start, end))
        return round(first, 2), round(last, 2)

    def after(self, seconds: float) -> list[Stretch]:
        """The stretches, or their ends, that have a voice after this time in the window."""
        rest = []
        for shift, stretch in self._shifted():
            cut = max(round(seconds * RATE) + shift, stretch.start)
            if cut < stretch.offset:
                samples = stretch.samples[cut - stretch.start :]
                rest.append(Stretch(cut, samples, max(cut, stretch.onset), stretch.offset))
        return rest

    def _shifted(self) -> Iterator[tuple[int, Stretch]]:
        position = 0
        for stretch in self.stretches:
            yield stretch.start - position, stretch
            position += len(stretch.samples)


def voiced_seconds(stretches: Iterable[Stretch]) -> float:
    return sum(stretch.offset - stretch.onset for stretch in stretches) / RATE


def find_voice(blocks: Iterable[np.ndarray]) -> Iterator[Stretch]:
    """Yield stretches in order. They never overlap, and each fits a window."""
    held, start = np.zeros(0, np.float32), 0
    for block in chain(blocks, [None]):
        held = held if block is None else np.concatenate([held, block])
        spans = _detect(held)
        lows = [max(0, onset - _MARGIN) for onset, _ in spans]
        highs = [min(len(held), offset + _MARGIN) for _, offset in spans]
        for n, ((_, offset), (onset, _)) in enumerate(pairwise(spans)):
            if onset - offset < _BRIDGED:
                highs[n] = lows[n + 1] = (offset + onset) // 2
        keep = max(0, len(held) - 2 * _MARGIN)
        for (onset, offset), low, high in zip(spans, lows, highs, strict=True):
            if block is not None and offset == spans[-1][1] and offset > keep - _MARGIN:
                # It may go on in the next block, so it is heard again with that.
                keep = low
                break
            yield Stretch(start + low, held[low:high].copy(), start + onset, start + offset)
        held, start = held[keep:], start + keep


def next_window(waiting: list[Stretch], coming: Iterator[Stretch]) -> SpeechWindow | None:
    """Take a window from the front of `waiting`, refilled from `coming`. It ends at a long pause."""
    while sum(len(stretch.samples) for stretch in waiting) <= WINDOW and (stretch := next(coming, None)):
        waiting.append(stretch)
    if not waiting:
        return None
    lengths = list(accumulate(len(stretch.samples) for stretch in waiting))
    count = sum(length <= WINDOW for length in lengths)
    if count < len(waiting):
        ends = [n for n in range(count, 0, -1) if n == count or lengths[n - 1] > 0.7 * WINDOW]
        count = max(ends, key=lambda n: min(waiting[n].onset - waiting[n - 1].offset, RATE))
    window = SpeechWindow(tuple(waiting[:count]))
    del waiting[:count]
    return window


def peek_window(waiting: list[Stretch], coming: Iterator[Stretch]) -> SpeechWindow | None:
    """The window that `next_window` will give, unless something is put in front of it."""
    window = next_window(waiting, coming)
    waiting[:0] = window.stretches if window else ()
    return window


def amplified(samples: np.ndarray) -> np.ndarray:
    """Both models miss quiet speech, so each second is raised as far as its neighbours allow."""
    seconds = np.arange(0, len(samples), RATE)
    peaks = np.maximum.reduceat(np.abs(samples), seconds)
    nearby = np.lib.stride_tricks.sliding_window_view(np.pad(peaks, 2), 5).max(axis=1)
    gains = np.clip(_LOUD_ENOUGH / (nearby + 1e-9), 1.0, _MOST_GAIN)
    return samples * np.interp(np.arange(len(samples)), seconds + RATE // 2, gains).astype(np.float32)


def _detect(samples: np.ndarray) -> list[tuple[int, int]]:
    if not samples.any():
        return []
    spans = import_faster_whisper().vad.get_speech_timestamps(amplified(samples), **_DETECTION)
    return [(span["start"], span["end"]) for span in spans]
