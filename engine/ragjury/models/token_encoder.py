"""Gives each token of a text its vector from one layer of an encoder."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ragjury.models.devices import import_torch
from ragjury.models.embedder import Embedder
from ragjury.models.loading import encodable

_LONGEST_INPUT = 512


@dataclass(frozen=True)
class Tokens:
    """Rows of unit length. `own` is false for the marks that the tokenizer puts around a text."""

    vectors: NDArray[np.float32]
    own: NDArray[np.bool_]


class Encoder:
    """Runs an embedder's model, so that one copy serves both. `layer` counts from 1; None is the last.

    With `as_embedded`, it is the last layer of the very network that `Embedder.embed` runs.
    """

    def __init__(self, embedder: Embedder, layer: int | None = None, as_embedded: bool = False) -> None:
        self._embedder = embedder
        self._layer = layer
        self._as_embedded = as_embedded

    @property
    def name(self) -> str:
        return f"{self._embedder.checkpoint}:{self._layer or 'last'}"

    def encode(self, texts: Sequence[str]) -> list[Tokens]:
        """A text too long for the model is read in windows of equal length, so that every token counts."""
        cut = [_windows(*self._tokenize(encodable(text.strip()))) for text in texts]
        vectors = iter(self._run([window for windows, _ in cut for window in windows]))
        return [
            Tokens(np.concatenate([next(vectors) for _ in windows]), np.array(own))
            if windows
            else Tokens(np.zeros((0, 1), np.float32), np.zeros(0, bool))
            for windows, own in cut
        ]

    def _tokenize(self, text: str) -> tuple[list[int], list[int], int]:
        """The tokens, which of them are marks, and how many the model takes at once."""
        if bert := self._as_embedded and self._embedder.bert:
            found = bert.tokenizer.encode(text)
            return found.ids, found.special_tokens_mask, min(_LONGEST_INPUT, bert.longest)
        tokenizer, config = self._embedder.tokenizer, self._embedder.model.config
        # RoBERTa reads a word otherwise if no space comes before it, so bert-score adds one.
        lead = " " if text and type(tokenizer).__name__.startswith("Roberta") else ""
        whole = tokenizer(
            lead + text, verbose=False, split_special_tokens=True, return_special_tokens_mask=True
        )
        positions = getattr(config, "max_position_embeddings", _LONGEST_INPUT)
        longest = min(_LONGEST_INPUT, tokenizer.model_max_length, positions)
        return whole["input_ids"], whole["special_tokens_mask"], longest

    def _run(self, windows: list[list[int]]) -> list[NDArray[np.float32]]:
        torch = import_torch()

        def unit(states: Any) -> Any:
            return torch.nn.functional.normalize(states).cpu().numpy()

        if bert := self._as_embedded and self._embedder.bert:
            return bert.states(windows, unit)
        model, found = self._embedder.model, []
        with torch.inference_mode():
            for window in windows:
                outputs = model(
                    input_ids=torch.tensor([window], device=model.device), output_hidden_states=True
                )
                found.append(unit(outputs.hidden_states[self._layer or -1][0]))
        return found


def _windows(ids: list[int], marks: list[int], longest: int) -> tuple[list[list[int]], list[bool]]:
    """Windows that each have the text's marks around them, and which of all their tokens are its own."""
    if all(marks):
        return [], []
    start, end = marks.index(0), len(marks) - marks[::-1].index(0)
    room = longest - len(ids) + end - start
    windows, own = [], []
    for part in np.array_split(ids[start:end], -((start - end) // room)):
        windows.append([*ids[:start], *part.tolist(), *ids[end:]])
        own += [False] * start + [True] * len(part) + [False] * (len(ids) - end)
    return windows, own
