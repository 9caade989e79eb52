"""Runs a DeBERTa-v3 classifier on a CPU at close to the speed of its matrix products.

A batch's tokens lie end to end, with no padding, and each input attends to itself alone. So its result
does not depend on the rest of its batch, in either precision. The relative positions are projected once,
and not for every batch. The sums between layers and their norms stay in float32.

This module imports torch, so import it only when a model is about to run.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import accumulate, chain
from threading import Barrier
from typing import Any

from ragjury.models.devices import import_torch

torch = import_torch()

# oneDNN compiles a kernel for each number of rows, so they come in multiples of this.
_ROWS = 32
_TOKENS_A_CORE = 1536


def can_pack(model: Any) -> bool:
    """Say whether this is the architecture of DeBERTa-v3, on an x86-64 CPU."""
    config = model.config
    return (
        config.model_type == "deberta-v2"
        and model.device.type == "cpu"
        and torch.cpu.get_capabilities().get("architecture") == "x86_64"
        and torch.backends.mkldnn.is_available()
        # These are the operators that torch's own compiler emits; it does not promise to keep them.
        and all(hasattr(torch.ops.mkldnn, name) for name in ("_reorder_linear_weight", "_linear_pointwise"))
        and config.hidden_act == "gelu"
        and getattr(config, "relative_attention", False)
        and getattr(config, "share_att_key", False)
        and set(config.pos_att_type or ()) == {"c2p", "p2c"}
        and model.deberta.encoder.conv is None
    )


class PackedDeberta:
    """Takes the layers out of `model`, which cannot be called afterwards."""

    def __init__(self, model: Any, precision: str, longest: int) -> None:
        self._model = model
        encoder = model.deberta.encoder
        with torch.inference_mode():
            positions = encoder.get_rel_embedding()
            rows = _rows_by_distance(encoder, len(positions), longest)
            self._layers = []
            while encoder.layer:
                self._layers.append(_Layer(encoder.layer.pop(0), positions, rows, getattr(torch, precision)))

    def batches(self, lengths: dict[int, int]) -> Iterator[list[int]]:
        batch: list[int] = []
        room = most = _TOKENS_A_CORE * torch.get_num_threads()
        for i, length in lengths.items():
            if batch and length > room:
                yield batch
                batch, room = [], most
            batch.append(i)
            room -= length
        if batch:
            yield batch

    def __call__(self, batch: Sequence[Any]) -> Any:
        """Return the logits of encoded inputs.

        Each core takes a share of them, which is half as fast again as sharing every small operation.
        """
        cores = torch.get_num_threads()
        if not 1 < cores <= len(batch):
            return self._logits(batch)
        shares = _evenly([len(encoded["input_ids"]) for encoded in batch], cores)
        parts = _single_threads(cores).map(self._logits, ([batch[i] for i in share] for share in shares))
        return torch.cat(list(parts))[torch.tensor(list(chain(*shares))).argsort()]

    @torch.inference_mode()
    def _logits(self, batch: Sequence[Any]) -> Any:
        states = [self._embed(encoded) for encoded in batch]
        ends = list(accumulate(map(len, states)))
        spans = list(zip([0, *ends], ends, strict=False))
        hidden = _padded(torch.cat(states))
        for layer in self._layers:
            # The classifier reads each input's first token, so the last layer computes no other.
            hidden = layer(hidden, spans, first_only=layer is self._layers[-1])
        return self._model.classifier(self._model.pooler(hidden[: len(batch), None]))

    def _embed(self, encoded: Any) -> Any:
        ids = {key: torch.tensor([encoded[key]]) for key in ("input_ids", "token_type_ids") if key in encoded}
        return self._model.deberta.embeddings(**ids)[0]


class _Product:
    """A linear layer whose weights are laid out once for oneDNN."""

    def __init__(self, weight: Any, bias: Any, dtype: Any, gelu: bool = False) -> None:
        self._weight = torch.ops.mkldnn._reorder_linear_weight(weight.to(dtype), 16 * _ROWS)
        self._bias = bias.to(dtype)
        self._then: tuple[str, list[float], str] = ("gelu", [], "none") if gelu else ("none", [], "")

    def __call__(self, rows: Any) -> Any:
        return torch.ops.mkldnn._linear_pointwise(rows, self._weight, self._bias, *self._then)


class _Layer:
    def __init__(self, layer: Any, positions: Any, rows: Any, dtype: Any) -> None:
        attention, mix = layer.attention.self, layer.attention.output
        query, key, value = attention.query_proj, attention.key_proj, attention.value_proj
        self._dtype, self._heads = dtype, attention.num_attention_heads
        # Three products make a score: content with content, and each with a position.
        scale = (3 * attention.attention_head_size) ** -0.5
        self._query = _Product(query.weight * scale, query.bias * scale, dtype)
        self._key = _Product(key.weight, key.bias, dtype)
        self._value = _Product(value.weight, value.bias, dtype)
        self._position_keys = self._by_head(key(positions)[rows.flip(0)].to(dtype)).contiguous()
        self._position_queries = self._by_head((query(positions) * scale)[rows].to(dtype)).contiguous()
        self._mix = _Product(mix.dense.weight, mix.dense.bias, dtype)
        self._widen = _Product(layer.intermediate.dense.weight, layer.intermediate.dense.bias, dtype, True)
        self._narrow = _Product(layer.output.dense.weight, layer.output.dense.bias, dtype)
        self._norms = mix.LayerNorm, layer.output.LayerNorm

    def __call__(self, hidden: Any, spans: Sequence[tuple[int, int]], first_only: bool) -> Any:
        rows = hidden.to(self._dtype)
        keys, values = self._by_head(self._key(rows)), self._by_head(self._value(rows))
        asking = spans
        if first_only:
            hidden = _padded(hidden[[start for start, _ in spans]])
            rows, asking = hidden.to(self._dtype), [(i, i + 1) for i in range(len(spans))]
        queries = self._by_head(self._query(rows))
        context = torch.zeros(len(rows), *queries.shape[::2], dtype=self._dtype)
        for (first, last), (start, end) in zip(asking, spans, strict=True):
            found = self._attend(queries[:, first:last], keys[:, start:end], values[:, start:end])
            context[first:last] = found.transpose(0, 1)
        hidden = self._norms[0](hidden.add_(self._mix(context.flatten(1))))
        return self._norms[1](hidden.add_(self._narrow(self._widen(hidden.to(self._dtype)))))

    def _attend(self, queries: Any, keys: Any, values: Any) -> Any:
        """Score every token against every distance, then read those tables along their diagonals."""
        heads, m, n = self._heads, queries.shape[1], keys.shape[1]
        middle, width = self._position_keys.shape[1] // 2, m + n - 1
        queries, keys = queries.contiguous(), keys.contiguous()
        of_queries = queries @ self._position_keys[:, middle - m + 1 : middle + n].mT
        of_keys = keys @ self._position_queries[:, middle - n + 1 : middle + m].mT
        scores = (queries @ keys.mT).float()
        scores += of_queries.as_strided((heads, m, n), (m * width, width - 1, 1), m - 1)
        scores += of_keys.as_strided((heads, m, n), (n * width, 1, width - 1), n - 1)
        return scores.softmax(-1).to(self._dtype) @ values

    def _by_head(self, rows: Any) -> Any:
        return rows.unflatten(1, (self._heads, -1)).transpose(0, 1)


def _evenly(lengths: Sequence[int], count: int) -> list[list[int]]:
    """Deal out the places of `lengths` into shares of about equal sum."""
    shares: list[list[int]] = [[] for _ in range(count)]
    for i in sorted(range(len(lengths)), key=lambda i: -lengths[i]):
        min(shares, key=lambda share: sum(map(lengths.__getitem__, share))).append(i)
    return shares


@cache
def _single_threads(count: int) -> ThreadPoolExecutor:
    """Threads in each of which torch uses one core."""
    pool, all_begun = ThreadPoolExecutor(count, "judge"), Barrier(count)

    def confine(_: int) -> None:
        # A thread takes the default when it first asks, which would undo the choice if that came later.
        torch.get_num_threads()
        torch.set_num_threads(1)
        all_begun.wait()

    list(pool.map(confine, range(count)))
    # That also set the default for every thread yet to start.
    torch.set_num_threads(count)
    return pool


def _rows_by_distance(encoder: Any, size: int, longest: int) -> Any:
    """The row of the position table for each distance from query to key, from `1 - longest` upwards."""
    buckets = encoder.get_rel_pos(torch.empty(1, longest, 1))[0]
    return (torch.cat([buckets[0, 1:].flip(0), buckets[:, 0]]) + size // 2).clamp(0, size - 1)


def _padded(rows: Any) -> Any:
    return torch.nn.functional.pad(rows, (0, 0, 0, -len(rows) % _ROWS))
