"""Runs a sentence-embedding model. By default it pools by the mean, as most of them do."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ragjury.models.batch_cache import BatchCache
from ragjury.models.devices import import_torch
from ragjury.models.hub import Checkpoint
from ragjury.models.loading import batches, encodable, load_model, load_tokenizer, tensors, unloaded
from ragjury.models.pooling import Pooling

if TYPE_CHECKING:
    from ragjury.models.networks.bert import Bert

Vector = NDArray[np.float32]

_REMEMBERED_TEXTS = 50_000
_LONGEST_INPUT = 512


class Embedder:
    """A model that is loaded by the first text given to it, and remembers its recent vectors."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint = checkpoint
        self._memory: BatchCache[str, Vector] = BatchCache(_REMEMBERED_TEXTS)

    def __getstate__(self) -> dict[str, Any]:
        return unloaded(self)

    def embed(self, texts: Sequence[str]) -> Vector:
        """Return one row of unit length per text. Only the first 512 tokens of a text count."""
        return np.stack(self._memory.recall(texts, self._infer))

    def _infer(self, texts: Sequence[str]) -> list[Vector]:
        if self.bert is None:
            return self.pool(texts)
        longest = min(_LONGEST_INPUT, self.bert.longest)
        encoded = [self.bert.tokenizer.encode(encodable(text)).ids for text in texts]
        cut = [[*ids[:-1][: longest - 1], ids[-1]] for ids in encoded]
        normalize = import_torch().nn.functional.normalize
        return self.bert.states(cut, lambda states: normalize(states.mean(0), dim=0).numpy())

    def pool(
        self, texts: Sequence[str | tuple[str, str]], pooling: Pooling = "mean", unit: bool = True
    ) -> list[Vector]:
        """A vector for each text or pair of texts, which is not remembered."""
        torch = import_torch()
        parts = (map(encodable, [text] if isinstance(text, str) else text) for text in texts)
        encoded = [self.tokenizer(*own, truncation=True, max_length=_LONGEST_INPUT) for own in parts]
        vectors: dict[int, Vector] = {}
        for batch in batches({i: len(e["input_ids"]) for i, e in enumerate(encoded)}, self.model.device.type):
            inputs = tensors(self.tokenizer, [encoded[i] for i in batch], self.model.device)
            with torch.inference_mode():
                states, mask = self.model(**inputs).last_hidden_state, inputs["attention_mask"][..., None]
                pooled = (states * mask).sum(1) / mask.sum(1) if pooling == "mean" else states[:, 0]
                pooled = torch.nn.functional.normalize(pooled) if unit else pooled.clone()
                vectors.update(zip(batch, pooled.cpu().numpy(), strict=True))
        return [vectors[i] for i in range(len(texts))]

    @cached_property
    def bert(self) -> "Bert | None":
        """The model without padding and without transformers, where it can run so."""
        from ragjury.models.networks.bert import Bert, can_run

        return Bert(self.checkpoint) if can_run(self.checkpoint) else None

    @cached_property
    def tokenizer(self) -> Any:
        return load_tokenizer(self.checkpoint)

    @cached_property
    def model(self) -> Any:
        return load_model(self.checkpoint, "AutoModel")
