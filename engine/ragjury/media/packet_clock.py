"""Walks a recording's packets on the player's clock, and tells whether any of it is missing."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

# These have no header that must state a duration, so FFmpeg may have guessed one from the bit rate.
_BARE_STREAMS = ("mp3", "aac", "ac3", "eac3", "amr")
# Programs that write to a pipe cannot know the size, and put 0 or about 2**31 or 2**32.
_LARGEST_TRUE_SIZE = 0x7FFF0000
_SLACK = 1.0


class Timeline:
    def __init__(self, container: Any) -> None:
        self._container = container
        self._origin = (container.start_time or 0) / 1e6
        self._reached = 0.0
        self._last_position = 0
        self._damage: float | None = None
        self.first_gap: float | None = None
        self.declared: float | None = container.duration / 1e6 if container.duration else None

    def seconds(self, item: Any) -> float:
        """When a packet or a frame is played. One with no time follows those before it."""
        return self._reached if item.pts is None else float(item.pts * item.time_base) - self._origin

    def packets(self) -> Iterator[Any]:
        """Yield the packets of every stream: sound that ends before the picture is not cut off."""
        import av

        try:
            for packet in self._container.demux():
                if packet.size:
                    # A camera's timecode is one packet that lasts the whole film, however little is left.
                    lasts = 0 if packet.stream.type == "data" else (packet.duration or 0) * packet.time_base
                    self._reached = max(self._reached, self.seconds(packet) + float(lasts))
                    self._last_position = packet.pos or self._last_position
                yield packet
        # PyAV raises IndexError when damage looks like the start of a new stream.
        except (av.FFmpegError, IndexError):
            self.damaged_at(self._reached)

    def damaged_at(self, seconds: float) -> None:
        if self._damage is None:
            self._damage = max(0.0, seconds)

    def problem(self) -> str | None:
        """What was wrong, once the packets have run out."""
        promised = self._promised()
        # Matroska counts its duration from 0, and other formats from their first packet.
        if promised and self._reached + max(self._origin, 0) < promised - max(_SLACK, promised / 500):
            return f"it is cut off after {clock(self._reached)} of {clock(promised)}"
        return None if self._damage is None else f"it is corrupt at {clock(self._damage)}"

    def _promised(self) -> float | None:
        container, name = self._container, self._container.format.name
        if name in ("wav", "avi"):
            # FFmpeg shortens the duration of these to fit the file; only their header knows better.
            with Path(container.name.removeprefix("file:")).open("rb") as file:
                header = file.read(8)
            size = int.from_bytes(header[4:], "little")
            if header.startswith(b"RIFF") and container.size < size < _LARGEST_TRUE_SIZE:
                return float(self._reached * size / container.size)
            return None if name == "wav" else self.declared
        # An unfinished download often has its full size, and zeros where its packets should go on.
        if name in _BARE_STREAMS and self.declared and self._last_position > 0.8 * container.size:
            bit_rate = container.streams.audio[0].bit_rate
            if not bit_rate or self.declared < 1.02 * 8 * container.size / bit_rate:
                return None
        return self.declared


def clock(seconds: float) -> str:
    minutes, second = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}" if minutes >= 60 else f"{minutes}:{second:02}"
