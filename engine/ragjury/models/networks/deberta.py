"""DeBERTa-v3, written out so that it runs with no padding and can attend to text that it read before.

The tokens of a batch lie end to end, and each text attends to itself alone. So its result does not depend
on the rest of its batch, in either precision. The sums between layers and their norms stay in float32.

This module imports torch, so import it only when a model is about to run.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from typing import Any

from ragjury.models.networks.cpu_kernels import PackedLinear, can_pack, padded, torch
from ragjury.models.support.tokens import LONGEST_TEXT

# Evidence that was read apart stands this many tokens before every token that attends to it, so its order
# and length do not matter.
EVIDENCE_DISTANCE = 100

Weights = Callable[[str], Any]
_functional = torch.nn.functional


def is_deberta_v3(config: Mapping[str, Any]) -> bool:
    return bool(
        config.get("model_type") == "deberta-v2"
        and config.get("hidden_act") == config.get("pooler_hidden_act") == "gelu"
        and config.get("relative_attention")
        and config.get("share_att_key")
        and config.get("position_buckets", 0) > 0
        and config.get("norm_rel_ebd") == "layer_norm"
        and set(config.get("pos_att_type") or ()) == {"c2p", "p2c"}
        and config.get("embedding_size", config["hidden_size"]) == config["hidden_size"]
        and not any(
            config.get(key) for key in ("conv_kernel_size", "position_biased_input", "type_vocab_size")
        )
    )


@dataclass(frozen=True)
class AttentionBlock:
    """Texts whose attention is computed in one go, in groups that share their evidence.

    `rows` has the place of each token in the batch, by group, text and position. `blanks` has the same
    shape, with minus infinity where that is only filling, and `kept` lists the other cells in order.
    """

    rows: Any
    blanks: Any
    kept: Any

    @classmethod
    def of(cls, groups: Sequence[Sequence[int]], start: int, device: Any) -> "AttentionBlock":
        """Lay out texts of these lengths, whose tokens follow one another from the row `start`."""
        most = max(map(len, groups))
        # A text that is only filling still has a token to attend to.
        lengths = torch.tensor([[*group, *[0] * (most - len(group))] for group in groups])[..., None]
        longest = int(lengths.max())
        positions = torch.arange(aligned(longest) if lengths.numel() > 1 else longest)
        real = positions < lengths
        # Filling is spread over the rows, since a GPU adds up the gradients of one row in turn.
        anywhere = torch.arange(real.numel()) % real.sum()
        rows = start + torch.where(real.flatten(), real.flatten().cumsum(0) - 1, anywhere).view(real.shape)
        blanks = torch.where(real | (positions == 0), 0.0, -math.inf)
        return cls(*(part.to(device) for part in (rows, blanks, real.flatten().nonzero()[:, 0])))


@dataclass(frozen=True)
class EvidenceStates:
    """What a block's groups attend to in one layer: `keys` and `values` by head, group and token.

    `bias` is added to the scores, by head, group, text and token. It hides what a text may not see.
    """

    keys: Any
    values: Any
    bias: Any


class Deberta:
    """`weights` gives a tensor for each name in a Hugging Face classifier.

    Built anew for every step from weights that require gradients, with a `dropout`, it can be trained.
    """

    def __init__(
        self, config: Mapping[str, Any], weights: Weights, device: str, dtype: Any, dropout: float = 0.0
    ) -> None:
        self.device, self.dtype, self.dropout = device, dtype, dropout
        self.heads = config["num_attention_heads"]
        self._config, self._weights = config, weights
        self._words = weights("deberta.embeddings.word_embeddings.weight")
        self._word_norm = self.norm("deberta.embeddings.LayerNorm")
        table = self.norm("deberta.encoder.LayerNorm")(self.weight("deberta.encoder.rel_embeddings.weight"))
        positions = padded(table[_rows_by_distance(config).to(device)])
        count = config["num_hidden_layers"]
        self.layers = [Layer(self, f"deberta.encoder.layer.{i}", positions) for i in range(count)]
        self._pooler = self.weight("pooler.dense.weight"), self.weight("pooler.dense.bias")
        self._classifier = self.weight("classifier.weight"), self.weight("classifier.bias")
        del self._weights

    def embed(self, tokens: Sequence[int]) -> Any:
        rows = self._words[torch.tensor(tokens).to(self._words.device)]
        return padded(self._word_norm(rows.to(self.device, torch.float32)))

    def classify(self, states: Any) -> Any:
        pooled = _functional.gelu(_functional.linear(states, *self._pooler))
        return _functional.linear(pooled, *self._classifier)

    def logits(self, texts: Sequence[Sequence[int]], sizes: Sequence[int] | None = None) -> Any:
        """Classify texts as transformers does."""
        hidden = self.embed([token for text in texts for token in text])
        blocks = self.blocks([[len(text)] for text in texts], sizes)
        for layer in self.layers:
            context, _ = layer.attend(hidden, layer.keys_and_values(hidden), blocks)
            if layer is self.layers[-1]:
                hidden, context = first_tokens(hidden, texts), first_tokens(context, texts)
            hidden = layer.mix(hidden, context)
        return self.classify(hidden[: len(texts)])

    def blocks(
        self, groups: Sequence[Sequence[int]], sizes: Sequence[int] | None = None
    ) -> list[AttentionBlock]:
        """Lay out groups of texts, given by their lengths, in blocks of `sizes` groups."""
        if sizes is None:
            sizes = [1] * len(groups) if self.device == "cpu" else [len(groups)]
        blocks, row, place = [], 0, 0
        for size in sizes:
            blocks.append(AttentionBlock.of(groups[place : place + size], row, self.device))
            row, place = row + len(blocks[-1].kept), place + size
        return blocks

    def weight(self, name: str) -> Any:
        return self._weights(name).to(self.device, torch.float32)

    def norm(self, name: str) -> Callable[[Any], Any]:
        weight, bias = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        epsilon = self._config["layer_norm_eps"]
        return partial(
            _functional.layer_norm, normalized_shape=weight.shape, weight=weight, bias=bias, eps=epsilon
        )

    def linear(self, name: str, scale: float = 1.0, gelu: bool = False) -> Callable[[Any], Any]:
        weight, bias = (self.weight(f"{name}.{part}") for part in ("weight", "bias"))
        if scale != 1:
            weight, bias = weight * scale, bias * scale
        if can_pack(self.device) and not weight.requires_grad:
            return PackedLinear(weight, bias, self.dtype, gelu)
        product = partial(_functional.linear, weight=weight.to(self.dtype), bias=bias.to(self.dtype))
        return (lambda rows: _functional.gelu(product(rows))) if gelu else product


class Layer:
    def __init__(self, network: Deberta, name: str, positions: Any) -> None:
        self._dtype, self._heads, self._dropout = network.dtype, network.heads, network.dropout
        # Three products make a score: content with content, and each with a position.
        scale = (3 * positions.shape[1] / self._heads) ** -0.5
        self._query = network.linear(f"{name}.attention.self.query_proj", scale)
        self._key = network.linear(f"{name}.attention.self.key_proj")
        self._value = network.linear(f"{name}.attention.self.value_proj")
        self._mix = network.linear(f"{name}.attention.output.dense")
        self._widen = network.linear(f"{name}.intermediate.dense", gelu=True)
        self._narrow = network.linear(f"{name}.output.dense")
        self._norms = [network.norm(f"{name}.{part}.LayerNorm") for part in ("attention.output", "output")]
        positions = positions.to(self._dtype)
        keys, queries = (
            self._by_head(of(positions))[: 2 * LONGEST_TEXT - 1] for of in (self._key, self._query)
        )
        # By head and distance, which falls along the first and rises along the second. One spare row each
        # lets `_diagonals` read a table without copying it.
        self._position_keys, self._position_queries = (
            _functional.pad(table.transpose(0, 1), (0, 0, 0, 1)).contiguous()
            for table in (keys.flip(0), queries)
        )

    def keys_and_values(self, hidden: Any) -> tuple[Any, Any]:
        """Both by token and head."""
        rows = hidden.to(self._dtype)
        return self._by_head(self._key(rows)), self._by_head(self._value(rows))

    def from_afar(self, keys: Any) -> tuple[Any, Any]:
        """Keys with the position of evidence added in, and what that position adds to each one's scores."""
        middle = LONGEST_TEXT - 1
        bias = (keys.float() * self._position_queries[:, middle + EVIDENCE_DISTANCE]).sum(-1)
        return keys + self._position_keys[:, middle - EVIDENCE_DISTANCE], bias

    def attend(
        self,
        hidden: Any,
        own: tuple[Any, Any],
        blocks: Sequence[AttentionBlock],
        evidence: Sequence[EvidenceStates] = (),
    ) -> tuple[Any, list[Any]]:
        """Return what each token gathers, and each block's attention to its evidence."""
        queries = self._by_head(self._query(hidden.to(self._dtype)))
        found = (
            self._attend([_arranged(part, block) for part in (queries, *own)], block, seen)
            for block, seen in zip_longest(blocks, evidence)
        )
        contexts, attention = zip(*found, strict=True)
        return padded(torch.cat(contexts)), list(attention)

    def mix(self, hidden: Any, context: Any) -> Any:
        """Return the next layer's states."""
        hidden = self._norms[0](hidden + self._drop(self._mix(context)))
        return self._norms[1](hidden + self._drop(self._narrow(self._widen(hidden.to(self._dtype)))))

    def _attend(
        self, parts: Sequence[Any], block: AttentionBlock, evidence: EvidenceStates | None
    ) -> tuple[Any, Any]:
        """The queries, keys and values are by head, group, text and position."""
        queries, keys, values = parts
        heads, groups, texts, length, _ = queries.shape
        near = slice(LONGEST_TEXT - length, LONGEST_TEXT + length)
        scores = (queries @ keys.mT).float()
        scores += _diagonals(queries.flatten(1, 3) @ self._position_keys[:, near].mT, scores.shape)
        scores += _diagonals(keys.flatten(1, 3) @ self._position_queries[:, near].mT, scores.shape).mT
        if groups * texts > 1:
            scores += block.blanks[:, :, None]
        far = None
        if evidence is None:
            context = scores.softmax(-1).to(self._dtype) @ values
        else:
            shape = (heads, groups, texts, length, -1)
            far = (queries.flatten(2, 3) @ evidence.keys.mT).view(shape) + evidence.bias[..., None, :]
            shares = torch.cat([scores, far], -1).softmax(-1).to(self._dtype)
            far = shares[..., length:]
            context = shares[..., :length] @ values + (far.flatten(2, 3) @ evidence.values).view(shape)
        return context.flatten(1, 3).transpose(0, 1).index_select(0, block.kept).flatten(1), far

    def _by_head(self, rows: Any) -> Any:
        return rows.unflatten(1, (self._heads, -1))

    def _drop(self, rows: Any) -> Any:
        return _functional.dropout(rows, self._dropout) if self._dropout else rows


