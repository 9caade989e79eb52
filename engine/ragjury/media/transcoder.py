"""Writes a recording's main streams as an MP4 that browsers play, with its clock starting at 0.

A picture that has to be encoded is scaled down, and HDR is not tone-mapped.
"""

import heapq
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Any

from ragjury.media.files import Unreadable, main_stream, open_recording

_LONGEST_SIDE = 1280
_TICK = Fraction(1, 90000)
_X264 = {"preset": "ultrafast", "crf": "25", "g": "60"}
# AVI stores times in the order of decoding, so the times of this many frames are sorted.
_REORDERED = 8
_SAMPLE_RATE = 44100
_MOST_DRIFT_S = 0.1
# A longer gap is a jump of the clock, not a pause.
_LONGEST_GAP_S = 3600


def write_copy(file: Path, target: Path, keep: Collection[str]) -> None:
    """The "audio" or "video" in `keep` is copied as it is, if MP4 takes it. Damaged parts are left out."""
    import av

    if keep:
        with suppress(av.FFmpegError, ValueError, Unreadable):
            return _write(file, target, keep)
    try:
        return _write(file, target, ())
    except (av.FFmpegError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise Unreadable(f"no copy that a browser plays can be made of it ({cause})") from None


def _write(file: Path, target: Path, keep: Collection[str]) -> None:
    import av

    with (
        open_recording(file) as container,
        av.open(f"file:{target}", "w", "mp4", container_options={"movflags": "faststart"}) as output,
    ):
        start = (container.start_time or 0) / 1e6
        tracks: dict[int, _Copied | _Picture | _Sound] = {}
        for kind in ("video", "audio"):
            stream = main_stream(container, kind)
            if stream is None or stream.codec_context is None:
                continue
            if kind in keep:
                tracks[stream.index] = _Copied(stream, output, start)
            elif kind == "audio":
                tracks[stream.index] = _Sound(stream, output, start)
            elif shape := _shape(file):
                tracks[stream.index] = _Picture(stream, output, start, *shape)
        written = 0
        for packet in _packets(container, [container.streams[index] for index in tracks]) if tracks else ():
            for made in tracks[packet.stream.index].feed(packet):
                output.mux(made)
                written += 1
        for track in tracks.values():
            for made in track.finish():
                output.mux(made)
                written += 1
        if not written:
            raise Unreadable("none of its sound or picture can be decoded")


def _packets(container: Any, streams: list[Any]) -> Iterator[Any]:
    import av

    # PyAV raises IndexError when damage looks like the start of a new stream.
    with suppress(av.FFmpegError, IndexError):
        yield from (packet for packet in container.demux(streams) if packet.size)


def _decode(stream: Any, packet: Any) -> list[Any]:
    """A packet of None gives the frames that the decoder still holds."""
    import av

    try:
        return list(stream.codec_context.decode(packet))
    except av.FFmpegError:
        return []


def _shape(file: Path) -> tuple[int, int, int] | None:
    """The even width and height to encode at, before the quarter turns that only a frame tells."""
    with open_recording(file) as container:
        stream = main_stream(container, "video")
        frames = (frame for packet in _packets(container, [stream]) for frame in _decode(stream, packet))
        frame = next(frames, None) or next(iter(_decode(stream, None)), None)
        if frame is None:
            return None
        width = frame.width * (stream.sample_aspect_ratio or 1)
        scale = min(1, _LONGEST_SIDE / max(width, frame.height))
        across, down = (2 * max(1, round(side * scale / 2)) for side in (width, frame.height))
        return across, down, round(frame.rotation / 90) % 4


class _Copied:
    def __init__(self, stream: Any, output: Any, start: float) -> None:
        self._stream = output.add_stream_from_template(stream, opaque=True)
        self._stream.metadata.clear()
        self._shift = round(start / stream.time_base)

    def feed(self, packet: Any) -> list[Any]:
        if packet.is_corrupt:
            return []
        if packet.pts is None:
            raise ValueError("a packet has no time")
        packet.pts -= self._shift
        if packet.dts is not None:
            packet.dts -= self._shift
        packet.stream = self._stream
        return [packet]

    def finish(self) -> list[Any]:
        return []


class _Picture:
    """Every frame keeps its own time, so a variable frame rate stays as it is."""

    def __init__(self, stream: Any, output: Any, start: float, width: int, height: int, turns: int) -> None:
        stream.thread_type = "AUTO"
        rate = stream.guessed_rate or 25
        self._source, self._start, self._step = stream, start, float(1 / rate)
        self._size, self._turns = (width, height), turns
        self._frames: deque[Any] = deque()
        self._times: list[float] = []
        self._read, self._written = -self._step, -1.0
        across, down = (height, width) if turns % 2 else (width, height)
        self._stream = output.add_stream("libx264", rate, _X264, width=across, height=down, time_base=_TICK)

    def feed(self, packet: Any) -> Iterator[Any]:
        for frame in _decode(self._source, packet):
            if frame.pts is None:
                self._read += self._step
            else:
                self._read = float(frame.pts * self._source.time_base) - self._start
            heapq.heappush(self._times, self._read)
            self._frames.append(self._upright(frame))
        while len(self._frames) > (0 if packet is None else _REORDERED):
            self._written = max(heapq.heappop(self._times), self._written + 0.001, 0)
            upright = self._frames.popleft()
            upright.pts, upright.time_base = round(self._written / _TICK), _TICK
            yield from self._stream.encode(upright)

    def finish(self) -> Iterator[Any]:
        yield from self.feed(None)
        yield from self._stream.encode(None)

    def _upright(self, frame: Any) -> Any:
        import av
        import numpy as np

        if self._turns:
            pixels = np.rot90(frame.reformat(*self._size, "rgb24").to_ndarray(), self._turns)
            return av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), "rgb24")
        scaled = frame.reformat(*self._size, "yuv420p", dst_color_range="MPEG")
        scaled.pict_type = 0  # Or else the encoder makes a key frame wherever the original has one.
        return scaled


