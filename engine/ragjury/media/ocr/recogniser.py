"""Finds and reads lines of text with the two models that come inside RapidOCR's package.

A lone word whose letters all look Latin is read as Latin, even if it is Cyrillic.
"""

import logging
import math
import os
import re
from functools import cache
from importlib.resources import files
from itertools import pairwise
from statistics import fmean, median
from typing import Any

from ragjury.media.ocr.reading_order import OcrLine
from ragjury.records import ModelError

OCR_METHOD = "ppocr6s"
_FINDER, _READER = "PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx"
# Stills are searched for text at about this many pixels, and read at their own size.
_STILL_PIXELS = (250_000, 2_500_000)
_LEAST_SCORE, _SURE = 0.8, 0.9
# The reader takes six steps per line height. It passes over letters that it does not know.
_WIDEST_SPACE = 12
# The reader knows some of the letters of Greek and Vietnamese, and drops the others from their words.
_HALF_KNOWN = re.compile(r"[α-ω]{4}|[Α-Ω]{4}|[ơưƠƯ]")
_IDEOGRAPH = re.compile(r"[\u3040-\u9fff]")


class _Settings(dict[str, Any]):
    """RapidOCR reads its settings both as keys and as attributes."""

    def __getattr__(self, name: str) -> Any:
        return self.get(name)


@cache
def _models() -> tuple[Any, Any]:
    """RapidOCR is handed open sessions, so it has nothing to look for or download."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    try:
        from rapidocr import EngineType
        from rapidocr.ch_ppocr_det import TextDetector
        from rapidocr.ch_ppocr_rec import TextRecognizer

        logging.getLogger("RapidOCR").setLevel(logging.CRITICAL)
        common = {"engine_type": EngineType.ONNXRUNTIME, "lang_type": "ch"}
        finder = _Settings(common, session=_session(_FINDER), limit_type="max", limit_side_len=math.inf)
        reader = _Settings(common, session=_session(_READER), rec_batch_num=1, rec_img_shape=[3, 48, 320])
        return TextDetector(finder), TextRecognizer(reader)
    except Exception as error:  # ONNX Runtime's errors share no narrower base.
        raise ModelError(
            f"Cannot load the OCR models ({error}). Run: pip install --force-reinstall rapidocr==3.10.0"
        ) from None


def _session(name: str) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    # An arena would keep the memory of the largest page for good, and spinning starves the decoder.
    options.enable_cpu_mem_arena = False
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    file = files("rapidocr") / "models" / name
    return onnxruntime.InferenceSession(str(file), options, providers=["CPUExecutionProvider"])


def find_lines(pixels: Any, area: float) -> list[Any]:
    """The four corners of each line in an RGB array, which is searched at about `area` pixels."""
    import cv2
    import numpy as np

    height, width = pixels.shape[:2]
    scale = math.sqrt(area / (height * width))
    size = [max(32, 32 * round(side * scale / 32)) for side in (width, height)]
    small = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    if np.ptp(small, axis=(0, 1)).max() < 16:
        return []
    boxes = _models()[0](small[..., ::-1]).boxes
    back = np.array([width / size[0], height / size[1]])
    return [] if boxes is None else [(box * back).astype("float32") for box in boxes]


def read_line(pixels: Any, corners: Any) -> OcrLine | None:
    """A line with no text is one that looks like writing but cannot be read. None is a scrap."""
    crop = _crop(pixels, corners)
    text, scores, skipped = _recognise(crop)
    box = bounds(corners)
    if scores and fmean(scores) >= _LEAST_SCORE and skipped < 0.2 and not _HALF_KNOWN.search(text):
        letters = sum(map(str.isalnum, text)) + len(_IDEOGRAPH.findall(text))
        if letters >= 4 or (letters and min(scores) >= _SURE):
            return OcrLine(" ".join(text.split()), *box, score=fmean(scores), sure=min(scores) >= _SURE)
    elif crop.shape[1] >= 3 * crop.shape[0]:
        return OcrLine("", *box)
    return None


def read_still(pixels: Any) -> list[OcrLine]:
    """Read a photograph or a scan, which may lie askew, on its side or upside down."""
    import numpy as np

    area = min(max(pixels.shape[0] * pixels.shape[1], _STILL_PIXELS[0]), _STILL_PIXELS[1])
    found = find_lines(pixels, area)
    if turns := _turns(pixels, found):
        pixels = np.ascontiguousarray(np.rot90(pixels, turns))
        found = find_lines(pixels, area)
    slopes = [math.atan2(*(c[1] - c[0])[::-1]) for c in found if elongation(c) > 5]
    slope = median(slopes) if slopes else 0.0
    level = np.array([[math.cos(slope), -math.sin(slope)], [math.sin(slope), math.cos(slope)]])
    lines = ((read_line(pixels, corners), corners) for corners in found)
    return [line.moved(*bounds(corners @ level)) for line, corners in lines if line]


def unread_note(where: str) -> str:
    return (
        f"some text {where} could not be read: it is blurred, or in a script that OCR does not cover"
        " (it covers Latin, Chinese and Japanese)"
    )


def bounds(corners: Any) -> tuple[float, float, float, float]:
    (left, top), (right, bottom) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
    return left, top, right, bottom


def elongation(corners: Any) -> float:
    """Width over height."""
    return math.dist(corners[0], corners[1]) / max(1, math.dist(corners[0], corners[3]))


def _turns(pixels: Any, found: list[Any]) -> int:
    """The quarter turns to the left that put the text upright."""
    lying = sum(elongation(c) < 1 / 3 for c in found) > sum(elongation(c) > 3 for c in found)
    longest = [_crop(pixels, c) for c in sorted(found, key=elongation, reverse=not lying)[:3]]
    upright = [_recognise(crop)[1] for crop in longest]
    if all(scores and fmean(scores) > 0.97 for scores in upright):
        return int(lying)
    inverted = [_recognise(crop[::-1, ::-1])[1] for crop in longest]
    sure, sure_inverted = (sum(s > _SURE for scores in way for s in scores) for way in (upright, inverted))
    return int(lying) + 2 * (sure_inverted > 2 * sure + 4)


def _crop(pixels: Any, corners: Any) -> Any:
    """The line made level. A tall one is turned to the left."""
    import cv2
    from rapidocr.utils.process_img import get_rotate_crop_image

    crop = get_rotate_crop_image(pixels, corners)
    # RapidOCR would shrink large print without smoothing it.
    scale = 48 / crop.shape[0]
    return cv2.resize(crop, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA) if scale < 0.7 else crop


def _recognise(crop: Any) -> tuple[str, list[float], float]:
    """The text, the score of each character but spaces, and the share of the line that was passed over."""
    import numpy as np

    reader = _models()[1]
    from rapidocr.ch_ppocr_rec import TextRecInput

    read = reader(TextRecInput([np.ascontiguousarray(crop[..., ::-1])], return_word_box=True))
    text, words = read.txts[0], read.word_results[0]
    scores = [score for character, score in zip(text, words.confs, strict=False) if not character.isspace()]
    steps = [0, *(step for word in words.word_cols for step in word), words.line_txt_len]
    gaps = (after - before for before, after in pairwise(steps))
    return text, scores, sum(gap for gap in gaps if gap > _WIDEST_SPACE) / max(1, words.line_txt_len)
