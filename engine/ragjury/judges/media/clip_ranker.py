"""Chooses the frames that bear on a claim, with OpenCLIP: the `clip` extra."""

import os
import threading
from collections.abc import Callable, Sequence
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from ragjury.judges.media.clip_weights import CLIP_VARIABLE, Weights, find_weights
from ragjury.media import cache
from ragjury.media.files import Unreadable
from ragjury.models.devices import DEVICE_VARIABLE, choose_device, import_torch
from ragjury.models.hub import quieten_libraries
from ragjury.models.loading import encodable
from ragjury.records import ModelError, digest
from ragjury.records.errors import first_line
from ragjury.retrieval.vectors import VectorIndex, Vectors, import_faiss

# SigLIP 2 reads many languages, and sees the whole of a wide frame where CLIP crops to its middle.
DEFAULT_CLIP = "timm/ViT-B-16-SigLIP2"
_OFF = ("off", "none", "no", "false", "0")
_BATCH = 16


def frame_chooser() -> "FrameChooser | None":
    """Return None if the extra is not installed or is turned off. Nothing is imported or fetched yet."""
    spec = os.environ.get(CLIP_VARIABLE, "").strip()
    if spec.lower() in _OFF:
        return None
    if find_spec("open_clip"):
        return FrameChooser(spec or DEFAULT_CLIP)
    if spec:
        raise ModelError(
            f"{CLIP_VARIABLE} names a model, but OpenCLIP is not installed. "
            f'Run pip install ".[clip]" in the clone, or unset {CLIP_VARIABLE}.'
        )
    return None


class FrameChooser:
    """An OpenCLIP model that is loaded by the first frames given to it. Threads take turns."""

    def __init__(self, spec: str) -> None:
        self._spec = spec
        self._lock = threading.Lock()

    @property
    def name(self) -> str:
        """The model and its exact weights. On a first run this asks the Hub which commit is current."""
        return str(self._weights)

    def rank(self, claim: str, frames: Sequence[Path], count: int) -> list[int]:
        """Return the positions of the `count` frames most like the claim, best first."""
        if count < 1 or not frames:
            return []
        with self._lock:
            model = self._model
            pictures = self._vectors(frames)
            pieces = _pieces(encodable(claim), model.fits)
            # FAISS orders ties as it likes, so ask for all and put the earlier of equal frames first.
            likeness, positions = VectorIndex(pictures).search(model.read(pieces), len(frames))
        # A frame that shows any one part of a long claim is worth a look.
        best = np.full(len(frames), -np.inf)
        np.maximum.at(best, positions, likeness)
        return [int(i) for i in np.argsort(-best.round(6), kind="stable")[:count]]

    def _vectors(self, frames: Sequence[Path]) -> Vectors:
        name = f"clip-1-{digest(self._weights.revision)}.npy"
        places = [cache.place(_content(frame), name) for frame in frames]
        known = {place: vector for place in places if (vector := _recall(place)) is not None}
        new = list({p: frame for p, frame in zip(places, frames, strict=True) if p not in known}.items())
        for start in range(0, len(new), _BATCH):
            batch = dict(new[start : start + _BATCH])
            for place, vector in zip(batch, self._model.see(list(batch.values())), strict=True):
                with cache.writing(place) as draft:
                    np.save(draft, vector)
                known[place] = vector
        return np.stack([known[place] for place in places])

    @cached_property
    def _weights(self) -> Weights:
        return find_weights(self._spec)

    @cached_property
    def _model(self) -> "_Model":
        return _Model(self._weights)


class _Model:
    """Turns pictures and texts into rows of unit length, whose inner product is their likeness."""

    def __init__(self, weights: Weights) -> None:
        self._torch, open_clip = _import_extra()
        self._device = choose_device()
        folder = weights.fetch()
        try:
            # Unlike create_model, this refuses to go on with random weights.
            network, self._prepare = open_clip.create_model_from_pretrained(f"local-dir:{folder}")
            self._tokenizer = open_clip.get_tokenizer(f"local-dir:{folder}")
        except Exception as error:
            raise ModelError(
                f"Cannot load the OpenCLIP model {weights.name} from {folder}: {_cause(error)}. "
                f"Fetch it again, or set {CLIP_VARIABLE} to another model or to off."
            ) from error
        try:
            self._network = network.eval().to(self._device)
        except (RuntimeError, AssertionError) as error:
            raise ModelError(
                f"Cannot put {weights.name} on {self._device} ({_cause(error)}). "
                f"Set {DEVICE_VARIABLE}=cpu to do without it."
            ) from error

    def fits(self, text: str) -> bool:
        return bool(
            len(self._tokenizer.encode(text, add_special_tokens=True)) <= self._tokenizer.context_length
        )

    def read(self, texts: list[str]) -> Vectors:
        batches = [self._tokenizer(texts[i : i + _BATCH]) for i in range(0, len(texts), _BATCH)]
        return np.concatenate([self._encode(self._network.encode_text, batch) for batch in batches])

    def see(self, frames: list[Path]) -> Vectors:
        return self._encode(self._network.encode_image, self._torch.stack([self._pixels(f) for f in frames]))

    def _pixels(self, frame: Path) -> Any:
        from PIL import Image

        try:
            with Image.open(frame) as image:
                return self._prepare(image.convert("RGB"))
        except OSError:
            raise Unreadable(f"its frame {frame} is damaged; delete that file and score again") from None

    def _encode(self, tower: Any, batch: Any) -> Vectors:
        with self._torch.inference_mode():
            return np.asarray(tower(batch.to(self._device), normalize=True).cpu().numpy(), np.float32)


def _import_extra() -> tuple[Any, Any]:
    quieten_libraries()
    import_faiss()
    torch = import_torch()
    try:
        import open_clip
    except Exception as error:  # A torchvision built for another torch raises RuntimeError.
        raise ModelError(
            f"OpenCLIP or torchvision does not import beside torch {torch.__version__} "
            f'({_cause(error)}). Run pip install ".[clip]" in the clone, in a new environment, to get '
            f"versions that suit each other; or set {CLIP_VARIABLE}=off."
        ) from error
    return torch, open_clip


def _pieces(text: str, fits: Callable[[str], bool]) -> list[str]:
    """Cut a text that the model would truncate into overlapping parts, at spaces where it has them."""
    if fits(text) or len(text) < 4:
        return [text]
    words = text.split()
    units, joint = (words, " ") if len(words) > 1 else (list(text.strip()), "")
    half, overlap = len(units) // 2, len(units) // 10
    parts = (units[: half + overlap], units[half - overlap :])
    return [piece for part in parts for piece in _pieces(joint.join(part), fits)]


def _content(frame: Path) -> str:
    try:
        return cache.content_of(frame)
    except OSError as error:
        raise Unreadable(f"its frame {frame} cannot be read ({error.strerror}); score again") from None


def _recall(place: Path) -> Vectors | None:
    try:
        return np.asarray(np.load(place), np.float32)
    except (OSError, ValueError, EOFError):
        return None


def _cause(error: Exception) -> str:
    return first_line(error).rstrip(".: ")
