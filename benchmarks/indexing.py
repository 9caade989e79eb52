"""Indexes a long 720p video from the command line, and measures time, memory and a second run.

python -m benchmarks.indexing [--data DIR] [--minutes 10] [--keep DIR]

The video is made from the real clips: their pictures follow one another, with their title cards and
burned captions, over a lecture that never pauses. That round of 200 seconds repeats.
"""

import argparse
import os
import tempfile
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import av

from benchmarks.versions import WORKING_TREE
from judge_training.files import DATA

ROUND_S, RATE = 200, 25
PICTURES = (
    "w3c_keyboard_burned_captions.mp4",
    "nasa_webb.mp4",
    "bottles.mp4",
    "librivox_wilde.mov",
    "tears_of_steel_battle.webm",
    "rabbit_voiceover.webm",
    "w3c_keyboard.mp4",
)


def _pictures(folder: Path) -> Iterator[Any]:
    for name in cycle(PICTURES):
        with av.open(str(folder / name)) as clip:
            shown = 0
            for frame in clip.decode(video=0):
                due = frame.time * RATE  # Read once: the caller retimes the frame.
                while shown <= due:
                    yield frame.reformat(1280, 720, "yuv420p")
                    shown += 1


def _write_round(media: Path, file: Path) -> None:
    with av.open(str(file), "w") as out, av.open(str(media / "audio" / "mit_physics_lecture.webm")) as talk:
        picture: Any = out.add_stream("libx264", RATE, {"preset": "veryfast"}, width=1280, height=720)
        sound: Any = out.add_stream("aac", 48000, layout="stereo")
        for number, frame in enumerate(islice(_pictures(media / "video"), ROUND_S * RATE)):
            frame.pts, frame.time_base, frame.pict_type = number, Fraction(1, RATE), 0
            out.mux(picture.encode(frame))
        for samples in talk.decode(audio=0):
            if (samples.time or 0) < ROUND_S - 0.2:
                samples.pts = None
                out.mux(sound.encode(samples))
        for stream in (picture, sound):
            out.mux(stream.encode(None))


def _repeat(round_file: Path, file: Path, rounds: int) -> None:
    with av.open(str(file), "w") as out:
        streams: list[Any] = []
        for number in range(rounds):
            with av.open(str(round_file)) as source:
                streams = streams or [out.add_stream_from_template(stream) for stream in source.streams]
                for packet in source.demux():
                    if packet.pts is not None and packet.dts is not None and packet.time_base:
                        shift = int(number * ROUND_S / packet.time_base)
                        packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                        packet.stream = streams[packet.stream.index]
                        out.mux(packet)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the indexing of a long video.")
    parser.add_argument("--data", type=Path, default=DATA, help="the folder that holds media/")
    parser.add_argument("--minutes", type=int, default=10)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the videos for the next run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        if not (folder / "round.mp4").exists():
            _write_round(options.data / "media", folder / "round.mp4")
        video = folder / f"{options.minutes}.mp4"
        _repeat(folder / "round.mp4", video, round(options.minutes * 60 / ROUND_S))
        os.environ["RAGJURY_CACHE"] = str(Path(scratch) / "cache")
        # The speech model is prepared once per machine, which is no part of indexing.
        WORKING_TREE.run("segments", options.data / "media" / "audio" / "austen.wav")
        before = sum(os.times()[2:4])
        first = WORKING_TREE.run("segments", video)
        cpu = sum(os.times()[2:4]) - before
        again = WORKING_TREE.run("segments", video)
    found, share = first.output, first.seconds / first.output["duration"]
    print(f"{found['duration']:.0f} s of video: {dict(Counter(s['modality'] for s in found['segments']))}")
    print(f"first run   {first.seconds:7.1f} s  {share:.2f} of its length  {first.gigabytes:.2f} GB")
    print(f"its CPU time {cpu:6.1f} s")
    print(f"second run  {again.seconds:7.1f} s  same segments: {again.output == found}")


if __name__ == "__main__":
    main()
