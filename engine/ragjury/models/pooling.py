"""How an embedding model makes one vector of its tokens' vectors, as sentence-transformers' files say."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ragjury.models.devices import import_torch
from ragjury.models.hub import Checkpoint
from ragjury.records import ModelError

Pooling = Literal["mean", "first"]

_MODES: dict[str, Pooling] = {"mean": "mean", "mean_tokens": "mean", "cls": "first", "cls_token": "first"}
_ACTIVATIONS = {"Tanh": np.tanh, "Identity": np.positive}


@dataclass(frozen=True)
class Projection:
    """A linear layer that follows the pooling, as in LaBSE."""

    weight: NDArray[np.float32]
    bias: NDArray[np.float32]
    activation: str

    def __call__(self, vectors: NDArray[np.float32]) -> NDArray[np.float32]:
        return _ACTIVATIONS[self.activation](vectors @ self.weight.T + self.bias)


@dataclass(frozen=True)
class PoolingHead:
    """All that a model's files add to its network. `prompts` go before a query, and before a document."""

    pooling: Pooling
    prompts: tuple[str, str] = ("", "")
    projections: tuple[Projection, ...] = ()


def read_head(checkpoint: Checkpoint) -> PoolingHead:
    """A model that says nothing pools by the mean. One that needs what we cannot do is refused."""
    modules = [
        (str(module.get("type")).rpartition(".")[2], module.get("path"))
        for module in _settings(checkpoint, "modules.json") or []
    ]
    kinds = " ".join(kind for kind, _ in modules).removesuffix(" Normalize").split()
    if kinds and (kinds[:2] != ["Transformer", "Pooling"] or set(kinds[2:]) - {"Dense"}):
        raise _refusal(checkpoint, f"is made of {', '.join(kinds)}")
    config = _settings(checkpoint, f"{dict(modules).get('Pooling', '1_Pooling')}/config.json")
    # Older files have a flag for each mode. Newer ones name the mode, or list several to concatenate.
    flags = [
        key.removeprefix("pooling_mode_") for key in config if key.startswith("pooling_mode_") and config[key]
    ]
    stated = config.get("pooling_mode") or flags or "mean"
    mode = stated if isinstance(stated, str) else " and ".join(stated)
    if mode not in _MODES:
        raise _refusal(checkpoint, f"pools by {mode}")
    given = _settings(checkpoint, "config_sentence_transformers.json").get("prompts") or {}
    prompts = (given.get("query") or "", given.get("document") or given.get("passage") or "")
    if any(prompts) and config.get("include_prompt") is False:
        raise _refusal(checkpoint, "leaves its prompt out of the pooling")
    projections = tuple(_projection(checkpoint, str(path)) for kind, path in modules if kind == "Dense")
    return PoolingHead(_MODES[mode], prompts, projections)


def _projection(checkpoint: Checkpoint, folder: str) -> Projection:
    from safetensors.torch import load_file

    config = _settings(checkpoint, f"{folder}/config.json")
    activation = config.get("activation_function", "Tanh").rpartition(".")[2]
    if activation not in _ACTIVATIONS or config.get("use_residual"):
        raise _refusal(checkpoint, f"has an unusual layer in {folder}")
    if file := _file(checkpoint, f"{folder}/model.safetensors"):
        saved = load_file(file)
    elif file := _file(checkpoint, f"{folder}/pytorch_model.bin"):
        saved = import_torch().load(file, map_location="cpu", weights_only=True)
    else:
        raise ModelError(f"The model {checkpoint.name} has no weights in {folder}. Copy it again, whole.")
    weight = saved["linear.weight"].float().numpy()
    bias = saved["linear.bias"].float().numpy() if "linear.bias" in saved else np.zeros_like(weight[:, 0])
    return Projection(weight, bias, activation)


def _refusal(checkpoint: Checkpoint, what: str) -> ModelError:
    return ModelError(
        f"The model {checkpoint.name} {what}, which ragjury cannot do. "
        "Name one that pools by the mean or by the first token."
    )


def _file(checkpoint: Checkpoint, name: str) -> Path | None:
    return checkpoint.optional_file(name, sure=True)


def _settings(checkpoint: Checkpoint, name: str) -> Any:
    file = _file(checkpoint, name)
    try:
        return json.loads(file.read_bytes()) if file else {}
    except (OSError, ValueError) as error:
        raise ModelError(f"Cannot read {file}, which says how the model pools: {error}") from None
