"""Measures OCR's errors on a scan, and the time and memory that a long video's picture takes.

python -m benchmarks.pictures scan IMAGE TRUTH.txt
python -m benchmarks.pictures video CLIP.mp4 --minutes 10 [--without-ocr]
"""

import argparse
import os
import re
import resource
import tempfile
import time
import unicodedata
from collections import Counter
from pathlib import Path
from typing import Any
from unittest.mock import patch

import av
import jiwer
from PIL import Image

from ragjury.media.cache import CACHE_VARIABLE
from ragjury.media.frames_and_ocr import look
from ragjury.media.probe import probe
from ragjury.records import Progress


def peer() -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "critical"})


def plain(text: str) -> str:
    """Bullets, wraps and the shapes of quotes and dashes are not counted as errors."""
    text = re.sub(r"(?m)^[0•] ?", "", unicodedata.normalize("NFKC", text))
    text = re.sub(r"(?<=[a-z])-\n(?=[a-z])", "", text)
    return " ".join(text.translate(str.maketrans("‘’“”—–", "''\"\"--")).split())


def scan(image: Path, truth: Path) -> None:
    expected = plain(truth.read_text(encoding="utf-8"))
    readings = {
        "ragjury": [segment.text for segment in look(probe(image), lambda progress: None).segments],
        "RapidOCR alone": peer()(Image.open(image).convert("RGB")).txts,
    }
    for name, texts in readings.items():
        print(f"{name}: {jiwer.cer(expected, plain(chr(10).join(texts))):.1%} of characters wrong")


def repeated(clip: Path, seconds: float, target: Path) -> int:
    """Copy the clip's picture end to end, and return how many times."""
    with av.open(str(clip)) as first, av.open(str(target), "w") as output:
        source = first.streams.video[0]
        stream, length = output.add_stream_from_template(source), source.duration or 0
        rounds = round(seconds / float(length * (source.time_base or 0)))
        for done in range(rounds):
            with av.open(str(clip)) as container:
                for packet in container.demux(video=0):
                    if packet.pts is not None and packet.dts is not None:
                        packet.pts, packet.dts = packet.pts + done * length, packet.dts + done * length
                        packet.stream = stream
                        output.mux(packet)
    return rounds


def video(clip: Path, minutes: float, folder: Path) -> float:
    """Return the seconds of CPU per second of video."""
    rounds = repeated(clip, 60 * minutes, folder / "long.mp4")
    media, peaks = probe(folder / "long.mp4"), {}

    def watch(progress: Progress) -> None:
        peaks[4 * (progress.done - 1) // progress.total] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss

    began, cpu = time.perf_counter(), time.process_time()
    index = look(media, watch)
    wall, cpu = time.perf_counter() - began, time.process_time() - cpu
    print(f"{media.duration:.0f} s of video: {wall:.0f} s, {cpu:.0f} s of CPU, load {os.getloadavg()[0]:.1f}")
    print("peak MB after each quarter:", [peaks[quarter] // 1024 for quarter in range(4)])
    print(sum(s.modality == "frame" for s in index.segments), "frames;", *index.notes)
    for text, count in Counter(s.text for s in index.segments if s.text).most_common():
        print(f"{count} in {rounds} rounds: {text!r}")
    return cpu / (media.duration or 1)


def compare(clip: Path, ours: float) -> None:
    with av.open(str(clip)) as container:
        frames = [
            f.to_ndarray(format="bgr24") for at, f in enumerate(container.decode(video=0)) if at % 96 == 0
        ]
    engine = peer()
    engine(frames[0])
    began = time.process_time()
    for frame in frames:
        engine(frame)
    theirs = (time.process_time() - began) / len(frames)
    print(f"RapidOCR alone on a frame a second, from {len(frames)} frames: {theirs / ours:.1f} times the CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["scan", "video"])
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--without-ocr", action="store_true", help="search no frame for text")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ[CACHE_VARIABLE] = folder
        if arguments.what == "scan":
            scan(*arguments.files)
        elif arguments.without_ocr:
            with patch("ragjury.media.ocr.recogniser.find_lines", lambda pixels, area: []):
                video(arguments.files[0], arguments.minutes, Path(folder))
        else:
            compare(arguments.files[0], video(arguments.files[0], arguments.minutes, Path(folder)))


if __name__ == "__main__":
    main()
