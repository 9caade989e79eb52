"""Exact savings of time and memory: the outputs differ from the stock model's by float noise only."""

from functools import partial
from pathlib import Path
from typing import Any

from ragjury.models.devices import import_torch

_ROWS_AT_ONCE = 4096


def to_float32(model: Any) -> None:
    """Compute in float32, but leave the word table in the precision it was saved in.

    The table is two thirds of a multilingual model, and an input reads only a few of its rows.
    Widening those rows as they are read gives the same numbers, and the rest can stay on disk.
    """
    torch = import_torch()
    table = model.get_input_embeddings()
    uses = sum(p is table.weight for _, p in model.named_parameters(remove_duplicate=False))
    if uses > 1 or not isinstance(table, torch.nn.Embedding):
        model.float()
        return
    saved, table.weight.data = table.weight.data, torch.empty(0)
    model.float()
    table.weight.data = saved
    table.register_forward_hook(lambda _module, _inputs, rows: rows.float())


def release_saved_weights(model: Any, file: Path) -> None:
    """Map the word table anew, if it is all that the model still reads from its file.

    Through the old mapping it would keep in memory every page that was read to widen the rest.
    """
    torch = import_torch()
    narrow = [(name, p) for name, p in model.named_parameters() if p.dtype != torch.float32]
    if len(narrow) != 1 or not file.is_file():
        return
    from safetensors import safe_open

    ((name, table),) = narrow
    with safe_open(file, "pt") as saved:
        fresh = saved.get_tensor(name) if name in list(saved.keys()) else None
    if fresh is not None and (fresh.dtype, fresh.shape) == (table.dtype, table.shape):
        table.data = fresh


def widen_on_use(model: Any) -> None:
    """Compute in float32, but keep every large matrix as it was saved, which halves the memory."""
    torch = import_torch()
    for module in model.modules():
        if isinstance(module, torch.nn.Linear):
            module.forward = partial(_widened_product, module)
        elif isinstance(module, torch.nn.Embedding):
            module.register_forward_hook(lambda _module, _inputs, rows: rows.float())
        else:
            for parameter in module.parameters(recurse=False):
                parameter.data = parameter.data.float()


def _widened_product(layer: Any, inputs: Any) -> Any:
    torch = import_torch()
    products = [
        torch.nn.functional.linear(inputs.float(), rows.float()) for rows in layer.weight.split(_ROWS_AT_ONCE)
    ]
    product = torch.cat(products, dim=-1) if len(products) > 1 else products[0]
    return product if layer.bias is None else product.add_(layer.bias)


def trim_deberta(model: Any) -> None:
    """Skip the work of a DeBERTa v2 or v3 classifier that cannot reach its output."""
    if model.config.model_type != "deberta-v2":
        return
    layers = model.deberta.encoder.layer
    if getattr(model.config, "relative_attention", False):
        for layer in layers:
            layer.attention.self.register_forward_pre_hook(_keep_distances_in_use, with_kwargs=True)
    if len(layers) > 1:
        # The classifier reads the first token, so the last feed-forward block needs no other.
        layers[-1].attention.register_forward_hook(lambda _module, _inputs, out: (out[0][:, :1], *out[1:]))


def _keep_distances_in_use(attention: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    """Every layer projects and scores all 512 relative positions, though n tokens are at most n apart."""
    table = kwargs["rel_embeddings"]
    middle = len(table) // 2
    span = min(middle, args[0].shape[1])
    attention.pos_ebd_size = span
    return args, {**kwargs, "rel_embeddings": table[middle - span : middle + span]}
