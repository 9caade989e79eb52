"""Loads tokenizers and models from a checkpoint, quietly and without running the model's own code."""

import threading
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from ragjury.models.cancellation import stop_if_cancelled
from ragjury.models.devices import DEVICE_VARIABLE, choose_device, import_torch
from ragjury.models.hub import Checkpoint, quieten_libraries
from ragjury.models.networks.speedups import release_saved_weights, to_float32
from ragjury.records import ModelError
from ragjury.records.errors import first_line

# transformers imports lazily and patches torch while it loads, and neither is safe from two threads.
_LOADING = threading.Lock()
_BATCH_TOKENS = {"cpu": 768, "cuda": 16_384, "mps": 4_096}


def load_tokenizer(checkpoint: Checkpoint) -> Any:
    return _load(checkpoint, "AutoTokenizer")


def load_model(checkpoint: Checkpoint, auto_class: str, widen: Callable[[Any], None] = to_float32) -> Any:
    """Return the model in float32 on the best device.

    With padding, a lower precision would make a probability depend on the rest of its batch.
    """
    device = choose_device()
    model, report = _load(checkpoint, auto_class, dtype="auto", output_loading_info=True)
    # Masked language models come without a pooler, and nothing reads that of a bare encoder.
    if missing := [
        key for key in report["missing_keys"] if auto_class != "AutoModel" or "pooler." not in key
    ]:
        raise ModelError(
            f"{checkpoint.name} is not trained for this task: it has no weights for {min(missing)}."
        )
    widen(model)
    release_saved_weights(model, checkpoint.folder() / "model.safetensors")
    try:
        return model.eval().to(device)
    except (RuntimeError, AssertionError) as error:
        raise ModelError(
            f"Cannot put {checkpoint.name} on {device} ({first_line(error)}). "
            f"Set {DEVICE_VARIABLE}=cpu to do without it."
        ) from error


def load_trainable(checkpoint: Checkpoint, auto_class: str) -> tuple[Any, list[str]]:
    """Return the model in float32 on the CPU, and the names of the weights that the checkpoint lacks."""
    model, report = _load(checkpoint, auto_class, dtype="float32", output_loading_info=True)
    return model, sorted(report["missing_keys"])


def read_tensor(file: Path, name: str) -> Any:
    """Each tensor has a mapping of its own, so the pages of those that are repacked are given back."""
    from safetensors import safe_open

    with safe_open(file, "pt") as saved:
        return saved.get_tensor(name)


def read_tokenizer(file: Path) -> Any:
    """A tokenizer that needs no transformers. It never pads or cuts, and reads "[SEP]" in a text as text."""
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(file))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True
    return tokenizer


def unloaded(holder: object) -> dict[str, Any]:
    """The state to send to another process: all but what is loaded on first use."""
    kind = type(holder)
    return {k: v for k, v in vars(holder).items() if not isinstance(getattr(kind, k, None), cached_property)}


def batches(lengths: dict[int, int], device: str) -> Iterator[list[int]]:
    """Group the keys of inputs of like length, so that little of a batch is padding. It heeds a cancel."""
    batch: list[int] = []
    for i in sorted(lengths, key=lengths.__getitem__):
        full = (len(batch) + 1) * lengths[i] > _BATCH_TOKENS[device]
        if batch and (full or lengths[i] > 1.2 * lengths[batch[0]] + 4):
            yield batch
            stop_if_cancelled()
            batch = []
        batch.append(i)
    if batch:
        yield batch


def tensors(tokenizer: Any, batch: list[Any], device: Any) -> dict[str, Any]:
    """Stack encoded inputs. One input is left unpadded, so a tokenizer with no padding token still works."""
    torch = import_torch()
    inputs = batch[0] if len(batch) == 1 else tokenizer.pad(batch)
    return {name: torch.tensor(ids, device=device).view(len(batch), -1) for name, ids in inputs.items()}


def encodable(text: str) -> str:
    """Replace lone surrogates, which are legal in JSON and in Python but not in a tokenizer."""
    return text.encode(errors="replace").decode()


def _load(checkpoint: Checkpoint, auto_class: str, **options: Any) -> Any:
    folder = checkpoint.folder()
    quieten_libraries()
    try:
        with _LOADING:
            import_torch()
            import transformers

            transformers.logging.disable_progress_bar()
            loader = getattr(transformers, auto_class)
            return loader.from_pretrained(folder, local_files_only=True, trust_remote_code=False, **options)
    except Exception as error:
        reason = first_line(error)
        if "trust_remote_code" in str(error):
            reason = "it needs code of its own, which ragjury never runs."
        raise ModelError(f"Cannot load the model {checkpoint.name} from {folder}: {reason}") from error
