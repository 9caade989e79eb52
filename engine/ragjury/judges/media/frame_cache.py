"""Keeps what a vision model made of each frame on disk, by the frame's content."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ragjury.media import cache
from ragjury.media.files import Unreadable
from ragjury.models.vision import Features, VisionModel

_PROMPT, _OPENING, _LONGEST = "Describe the image in one sentence.", "The image shows", 18
# Each word costs a pass over all the weights, however many frames share it.
_AT_ONCE = 16


class Album:
    def __init__(self, model: VisionModel) -> None:
        self._model = model
        self._name = f"1-{model.checkpoint.revision[:12]}"

    def features(self, frame: Path | None) -> Features:
        """Return the features of a frame, or of no picture."""
        place = self._place(frame, "features", "npy")
        try:
            return np.asarray(np.load(place), np.float16)
        except (OSError, ValueError, EOFError):
            pass
        try:
            features = self._model.encode(frame)
        except OSError:
            raise Unreadable(f"its frame {frame} is damaged; delete that file and score again") from None
        with cache.writing(place) as draft:
            np.save(draft, features)
        return features

    def captions(self, frames: Sequence[Path]) -> list[str]:
        places = [self._place(frame, "caption", "txt") for frame in frames]
        new = list({p: frame for p, frame in zip(places, frames, strict=True) if not p.is_file()}.items())
        for start in range(0, len(new), _AT_ONCE):
            batch = dict(new[start : start + _AT_ONCE])
            written = self._model.write(
                [self.features(f) for f in batch.values()], _PROMPT, _OPENING, _LONGEST
            )
            for place, caption in zip(batch, written, strict=True):
                with cache.writing(place) as draft:
                    draft.write_text(caption, encoding="utf-8")
        return [place.read_text(encoding="utf-8", errors="replace") for place in places]

    def _place(self, frame: Path | None, kind: str, suffix: str) -> Path:
        return cache.place(cache.content_of(frame) if frame else "blank", f"{kind}-{self._name}.{suffix}")
