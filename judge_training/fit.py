"""Trains an adapter on prepared samples, calibrates it, and saves it."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.torch import load_file, save_file
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from judge_training.calibration import Calibration
from judge_training.objective import AdapterObjective
from judge_training.samples import Case, Sample, is_natural
from ragjury.models import Checkpoint, understand_labels
from ragjury.models.devices import choose_device
from ragjury.models.networks.cpu_kernels import torch
from ragjury.models.networks.deberta import Deberta
from ragjury.models.support.network import CURVE
from ragjury.training.fine_tune.results import Settings
from ragjury.training.fine_tune.trainer import Trainer, has_quick_bf16, seed_torch

LEARNING_RATE, BATCH = 1e-3, 48
# The base model is far surer than it is right, so its log-odds are divided by this.
_TEACHER_TEMPERATURE = 2.0
_LABELLED_AT_ONCE = 128


def labelled_by(teacher: Checkpoint, samples: Sequence[Sample]) -> list[Sample]:
    """Return the samples with the base model's probability wherever they had no label."""
    device, config = choose_device(), teacher.config()
    pairs = sorted(
        {case.pair for sample in samples for case in sample.cases if case.support is None}, key=len
    )
    labels, found = understand_labels(teacher.name, config), {}
    with torch.inference_mode():
        dtype = torch.bfloat16 if has_quick_bf16(device) else torch.float32
        network = Deberta(config, _weights(teacher, device).__getitem__, device, dtype)
        for start in range(0, len(pairs), _LABELLED_AT_ONCE):
            batch = pairs[start : start + _LABELLED_AT_ONCE]
            for pair, logits in zip(batch, network.logits(batch).tolist(), strict=True):
                found[pair] = float(1 / (1 + np.exp(-labels.read(logits).support / _TEACHER_TEMPERATURE)))
    return [
        replace(sample, cases=tuple(replace(c, support=found.get(c.pair, c.support)) for c in sample.cases))
        for sample in samples
    ]


def build(base: Checkpoint, samples: Sequence[Sample], left_out: Set[str], file: Path | None) -> None:
    """Train, print the figures on the documents held back and the sets left out, and save to `file`."""
    kept = [sample for sample in samples if left_out.isdisjoint(sample.cases[0].origin.split("/"))]
    unseen = [sample for sample in samples if sample.cases[0].origin in left_out]
    objective = train(base, kept)
    held_back = objective.judge([s for s in kept if s.held_back and is_natural(s.cases[0].origin)])
    calibration = Calibration.fit(*held_back)
    for cases, odds in (held_back, objective.judge(unseen)):
        print_figures(cases, calibration.log_odds(odds).tolist())
    if file:
        save(objective.weights, calibration, file)


def train(base: Checkpoint, samples: Sequence[Sample], rate: float = LEARNING_RATE) -> AdapterObjective:
    """The mix repeats what is to be seen more than once, so there is one epoch, and its end is kept."""
    device = choose_device()
    settings = Settings(
        base.name, base.revision, 1, rate, BATCH, 0, evaluations=1, patience=2, upper_half=False
    )
    seed_torch(settings.seed, "adapter")
    objective = AdapterObjective(base.config(), _weights(base, device), device)
    sides = [s for s in samples if not s.held_back], [s for s in samples if s.held_back]
    trainer: Trainer[Sample] = Trainer(base.name, objective, settings, sides)
    while not trainer.finished:
        if (loss := trainer.advance()).held_out:
            print(f"Step {loss.step} of {loss.steps}, {loss.seconds:.0f} s: {loss.held_out}", flush=True)
    return objective


def save(adapter: Mapping[str, Any], calibration: Calibration, file: Path) -> None:
    """The linear part of the calibration is folded into the output for support."""
    tensors = {name: weight.detach().float().cpu().clone() for name, weight in adapter.items()}
    for name in ("classifier.weight", "classifier.bias"):
        tensors[name][0] = torch.tensor(calibration.weights) @ tensors[name]
    tensors["classifier.bias"][0] += calibration.shift
    tensors[CURVE] = torch.tensor(calibration.curve)
    save_file({name: tensor.half() for name, tensor in tensors.items()}, file)
    file.chmod(0o644)


def print_figures(cases: Sequence[Case], odds: Sequence[float]) -> None:
    origins, scores = np.array([case.origin for case in cases]), np.array(odds)
    labels = np.array([(case.support or 0) > 0.5 for case in cases])
    for origin in np.unique(origins):
        own, said = labels[origins == origin], scores[origins == origin]
        if 0 < own.sum() < len(own):
            accuracy, auc = balanced_accuracy_score(own, said >= 0), roc_auc_score(own, said)
            print(f"{origin:32} {len(own):5}  balanced accuracy {accuracy:.3f}  AUC {auc:.3f}")


def _weights(model: Checkpoint, device: str) -> dict[str, Any]:
    return load_file(model.folder() / "model.safetensors", device)