class _Sound:
    """Gaps are filled with silence, since players run the samples together."""

    def __init__(self, stream: Any, output: Any, start: float) -> None:
        self._source, self._start = stream, start
        self._layout = "mono" if stream.codec_context.channels == 1 else "stereo"
        self._stream = output.add_stream("aac", _SAMPLE_RATE, {"aac_coder": "fast"}, layout=self._layout)
        self._resamplers: dict[tuple[str, str, int], Any] = {}
        self._samples = 0

    def feed(self, packet: Any) -> Iterator[Any]:
        import av

        for frame in _decode(self._source, packet):
            if frame.pts is not None:
                gap = float(frame.pts * self._source.time_base) - self._start - self._samples / _SAMPLE_RATE
                if _MOST_DRIFT_S < gap < _LONGEST_GAP_S:
                    yield from self._silence(round(gap * _SAMPLE_RATE))
            form = frame.format.name, frame.layout.name, frame.sample_rate
            if form not in self._resamplers:
                self._resamplers[form] = av.AudioResampler("fltp", self._layout, _SAMPLE_RATE)
            frame.pts = None
            for resampled in self._resamplers[form].resample(frame):
                yield from self._encode(resampled)

    def finish(self) -> Iterator[Any]:
        yield from self.feed(None)
        yield from self._stream.encode(None)

    def _silence(self, samples: int) -> Iterator[Any]:
        import av

        for done in range(0, samples, _SAMPLE_RATE):
            frame = av.AudioFrame("fltp", self._layout, min(_SAMPLE_RATE, samples - done))
            frame.sample_rate = _SAMPLE_RATE
            for plane in frame.planes:
                plane.update(bytes(plane.buffer_size))
            yield from self._encode(frame)

    def _encode(self, frame: Any) -> list[Any]:
        frame.pts, frame.time_base = self._samples, Fraction(1, _SAMPLE_RATE)
        self._samples += frame.samples
        return list(self._stream.encode(frame))
