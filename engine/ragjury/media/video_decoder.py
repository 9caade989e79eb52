"""Decodes a video's picture in one pass, upright and on the clock that a player shows.

PyAV reads every recording: decord is about as fast but cannot decode AV1, and faster-whisper and the
playable copies need PyAV anyway.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ragjury.media.files import Unreadable, main_stream
from ragjury.media.packet_clock import Timeline

# The picture is sampled this often, in seconds.
STEP = 0.25
_SKETCH_SIDE = 480
_BT709 = 1


@dataclass
class Glimpse:
    """The frame that is on screen at `start`. The next glimpse follows at `end`."""

    start: float
    end: float
    frame: Any
    pixel_aspect: float

    def pixels(self, longest: int) -> Any:
        """The picture as a player shows it, as an RGB array no larger than `longest` a side."""
        import numpy as np

        width, height = self.frame.width * self.pixel_aspect, self.frame.height
        scale = min(1, longest / max(width, height))
        size = {"width": max(2, round(width * scale)), "height": max(2, round(height * scale))}
        try:
            array = self.frame.to_ndarray(format="rgb24", interpolation="AREA", **size)
        except OSError:
            # FFmpeg refuses to convert some rare colour spaces. Colours that are a little off will do.
            self.frame.colorspace = self.frame.color_trc = self.frame.color_primaries = _BT709
            array = self.frame.to_ndarray(format="rgb24", interpolation="AREA", **size)
        return np.ascontiguousarray(np.rot90(array, round(self.frame.rotation / 90)))

    @cached_property
    def sketch(self) -> Any:
        """A small copy, for comparing pictures."""
        return self.pixels(_SKETCH_SIDE)


class Footage:
    """The main picture of an open container. `problem` and `end` hold once `glimpses` has run out."""

    def __init__(self, container: Any) -> None:
        self.container = container
        self.stream = main_stream(container, "video")
        self.origin = (container.start_time or 0) / 1e6
        self.end = 0.0
        self._sound_end = 0.0
        self._timeline = Timeline(container)

    def glimpses(self) -> Iterator[Glimpse]:
        """Yield the frame on screen at each tick, once however long it stays."""
        shown: Glimpse | None = None
        latest: Glimpse | None = None
        for following in self._frames():
            if latest and (shown is None or _tick(following.start) > _tick(latest.start)):
                if shown:
                    shown.end = latest.start
                    yield shown
                shown = latest
            latest = following
        if shown and latest:
            shown.end = latest.start
            yield shown
        if latest:
            # A player leaves the last frame up while the sound goes on.
            latest.end = self.end = round(max(self.end, self._sound_end), 3)
            yield latest

    def at(self, time: float, since: float) -> Glimpse | None:
        """The frame on screen at `time`, found by decoding from about `since`. None if that misses it."""
        import av

        try:
            if since:
                self.container.seek(int((since + self.origin) / self.stream.time_base), stream=self.stream)
        except av.FFmpegError:
            return None
        shown, whole = None, not since
        for glimpse in self._frames():
            if glimpse.start > time:
                return shown if since else shown or glimpse
            # After a seek, frames are incomplete until a key frame has come.
            whole = whole or glimpse.frame.key_frame
            shown = glimpse if whole else None
        return shown if not since or self.end >= time else None

    @property
    def problem(self) -> str | None:
        return self._timeline.problem()

    def _frames(self) -> Iterator[Glimpse]:
        """Yield every frame with a time that never runs backwards."""
        if self.stream.codec_context is None:
            raise Unreadable("its picture is in a format that cannot be decoded")
        aspect = float(self.stream.sample_aspect_ratio or self.stream.codec_context.sample_aspect_ratio or 1)
        usual = 1 / float(self.stream.guessed_rate or self.stream.average_rate or 25)
        # An AVI has no presentation times, and those that FFmpeg makes up come out of order.
        by_decoding = self.container.format.name == "avi"
        # Joined MPEG files restart their clock, and players carry on counting.
        restarts = self.container.format.name.startswith("mpeg")
        last, shift = -1.0, -self.origin
        for frame in self._decoded():
            stamp = frame.dts if by_decoding or frame.pts is None else frame.pts
            time = self.end if stamp is None else float(stamp * self.stream.time_base) + shift
            if restarts and time < last - 1:
                shift, time = shift + self.end - time, self.end
            if time < 0 and stamp is not None and time + usual <= 0:
                continue
            last = max(0.0, time if time > last else last + 0.001)
            self.end = last + (float(frame.duration * self.stream.time_base) if frame.duration else usual)
            yield Glimpse(round(last, 3), self.end, frame, aspect)

    def _decoded(self) -> Iterator[Any]:
        self.stream.thread_type = "AUTO"
        for packet in self._timeline.packets():
            if packet.size and packet.stream is self.stream:
                yield from self._decode(packet)
            elif packet.size and packet.stream.type == "audio":
                self._sound_end = max(self._sound_end, self._timeline.seconds(packet))
        yield from self._decode(None)

    def _decode(self, packet: Any) -> Iterator[Any]:
        import av

        try:
            frames = self.stream.decode(packet)
        except av.FFmpegError:
            self._timeline.damaged_at(self.end)
            return
        for frame in frames:
            if frame.is_corrupt:
                self._timeline.damaged_at(self.end)
            yield frame


def _tick(time: float) -> int:
    return math.ceil(time / STEP)
