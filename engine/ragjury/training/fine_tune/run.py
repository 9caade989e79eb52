"""Carries out a plan: trains each criterion in turn, saving as it goes, and then publishes them all."""

import time
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

from ragjury.judges.trained.criterion_model import CriterionModel, inputs_of
from ragjury.models import Embedder
from ragjury.models.devices import DEVICE_VARIABLE, import_torch
from ragjury.records import Cancelled, Criterion, InputError, ModelError, Progress, Triple, Watcher
from ragjury.training.fine_tune import files, network
from ragjury.training.fine_tune.criterion_objective import CriterionObjective, EncodedExample
from ragjury.training.fine_tune.files import TrainingLayout
from ragjury.training.fine_tune.model_card import write_card
from ragjury.training.fine_tune.plan import CriterionTask, TrainingPlan
from ragjury.training.fine_tune.results import LossPoint, Sizes
from ragjury.training.fine_tune.trainer import Trainer
from ragjury.training.seen_examples import write_seen

# Seconds between saves. A large model is saved less often, so that saving takes at most a tenth of the time.
SAVE_EVERY = 30.0
_SAVING_SHARE = 0.1


def carry_out(
    plan: TrainingPlan,
    layout: TrainingLayout,
    embedder: Embedder,
    watch: Watcher,
    on_loss: Callable[[LossPoint], None],
) -> None:
    torch = import_torch()
    todo = {criterion: task for criterion, task in plan.tasks.items() if not layout.is_done(criterion)}
    # A base model that cannot be had should not come to light after an hour of training the others.
    for task in todo.values():
        task.base.folder()
    for criterion, task in todo.items():
        try:
            with torch.random.fork_rng(devices=[]):
                _train(criterion, plan, layout, embedder, watch, on_loss)
        except (torch.OutOfMemoryError, MemoryError):
            raise ModelError(
                f"There is too little memory to train {task.base.name}. Name a smaller base model or, on a "
                f"small GPU, set {DEVICE_VARIABLE}=cpu."
            ) from None
    layout.publish()


def _train(
    criterion: Criterion,
    plan: TrainingPlan,
    layout: TrainingLayout,
    embedder: Embedder,
    watch: Watcher,
    on_loss: Callable[[LossPoint], None],
) -> None:
    task = plan.tasks[criterion]
    training, held_out = samples = _samples(criterion, task, embedder, watch)

    def pulse() -> None:
        watch(
            Progress(
                f"Training {criterion.replace('_', ' ')}", max(0, len(trainer.losses) - 1), trainer.steps
            )
        )

    def save() -> None:
        with files.replacing(layout.checkpoint(criterion)) as draft:
            trainer.save(draft)

    objective = CriterionObjective(criterion, task.base, task.settings, training, pulse)
    trainer: Trainer[EncodedExample] = Trainer(criterion, objective, task.settings, samples)
    if layout.checkpoint(criterion).is_file():
        with files.reading(layout.run):
            trainer.restore(layout.checkpoint(criterion))
    files.write_losses(layout.losses(criterion), trainer.losses)
    due = time.monotonic() + SAVE_EVERY
    try:
        while not trainer.finished:
            loss = trainer.advance()
            files.write_losses(layout.losses(criterion), [loss], "a")
            if (began := time.monotonic()) >= due:
                save()
                due = time.monotonic() + max(SAVE_EVERY, (time.monotonic() - began) / _SAVING_SHARE)
            on_loss(loss)
    except Cancelled:
        if trainer.losses:
            save()
        raise
    unread = len(task.split.training) + len(task.split.held_out) - len(training) - len(held_out)
    sizes = Sizes(_tally(training), _tally(held_out), task.split.left_out + unread)
    trainer.keep_best()
    _stage(criterion, plan, objective.model, trainer.losses, sizes, layout)


def _samples(
    criterion: Criterion, task: CriterionTask, embedder: Embedder, watch: Watcher
) -> tuple[list[EncodedExample], list[EncodedExample]]:
    model, split = CriterionModel(task.base), task.split
    sides: tuple[list[EncodedExample], list[EncodedExample]] = ([], [])
    triples: Sequence[Triple] = (*split.training, *split.held_out)
    for place, triple in enumerate(triples):
        watch(Progress(f"Reading the examples of {criterion.replace('_', ' ')}", place, len(triples)))
        inputs = inputs_of(triple.check(criterion), model, embedder)
        if inputs and all(model.fits(*one.pair) for one in inputs):
            sample = EncodedExample(tuple(model.encode(one.pair) for one in inputs), triple.labels[criterion])
            sides[place >= len(split.training)].append(sample)
    if not all(min(_tally(side)) for side in sides):
        raise InputError(
            f"Too many examples of {criterion} have nothing to judge, as an empty answer or a refusal has: "
            "both labels are needed on both sides of the split. Add examples with real answers."
        )
    return sides


def _stage(
    criterion: Criterion,
    plan: TrainingPlan,
    model: Any,
    losses: list[LossPoint],
    sizes: Sizes,
    layout: TrainingLayout,
) -> None:
    task = plan.tasks[criterion]
    record = {
        "criterion": criterion,
        "settings": asdict(task.settings),
        "facts": dict(plan.facts),
        "held_out_by": task.held_out_by,
        "sizes": asdict(sizes),
    }
    with files.replacing(layout.run / criterion) as draft:
        network.save(model, task.base, draft)
        files.write_json(draft / files.RECORD, record)
        write_seen(draft, (*task.split.training, *task.split.held_out))
        files.write_losses(draft / files.LOSSES, losses)
        card = write_card(files.read_judge(draft), base_is_folder=task.base.path is not None)
        (draft / "README.md").write_text(card, encoding="utf-8")
    layout.checkpoint(criterion).unlink(missing_ok=True)


def _tally(samples: Sequence[EncodedExample]) -> tuple[int, int]:
    yes = sum(sample.label for sample in samples)
    return yes, len(samples) - yes
