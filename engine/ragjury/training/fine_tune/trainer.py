"""Trains one model a step at a time: a judge of one of ARES's criteria, or an adapter of the default judge.

A step depends on nothing but the seed, its number and the state that `save` writes, so a resumed run
ends with the weights of an unbroken one.
"""

import json
import math
import random
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

import numpy as np

from ragjury.models.devices import import_torch
from ragjury.records import ModelError, digest
from ragjury.training.fine_tune.results import Figures, LossPoint, Settings

_WARM_UP_SHARE, _LONGEST_WARM_UP = 0.1, 100
_WEIGHT_DECAY = 0.01
_LARGEST_GRADIENT = 1.0

Sample = TypeVar("Sample", contravariant=True)


def rate_at(step: int, steps: int, peak: float) -> float:
    """The learning rate of a step, counted from 1: a linear rise, then a linear fall."""
    rise = min(_LONGEST_WARM_UP, math.ceil(_WARM_UP_SHARE * steps))
    return peak * min(step / rise, (steps + 1 - step) / (steps + 1 - rise))


class Objective(Protocol[Sample]):
    """What a model is to learn. `weights` are the parameters that may change."""

    @property
    def weights(self) -> Mapping[str, Any]: ...

    def losses(self, batch: Sequence[Sample], seed: Callable[[], None]) -> Iterator[Any]:
        """Yield parts of the batch's loss, whose gradients add up. Call `seed` before any chance is used."""

    def log_odds(self, samples: Sequence[Sample], pulse: bool) -> tuple[Sequence[float], Sequence[bool]]:
        """Return what the model says of each case in the samples, and what is right."""


class Trainer(Generic[Sample]):
    """If the objective raises between its passes through the model, the last whole step still stands."""

    def __init__(
        self,
        name: str,
        objective: Objective[Sample],
        settings: Settings,
        samples: tuple[Sequence[Sample], Sequence[Sample]],
    ) -> None:
        self._name, self._objective, self._settings = name, objective, settings
        self._training, self._held_out = samples
        self._torch = torch = import_torch()
        self._weights = objective.weights
        self._optimizer = torch.optim.AdamW(self._weights.values(), weight_decay=_WEIGHT_DECAY, fused=True)
        self._best: dict[str, Any] = {}
        self._per_epoch = math.ceil(len(self._training) / settings.batch)
        self.steps = settings.epochs * self._per_epoch
        self.losses: list[LossPoint] = []

    @property
    def finished(self) -> bool:
        if not self.losses:
            return False
        since = [loss for loss in self.losses if loss.held_out and loss.step > best_of(self.losses).step]
        return self.losses[-1].step == self.steps or len(since) >= self._settings.patience

    def advance(self) -> LossPoint:
        """Take the next step. The first only measures the starting weights."""
        began = time.perf_counter()
        last = self.losses[-1] if self.losses else None
        step = last.step + 1 if last else 0
        rate = rate_at(step, self.steps, self._settings.learning_rate)
        value = self._learn(step, rate) if step else None
        figures = self._measure(pulse=not step) if self._is_measured(step) else None
        seconds = (last.seconds if last else 0.0) + time.perf_counter() - began
        loss = LossPoint(self._name, step, self.steps, step / self._per_epoch, value, figures, rate, seconds)
        self.losses.append(loss)
        if best_of(self.losses) is loss:
            self._best = {name: p.detach().to("cpu", copy=True) for name, p in self._weights.items()}
        return loss

    def keep_best(self) -> None:
        self._load(self._best)

    def save(self, file: Path) -> None:
        from safetensors.torch import save_file

        state = {f"best/{name}": values for name, values in self._best.items()}
        for name, parameter in self._weights.items():
            own = {"now": parameter.detach(), **self._optimizer.state.get(parameter, {})}
            state |= {f"{key}/{name}": values.cpu().contiguous() for key, values in own.items()}
        save_file(state, file, {"losses": json.dumps([asdict(loss) for loss in self.losses])})

    def restore(self, file: Path) -> None:
        from safetensors import safe_open

        state: dict[str, dict[str, Any]] = {name: {} for name in self._weights}
        with safe_open(file, "pt") as saved:
            for key in saved.keys():  # noqa: SIM118
                part, _, name = key.partition("/")
                state[name][part] = saved.get_tensor(key).clone()
            self.losses = [loss_from(row) for row in json.loads(saved.metadata()["losses"])]
        self._best = {name: own.pop("best") for name, own in state.items()}
        self._load({name: own.pop("now") for name, own in state.items()})
        moments = {place: own for place, own in enumerate(state.values()) if own}
        self._optimizer.load_state_dict(self._optimizer.state_dict() | {"state": moments})

    def _is_measured(self, step: int) -> bool:
        times = self._settings.evaluations
        return not step or step * times // self._per_epoch > (step - 1) * times // self._per_epoch

    def _learn(self, step: int, rate: float) -> float:
        torch, size = self._torch, self._settings.batch
        epoch, place = divmod(step - 1, self._per_epoch)
        order = list(self._training)
        random.Random(digest(self._settings.seed, "order", epoch)).shuffle(order)
        batch = order[place * size : (place + 1) * size]
        self._optimizer.zero_grad()
        total = 0.0
        for loss in self._objective.losses(batch, partial(seed_torch, self._settings.seed, step)):
            loss.backward()
            total += loss.item()
        norm = torch.nn.utils.clip_grad_norm_(self._weights.values(), _LARGEST_GRADIENT)
        self._require_finite([total, norm.item()])
        self._optimizer.param_groups[0]["lr"] = rate
        self._optimizer.step()
        return total

    def _measure(self, pulse: bool) -> Figures:
        """After a step there is no pulse: the weights have moved, and the step is not yet on record."""
        from sklearn.metrics import balanced_accuracy_score, roc_auc_score

        odds, labels = map(np.array, self._objective.log_odds(self._held_out, pulse))
        self._require_finite(odds.tolist())
        losses = np.logaddexp(0, np.where(labels, -odds, odds))
        return Figures(
            float(losses[labels].mean() + losses[~labels].mean()) / 2,
            float(balanced_accuracy_score(labels, odds >= 0)),
            float(roc_auc_score(labels, odds)),
        )

    def _load(self, weights: Mapping[str, Any]) -> None:
        for name, values in weights.items():
            self._weights[name].data.copy_(values)

    def _require_finite(self, values: Sequence[float]) -> None:
        if not all(map(math.isfinite, values)):
            raise ModelError(
                f"The loss of {self._name} is no longer a number. "
                f"Train again with a learning rate below {self._settings.learning_rate:g}."
            )


def best_of(losses: Sequence[LossPoint]) -> LossPoint:
    """The step with the lowest held-out loss; of equals, the earliest."""
    return min(losses, key=lambda loss: loss.held_out.loss if loss.held_out else math.inf)


def loss_from(row: dict[str, Any]) -> LossPoint:
    return replace(LossPoint(**row), held_out=Figures(**row["held_out"]) if row["held_out"] else None)


def seed_torch(seed: int, purpose: object) -> None:
    import_torch().manual_seed(int(digest(seed, purpose)[:15], 16))


def has_quick_bf16(device: str) -> bool:
    """Where the processor lacks instructions for it, bfloat16 is slower than float32."""
    torch = import_torch()
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    able = torch.cpu.get_capabilities()
    return device == "cpu" and bool(able.get("avx512_bf16") or able.get("amx_bf16"))
