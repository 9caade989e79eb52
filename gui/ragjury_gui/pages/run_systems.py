"""Defining a live system, trying it, drafting questions for it, and collecting its answers.

A Python function cannot be named here: a page must not be a way to run code.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from threading import Event
from typing import Any, Literal

from pydantic import BaseModel

from ragjury import InputError
from ragjury.jobs.usage import UsageRecord
from ragjury.live.saved_systems import LiveSystem
from ragjury.live.systems.definitions import Pipeline, Service
from ragjury.records import Watcher
from ragjury_gui.background_task import Task
from ragjury_gui.pages.arena_judge import known_llms
from ragjury_gui.pages.page_files import remove_page_files
from ragjury_gui.wording import for_page
from ragjury_gui.workspace import Busy, Workspace

TASKS = _COLLECTING, _RESUMING, _DRAFTING = "Collecting answers", "Finishing the run", "Drafting questions"
_DRAFTS = "drafted questions"
_SHOWN_SOURCE = 400


class Form(BaseModel):
    """A live system as it was typed. Added files take the place of a pipeline's `documents`."""

    name: str
    kind: Literal["service", "pipeline"]
    url: str = ""
    template: str = ""
    headers: str = ""
    answer_path: str = ""
    sources_path: str = ""
    sources: str = ""
    citation_base: int = 1
    model: str = ""
    documents: str = ""
    retriever: str = ""
    k: int = Pipeline.k
    max_tokens: int = Pipeline.max_tokens


class Questions(BaseModel):
    source: Literal["file", "rows", "last"]
    rows: list[dict[str, str]] = []


class Pace(BaseModel):
    note: str = ""
    concurrency: int | None = None
    timeout: float | None = None
    retries: int | None = None


def describe(workspace: Workspace, systems: Sequence[LiveSystem]) -> dict[str, Any]:
    def row(one: LiveSystem) -> dict[str, Any]:
        kind = "pipeline" if isinstance(one.definition, Pipeline) else "service"
        return asdict(one) | {"kind": kind}

    last = workspace.project.live.last_run()
    return {
        "systems": list(map(row, systems)),
        "llms": [spec for spec, _ in known_llms(workspace)],
        "drafts": workspace.kept.get(_DRAFTS),
        "last": last and worded(asdict(replace(last, calls=()))),
    }


def worded(run: dict[str, Any]) -> dict[str, Any]:
    return run | {"failures": [for_page(failures["message"]) for failures in run["failures"]]}


def save_system(workspace: Workspace, form: Form) -> str:
    """Return the folder of its documents, which added files have been copied to."""
    definition = _definition(workspace, form, keep=True)
    workspace.project.live.define(form.name, definition)
    if not isinstance(definition, Pipeline):
        return ""
    # A task may be drafting from them. Otherwise they must not pass unseen into the next system.
    with suppress(Busy):
        remove_page_files(workspace, "documents")
    return definition.documents


def displaced_settings(workspace: Workspace, form: Form) -> list[str]:
    definition = _definition(workspace, form, keep=False)
    return list(map(str, workspace.project.live.displaced(form.name, definition)))


def forget_system(workspace: Workspace, name: str) -> None:
    workspace.project.live.forget(name)


def try_system(workspace: Workspace, form: Form, questions: Questions, pace: Pace) -> dict[str, Any]:
    waiting = pace.model_dump(include={"timeout"}, exclude_none=True)
    definition = _definition(workspace, form, keep=False)
    trial = workspace.project.live.try_one(_table(workspace, questions), form.name, definition, **waiting)
    answer = trial.answer
    sources = [
        {
            "id": s.id,
            "text": s.text[:_SHOWN_SOURCE],
            "cited": s.id in answer.citations,
            "unread": bool(s.problem),
        }
        for s in answer.sources or ()
    ]
    notes = list(map(for_page, trial.notes))
    return vars(trial) | {"query": answer.query, "answer": answer.text, "sources": sources, "notes": notes}


def collect(workspace: Workspace, form: Form, questions: Questions, pace: Pace) -> str:
    workspace.require_idle()
    _table(workspace, questions)
    documents = save_system(workspace, form)
    workspace.start(_collecting(workspace, form.name.strip(), questions, pace, None, form.kind == "pipeline"))
    return documents


def resume_run(workspace: Workspace, run: str, pace: Pace) -> Task:
    """Ask the saved system what its last run lacks."""
    return _collecting(workspace, run.rpartition("@")[0], Questions(source="last"), pace, run, False)


def _collecting(
    workspace: Workspace, name: str, questions: Questions, pace: Pace, resumed: str | None, loads: bool
) -> Task:
    """Resuming a cancelled task goes on with its run. Trying a failed one again does what was first asked."""
    live, options, unfinished = workspace.project.live, pace.model_dump(exclude_none=True), resumed

    def work(progress: Watcher, cancel: Event, receipt: UsageRecord) -> None:
        nonlocal unfinished
        last = live.last_run()
        going_on = last is not None and last.system == unfinished
        table = None if going_on else _table(workspace, questions)
        result = live.run(table, name, **options, new=not going_on, progress=progress, cancel=cancel)
        unfinished = result.run.system if cancel.is_set() else resumed
        receipt.notes = tuple(result.notes)
        if result.run.failures and (result.gave_up or not result.run.answered):
            receipt.failure = result.run.failures[0].message

    return Task(_RESUMING if resumed else _COLLECTING, work, loads_a_model=loads)


def draft_questions(workspace: Workspace, documents: str, writer: str = "", count: int | None = None) -> Task:
    live, kept = workspace.project.live, workspace.kept
    _documents(workspace, documents)

    def work(progress: Watcher, cancel: Event, _: UsageRecord) -> None:
        source = _documents(workspace, documents)
        file, drafted = live.draft_questions(
            source, count, writer=writer.strip() or None, progress=progress, cancel=cancel
        )
        kept[_DRAFTS] = {"file": file.name, "rows": drafted}

    return Task(_DRAFTING, work)


def _definition(workspace: Workspace, form: Form, keep: bool) -> Service | Pipeline:
    if form.kind == "service":
        lines = (line.partition(":") for line in form.headers.splitlines() if line.strip())
        paths = {
            name: getattr(form, name).strip() or None for name in ("answer_path", "sources_path", "sources")
        }
        headers = {name.strip(): value.strip() for name, _, value in lines}
        return Service(
            form.url, form.template.strip() or None, headers, **paths, citation_base=form.citation_base
        )
    documents, uploads = _documents(workspace, form.documents), workspace.form_uploads["documents"]
    if keep and (added := uploads.content()):
        documents = workspace.project.live.keep_documents(added)
    return Pipeline(
        form.model, documents, form.retriever.strip() or Pipeline.retriever, form.k, form.max_tokens
    )


def _documents(workspace: Workspace, typed: str) -> str:
    if not (documents := str(workspace.form_uploads["documents"].content() or typed.strip())):
        raise InputError('Add documents, or give their folder under "Or a folder".')
    return documents


def _table(workspace: Workspace, questions: Questions) -> Any:
    if questions.source == "last":
        return None
    table = workspace.form_uploads["questions"].content() if questions.source == "file" else questions.rows
    if not table:
        raise InputError("There are no questions yet. Add a file, type some, or have some drafted.")
    return table


FUNCTIONS = (save_system, displaced_settings, forget_system, try_system, collect, resume_run, draft_questions)
