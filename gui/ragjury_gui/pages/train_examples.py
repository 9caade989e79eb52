"""Synthetic examples: making them from passages, reviewing a sample, and exporting them."""

import base64
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from pydantic import BaseModel

from ragjury import RagjuryError
from ragjury.training.synthesis.results import Mark, ReviewItem, ReviewTally
from ragjury_gui.background_task import Task, loads_a_model
from ragjury_gui.pages.arena_judge import known_llms
from ragjury_gui.wording import for_page
from ragjury_gui.workspace import Workspace

TASK = "Making examples"


class ExamplesForm(BaseModel):
    """An empty `writer` is FLAN-T5. With no files of passages, they are the project's sources."""

    writer: str = ""
    passages: int | None = None
    column: str = ""
    seed: int = 0


def describe(workspace: Workspace) -> dict[str, Any]:
    return {"llms": known_llms(workspace), **stored_set(workspace)}


def stored_set(workspace: Workspace) -> dict[str, Any]:
    """A set that cannot be read must not hide the form that replaces it."""
    try:
        made = workspace.project.training.synthetic()
    except RagjuryError as error:
        return {"made": None, "problem": for_page(str(error))}
    notes = list(map(for_page, made.notes)) if made else []
    return {"made": made and made.to_dict() | {"notes": notes}, "problem": ""}


def displaced_examples(workspace: Workspace) -> str:
    return workspace.project.training.displaced_by_synthesis()


def make_examples(workspace: Workspace, order: ExamplesForm) -> Task:
    writer, training = order.writer.strip(), workspace.project.training
    paths, options = _arguments(workspace, order)
    return Task(
        TASK,
        lambda progress, cancel, receipt: training.synthesize(
            *paths, **options, progress=progress, cancel=cancel, receipt=receipt
        ),
        partial(training.synthesize_estimate, *paths, **options),
        [writer],
        loads_a_model(writer),
    )


def examples_to_review(workspace: Workspace) -> tuple[ReviewItem, ...]:
    return workspace.project.training.examples_to_review()


def mark_example(workspace: Workspace, id: str, mark: Mark) -> ReviewTally:
    return workspace.project.training.review_examples({id: mark})


def export_examples(workspace: Workspace, ending: Literal["tsv", "jsonl"]) -> dict[str, Any]:
    with TemporaryDirectory() as folder:
        path = Path(folder, f"examples.{ending}")
        written = workspace.project.training.export_examples(path)
        return {"examples": written, "data": base64.b64encode(path.read_bytes()).decode()}


def _arguments(workspace: Workspace, order: ExamplesForm) -> tuple[list[Path], dict[str, Any]]:
    passages = workspace.form_uploads["passages"].content()
    return [passages] if passages else [], {
        "passages": order.passages,
        "model": order.writer.strip() or None,
        "examples": workspace.form_uploads["few_shot"].content(),
        "column": order.column.strip() or None,
        "seed": order.seed,
    }


FUNCTIONS = (
    displaced_examples,
    make_examples,
    examples_to_review,
    mark_example,
    export_examples,
)
