"""Chooses the frames that stand for a video, while it streams past.

A frame is taken when the colours have changed, at the sharpest moment of the second that follows. Over the
budget, those go first that look most like their neighbour and leave the smallest gap.
"""

import io
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from ragjury.media.video_decoder import Glimpse

FRAME_SIDE = 1024
FEWEST, PER_MINUTE, MOST = 12, 6, 240

# Mean colour differences, out of 255, over the quarter of the picture that changed most.
_CUT, _NEW_SCENE, _SLIGHT = 50.0, 36.0, 2.5
# A new scene has this many seconds to come into focus.
_SETTLING = 1.0
_SOONEST_REPEAT, _LATEST_REPEAT = 4.0, 60.0
_BLACK = 24


def budget(duration: float) -> int:
    """The most frames that a video of this length gets."""
    return min(MOST, FEWEST + int(PER_MINUTE * duration / 60))


def jpeg(pixels: Any) -> bytes:
    from PIL import Image

    image, stream = Image.fromarray(pixels), io.BytesIO()
    image.thumbnail((FRAME_SIDE, FRAME_SIDE))
    image.save(stream, "JPEG", quality=88)
    return stream.getvalue()


@dataclass
class Scene:
    """A stretch from `opened` to `end` that looks like its frame at `start`."""

    opened: float
    start: float
    end: float
    colours: Any
    sharpness: float
    after_cut: bool
    jpeg: bytes = b""
    novelty: float = _NEW_SCENE


class SceneChooser:
    """Holds one raw frame and never more JPEGs than the budget, so memory is flat."""

    def __init__(self, duration: float | None) -> None:
        self._duration = duration or 0.0
        self._kept: list[Scene] = []
        self._scene: Scene | None = None
        self._best: Glimpse | None = None
        self._previous_sharpness = 0.0
        self._previous_colours: Any = None
        self._cut = True

    def add(self, glimpse: Glimpse) -> None:
        import cv2

        self._duration = max(self._duration, glimpse.end)
        grey = cv2.cvtColor(glimpse.sketch, cv2.COLOR_RGB2GRAY)
        if (glimpse.sketch > _BLACK).mean() < 0.001:
            self._close(following=0.0)
            self._cut = True
            return
        colours = cv2.resize(glimpse.sketch, (16, 16), interpolation=cv2.INTER_AREA).astype("float32")
        sharpness = float(cv2.meanStdDev(cv2.Laplacian(grey, cv2.CV_16S))[1][0, 0])
        self._cut = self._cut or _difference(self._previous_colours, colours) >= _CUT
        scene, self._previous_colours = self._scene, colours
        if scene and _improves(scene, glimpse.start, sharpness):
            scene.after_cut, self._cut = scene.after_cut or self._cut, False
            scene.start, scene.colours, scene.sharpness = glimpse.start, colours, sharpness
            scene.end, self._best = glimpse.end, glimpse
        elif scene and self._belongs(scene, glimpse, colours):
            scene.end = glimpse.end
        elif scene is None or glimpse.start - scene.opened >= _SETTLING or _lasts(glimpse):
            self._close(following=sharpness)
            self._scene = Scene(glimpse.start, glimpse.start, glimpse.end, colours, sharpness, self._cut)
            self._best, self._cut = glimpse, False

    def finish(self) -> list[Scene]:
        self._close(following=0.0)
        # A frame also stands for the transition that follows it.
        for scene, following in pairwise(self._kept):
            if following.start - scene.end <= 1.5 * _SETTLING:
                scene.end = following.start
        return self._kept

    def _belongs(self, scene: Scene, glimpse: Glimpse, colours: Any) -> bool:
        change, age = _difference(scene.colours, colours), glimpse.start - scene.start
        # At this pace a slowly changing video uses its whole budget.
        repeat = max(_SOONEST_REPEAT, self._duration / budget(self._duration))
        if age >= repeat:
            return change < _SLIGHT and age < max(_LATEST_REPEAT, 2 * repeat)
        return change < _NEW_SCENE

    def _close(self, following: float) -> None:
        scene, best = self._scene, self._best
        self._scene = self._best = None
        if scene is None or best is None:
            return
        fleeting = scene.end - scene.start <= _SETTLING
        neighbour, self._previous_sharpness = self._previous_sharpness, scene.sharpness
        if fleeting and scene.sharpness < 0.6 * max(neighbour, following):
            self._previous_sharpness = neighbour
            return
        scene.jpeg = jpeg(best.pixels(FRAME_SIDE))
        if self._kept:
            scene.novelty = _difference(self._kept[-1].colours, scene.colours)
        self._kept.append(scene)
        if len(self._kept) > budget(self._duration):
            self._drop(min(range(1, len(self._kept) - 1), key=self._loss))

    def _loss(self, at: int) -> float:
        """What dropping a frame costs. The gap that it leaves counts twice, which spreads the budget."""
        before, scene, after = self._kept[at - 1 : at + 2]
        worth = (_SLIGHT + min(scene.novelty, 2 * _NEW_SCENE)) * min(scene.end - scene.opened, 4.0)
        return worth**0.5 * (after.start - before.start) ** 2

    def _drop(self, at: int) -> None:
        before, scene, after = self._kept[at - 1 : at + 2]
        same_shot = not scene.after_cut and scene.novelty < 2 * _NEW_SCENE
        if (same_shot or scene.novelty < _NEW_SCENE) and scene.opened - before.end <= _SETTLING:
            before.end = scene.end
        after.after_cut = after.after_cut or scene.after_cut
        after.novelty = _difference(before.colours, after.colours)
        del self._kept[at]


def _improves(scene: Scene, time: float, sharpness: float) -> bool:
    """Whether the scene is still fading in or coming into focus."""
    if time - scene.opened < _SETTLING:
        return sharpness > 1.1 * scene.sharpness
    return time - scene.start < _SETTLING / 2 and sharpness > 1.05 * scene.sharpness


def _lasts(glimpse: Glimpse) -> bool:
    return glimpse.end - glimpse.start >= _SETTLING


def _difference(one: Any, other: Any) -> float:
    import numpy as np

    cells = np.sort(np.abs(one - other).mean(axis=2), axis=None)
    return float(cells[-len(cells) // 4 :].mean())
