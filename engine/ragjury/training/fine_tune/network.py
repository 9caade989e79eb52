"""Makes a classifier of yes and no out of a base model, and saves it as Hugging Face does."""

from pathlib import Path
from typing import Any

from ragjury.judges.trained.fine_tuned import FORMAT, MARK
from ragjury.models import Checkpoint, understand_labels
from ragjury.models.devices import import_torch
from ragjury.models.loading import load_tokenizer, load_trainable
from ragjury.models.networks.speedups import trim_deberta
from ragjury.records import Criterion, ModelError

LABELS = ("no", "yes")


def build(base: Checkpoint, criterion: Criterion, upper_half: bool) -> Any:
    """The model on the CPU. A new head is drawn from torch's generator, so seed that first."""
    model, missing = load_trainable(base, "AutoModelForSequenceClassification")
    prefix = f"{model.base_model_prefix}."
    if lost := [key for key in missing if key.startswith(prefix) and "pooler." not in key]:
        raise ModelError(f"{base.name} cannot be a base model: it has no weights for {min(lost)}.")
    _rewire(model, base, trained=not missing)
    model.num_labels = len(LABELS)
    model.config.id2label = dict(enumerate(LABELS))
    model.config.label2id = {label: place for place, label in enumerate(LABELS)}
    model.config.problem_type = "single_label_classification"
    setattr(model.config, MARK, FORMAT.stamped({"criterion": criterion}))
    if upper_half:
        _freeze_lower_half(model)
    trim_deberta(model)
    return model


def save(model: Any, base: Checkpoint, folder: Path) -> None:
    model.save_pretrained(folder)
    load_tokenizer(base).save_pretrained(folder)
    # safetensors lets only the owner read its file, which would keep a shared judge from loading.
    for weights in folder.glob("*.safetensors"):
        weights.chmod((folder / "config.json").stat().st_mode)


def _rewire(model: Any, base: Checkpoint, trained: bool) -> None:
    """Give the last layer two outputs. Those of a reranker or an NLI model start at its own log-odds.

    Of three NLI classes, "no" starts as the mean of the two that are not entailment.
    """
    torch = import_torch()
    layers = [(name, layer) for name, layer in model.named_modules() if isinstance(layer, torch.nn.Linear)]
    name, old = next(pair for pair in reversed(layers) if pair[1].out_features == model.config.num_labels)
    new = torch.nn.Linear(old.in_features, len(LABELS), bias=old.bias is not None)
    try:
        yes = understand_labels(base.name, base.config()).support if trained else None
    except ModelError:
        yes = None
    with torch.no_grad():
        for key, values in new.named_parameters():
            rows = getattr(old, key)
            if yes is None:
                values.normal_(std=0.02 if key == "weight" else 0.0)
            else:
                others = (rows.sum(0) - rows[yes]) / max(1, len(rows) - 1)
                values.copy_(torch.stack([others - rows[yes], rows[yes] - others]) / 2)
    model.set_submodule(name, new)


def _freeze_lower_half(model: Any) -> None:
    """No gradient then passes the middle of the model, which saves time and memory."""
    torch = import_torch()
    stacks = [module for module in model.base_model.modules() if isinstance(module, torch.nn.ModuleList)]
    for name, parameter in model.base_model.named_parameters():
        parameter.requires_grad_(not stacks or "pooler." in name)
    for stack in stacks:
        if len(stack) == max(map(len, stacks)):
            stack[len(stack) // 2 :].requires_grad_(True)
