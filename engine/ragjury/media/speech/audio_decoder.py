"""Decodes a recording's sound to 16 kHz mono, a block at a time, on the clock that a player shows."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ragjury.media.packet_clock import Timeline

RATE = 16_000
BLOCK = 60 * RATE
# Containers round their times, so a smaller difference is no gap.
_JITTER = 0.1
_NOTABLE_GAP = 1.0
# A longer step back, or a step beyond the end, is a clock that was reset: players just play on.
_LONGEST_OVERLAP = 1.0
_LONGEST_UNDECLARED_GAP = 600.0


def blocks(timeline: Timeline, stream: Any) -> Iterator[np.ndarray]:
    """Yield float32 samples from time 0 on, `BLOCK` at a time, with silence wherever sound is missing."""
    held: list[np.ndarray] = []
    count = 0
    for piece in _placed(timeline, stream):
        held.append(piece)
        count += piece.shape[1]
        while count >= BLOCK:
            joined = np.concatenate(held, axis=1)
            yield _mono(joined[:, :BLOCK])
            held, count = [joined[:, BLOCK:]], count - BLOCK
    if count:
        yield _mono(np.concatenate(held, axis=1))


def _mono(stereo: np.ndarray) -> np.ndarray:
    left, right = np.clip(np.nan_to_num(stereo), -4, 4)
    mixed = (left + right) / 2
    # A miswired microphone puts the channels in opposite phase, and their sum is silent.
    return left if np.square(mixed).sum() < 0.05 * np.square(left).sum() else mixed


def _placed(timeline: Timeline, stream: Any) -> Iterator[np.ndarray]:
    written, reset = 0, 0.0
    for seconds, piece in _decoded(timeline, stream):
        now = written / RATE
        gap = 0.0 if seconds is None else seconds + reset - now
        end = timeline.declared + _LONGEST_OVERLAP if timeline.declared else now + _LONGEST_UNDECLARED_GAP
        if (gap < -_LONGEST_OVERLAP and written) or (gap > _JITTER and now + gap > end):
            reset -= gap
        elif gap < -_JITTER:
            piece = piece[:, round(-gap * RATE) :]
        elif gap > _JITTER:
            if written and gap > _NOTABLE_GAP and timeline.first_gap is None:
                timeline.first_gap = now
            missing = round(gap * RATE)
            written += missing
            for done in range(0, missing, BLOCK):
                yield np.zeros((2, min(BLOCK, missing - done)), np.float32)
        written += piece.shape[1]
        yield piece


def _decoded(timeline: Timeline, stream: Any) -> Iterator[tuple[float | None, np.ndarray]]:
    """Yield stereo samples, each piece with its time if it has one."""
    import av

    resampler, setup, failed_at, sound = None, None, None, False
    for packet in timeline.packets():
        if packet.stream.index != stream.index:
            continue
        try:
            for frame in packet.decode():
                seconds = None if frame.pts is None else timeline.seconds(frame)
                # Broadcasts and joined files change their channels or their rate midway.
                current = (frame.format.name, frame.layout.name, frame.sample_rate)
                if resampler is None or current != setup:
                    resampler, setup = av.AudioResampler("fltp", "stereo", RATE), current
                for resampled in resampler.resample(frame):
                    yield seconds, resampled.to_ndarray()
                    seconds = None
                if sound and failed_at is not None:
                    timeline.damaged_at(failed_at)
                failed_at, sound = None, True
        except (av.FFmpegError, ValueError):
            resampler, now = None, timeline.seconds(packet)
            failed_at = now if failed_at is None else failed_at
            # A moment of bad packets at either end is no damage: tags and edits leave those.
            if now > failed_at + 1:
                timeline.damaged_at(failed_at)
