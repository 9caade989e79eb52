"""`ragjury run`."""

import sys
from contextlib import redirect_stdout
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ragjury.cli.console import print_json, progress_display, reported_errors
from ragjury.cli.options import AsJson, Encoding, ProjectDir, Ray, Sources
from ragjury.cli.render_runs import show_collected, show_drafts, show_history, show_trial
from ragjury.records import InputError

if TYPE_CHECKING:
    from ragjury.live.systems.definitions import Definition


def _text(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help)


def run(
    project: ProjectDir,
    system: Annotated[str, _text("NAME", "The system's name. Its runs are NAME@1, NAME@2 and so on.")],
    questions: Annotated[
        Path | None,
        typer.Argument(metavar="[QUESTIONS]", help="A table or a .txt file; by default, the last run's."),
    ] = None,
    url: Annotated[str | None, _text("URL", "Ask a service at this address.")] = None,
    template: Annotated[
        str | None, _text("JSON|@FILE", 'The body to post; by default, {"question": "{question}"}.')
    ] = None,
    header: Annotated[
        list[str] | None, _text("'NAME: VALUE'", "A header. Write a secret as ${VARIABLE}. Repeatable.")
    ] = None,
    function: Annotated[str | None, _text("MODULE:NAME", "Ask a Python function.")] = None,
    answer_path: Annotated[
        str | None, _text("PATH", "Where a reply has the answer; by default, detected.")
    ] = None,
    sources_path: Annotated[str | None, _text("PATH", 'Where it has the sources, or "none".')] = None,
    sources: Sources = None,
    citation_base: Annotated[
        int | None, _text("0|1", "The number that cites the first source; by default, 1.")
    ] = None,
    model: Annotated[
        str | None, _text("SPEC", "Ask an LLM over --documents: ollama:MODEL, chat:NAME, ...")
    ] = None,
    documents: Annotated[str | None, _text("DIR", "Texts, PDFs, audio and video.")] = None,
    retriever: Annotated[str | None, _text("NAME", "bm25 (the default), dense, bm25+dense, ...")] = None,
    k: Annotated[
        int | None, typer.Option("--k", metavar="N", help="Snippets to show; by default, 4.")
    ] = None,
    max_tokens: Annotated[int | None, _text("N", "The longest answer; by default, 512.")] = None,
    try_one: Annotated[
        bool,
        typer.Option("--try", help="Ask the first question, show what was understood, and store nothing."),
    ] = False,
    generate: Annotated[
        int | None, _text("N", "Only draft N questions from --documents, for you to review.")
    ] = None,
    writer: Annotated[str | None, _text("SPEC", "The model that drafts them.")] = None,
    new: Annotated[
        bool,
        typer.Option("--new/--resume", help="Begin a run, or ask the same system what its last run lacks."),
    ] = True,
    replace: Annotated[
        bool, typer.Option("--replace", help="Save these settings even if they leave out saved ones.")
    ] = False,
    note: Annotated[str, _text("TEXT", "What changed, for the history.")] = "",
    concurrency: Annotated[int | None, _text("N", "Questions at once; by default, 4 for a service.")] = None,
    timeout: Annotated[float, _text("SECONDS", "The longest wait for a service or a function.")] = 120,
    retries: Annotated[int, _text("N", "More tries after a failure that may pass.")] = 2,
    ray: Ray = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Collect a live system's answers: from a service, a function, or a model over your documents."""
    from ragjury import Project, on_ray
    from ragjury.models.spec import ModelSpec

    live = Project(project).live
    reading = {"answer_path": answer_path, "sources_path": sources_path, "citation_base": citation_base}
    retrieval = {"retriever": retriever, "k": k, "max_tokens": max_tokens}
    with reported_errors(as_json), on_ray(ray):
        has_run = Project(project).exists() and live.last_run() is not None
        if generate is not None or (questions is None and documents and not has_run):
            if not documents or questions:
                raise InputError("--generate drafts questions from --documents, and takes no file of them.")
            remote = model if model and not ModelSpec.parse(model).is_local_chat else None
            with progress_display() as progress:
                drafts = live.draft_questions(documents, generate, writer=writer or remote, progress=progress)
            return show_drafts(*drafts, as_json)
        target = _target(
            url, template, header or [], function, model, documents, reading | {"sources": sources}, retrieval
        )
        # What the user's function prints must not end up in the JSON.
        with progress_display() as progress, redirect_stdout(sys.stderr):
            pace: dict[str, Any] = {"timeout": timeout, "progress": progress}
            if try_one:
                trial = live.try_one(questions, system, target, **pace)
            else:
                result = live.run(
                    questions,
                    system,
                    target,
                    new=new,
                    replace=replace,
                    note=note,
                    concurrency=concurrency,
                    retries=retries,
                    **pace,
                )
    if try_one:
        return show_trial(trial, as_json)
    if as_json:
        print_json(asdict(result))
    else:
        show_collected(result, project)
    if result.gave_up or not result.run.answered:
        raise typer.Exit(1)


def _target(
    url: str | None,
    template: str | None,
    headers: list[str],
    function: str | None,
    model: str | None,
    documents: str | None,
    reading: dict[str, Any],
    retrieval: dict[str, Any],
) -> "Definition | None":
    """None, for what the project has stored, if no flag says otherwise."""
    from ragjury.live.systems.definitions import Function, Pipeline, Service

    reading, retrieval = ({k: v for k, v in flags.items() if v is not None} for flags in (reading, retrieval))
    if sum(map(bool, (url, function, model))) > 1:
        raise InputError("Give one of --url, --function and --model.")
    if (template or headers) and not url:
        raise InputError("--template and --header go with --url.")
    if reading and not (url or function):
        raise InputError(f"--{next(iter(reading)).replace('_', '-')} goes with --url or --function.")
    if (retrieval or model or (documents and not (url or function))) and not (model and documents):
        raise InputError("The built-in pipeline takes both --model and --documents.")
    if url:
        named = {name.strip(): value.strip() for name, _, value in (line.partition(":") for line in headers)}
        return Service(url, _template(template), named, **reading)
    if function:
        return Function(function, **reading)
    return Pipeline(model, documents, **retrieval) if model and documents else None


def _template(given: str | None) -> str | None:
    from ragjury.formats.files import read_text

    return read_text(Path(given[1:]), []) if given and given.startswith("@") else given


def history(
    project: ProjectDir,
    system: Annotated[
        str | None, _text("NAME", "The live system; by default, the one that ran last.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show a live system's runs: their scores, latency, tokens and failures."""
    from ragjury.project import Project

    with reported_errors(as_json):
        result = Project(project).live.history(system)
    if as_json:
        print_json(result.to_dict())
    else:
        show_history(result)