def aligned(length: int) -> int:
    """A GPU's quick matrix products need sizes that are multiples of 8."""
    return length + -length % 8


def first_tokens(rows: Any, texts: Sequence[Sequence[int]]) -> Any:
    """The classifier reads only these rows, so the last layer need finish no other."""
    return padded(rows[torch.tensor([0, *map(len, texts[:-1])]).cumsum(0).to(rows.device)])


def _arranged(rows: Any, block: AttentionBlock) -> Any:
    return (
        rows.index_select(0, block.rows.flatten()).transpose(0, 1).contiguous().unflatten(1, block.rows.shape)
    )


def _diagonals(table: Any, shape: Sequence[int]) -> Any:
    """From each token's scores against every distance, pick those of the other tokens of its text."""
    length = shape[-1]
    flat = table.view(*shape[:-2], -1)[..., length - 1 : length - 1 + length * (2 * length - 1)]
    return flat.unflatten(-1, (length, 2 * length - 1))[..., :length]


def _rows_by_distance(config: Mapping[str, Any]) -> Any:
    """The row of the position table for each distance from key to query, from `1 - LONGEST_TEXT` upwards.

    Near distances have a row each, and far ones share rows on a logarithmic scale.
    """
    buckets, reach = config["position_buckets"], config.get("max_relative_positions", -1)
    reach, near = reach if reach > 0 else config["max_position_embeddings"], buckets // 2
    distances = torch.arange(1 - LONGEST_TEXT, LONGEST_TEXT)
    far = (distances.abs().clamp(min=near) / near).log() / math.log((reach - 1) / near) * (near - 1)
    rows = torch.where(distances.abs() <= near, distances, (far.ceil().long() + near) * distances.sign())
    return (rows + buckets).clamp(0, 2 * buckets - 1)
