"""Writes and reads sound for tests."""

from fractions import Fraction

import av
import numpy as np

from ragjury.media.files import main_stream, open_recording
from ragjury.media.packet_clock import Timeline
from ragjury.media.probe import probe
from ragjury.media.speech import audio_decoder, transcription
from ragjury.media.speech.audio_decoder import RATE


def decode(path):
    with open_recording(path) as container:
        timeline = Timeline(container)
        blocks = list(audio_decoder.blocks(timeline, main_stream(container, "audio")))
        assert all(len(block) <= audio_decoder.BLOCK for block in blocks)
        return np.concatenate(blocks), timeline.problem()


def tone(seconds):
    return (0.3 * np.sin(np.arange(int(seconds * RATE)) * 0.2)).astype(np.float32)


def record(path, *pieces, codec="pcm_s16le", layout="mono", options=None):
    """Write (second, samples) pieces, with no packets between them."""
    with av.open(path, "w", container_options=options) as container:
        stream = container.add_stream(codec, rate=RATE, layout=layout)
        for second, samples in pieces:
            for at in range(0, samples.shape[-1], RATE // 10):
                part = np.ascontiguousarray(np.atleast_2d(samples)[:, at : at + RATE // 10])
                frame = av.AudioFrame.from_ndarray(part, format="fltp", layout=layout)
                frame.sample_rate, frame.time_base, frame.pts = RATE, Fraction(1, RATE), second * RATE + at
                container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path


def transcribe(path, model=None, watch=lambda _: None):
    return transcription.transcribe(probe(path), watch, model)
