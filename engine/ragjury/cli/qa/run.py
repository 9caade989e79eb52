"""`ragjury qa run` and `ragjury qa retrieve`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ragjury.cli.console import print_json, progress_display, reported_errors, say
from ragjury.cli.options import AsJson, Encoding, ProjectDir, Ray
from ragjury.cli.qa.render import show_notes, show_recall, show_report
from ragjury.cli.qa.score import BENCHMARK_HELP, Answers
from ragjury.cli.token_usage import foretell_prompts, show_failures, shown_receipt, spending
from ragjury.records import InputError
from ragjury.records.wording import count

if TYPE_CHECKING:
    from ragjury.qa.grid_run import GridSummary

app = typer.Typer()

Benchmark = Annotated[Path, typer.Argument(metavar="BENCHMARK", help=BENCHMARK_HELP)]
Corpora = Annotated[
    list[str] | None,
    typer.Option(
        "--corpus",
        metavar="PATH",
        help="Documents or MedRAG's chunks. A+B combines two, and NAME=PATH names one. Repeatable.",
    ),
]
Retrievers = Annotated[
    list[str] | None,
    typer.Option(
        "--retriever",
        metavar="NAME",
        help="bm25 (the default), dense, dense:MODEL, contriever, specter, medcpt, rrf-2, rrf-4, or a fusion "
        "such as bm25+dense. Repeatable.",
    ),
]
Sets = Annotated[str | None, typer.Option(metavar="A,B", help="Only these sets of the benchmark.")]
Limit = Annotated[int | None, typer.Option(metavar="N", help="A fixed random sample of N from each set.")]


@app.command()
def run(
    benchmark: Benchmark,
    project: ProjectDir,
    model: Annotated[
        list[str], typer.Option(metavar="SPEC", help="openai:MODEL, ollama:MODEL or chat:NAME. Repeatable.")
    ],
    corpus: Corpora = None,
    retriever: Retrievers = None,
    k: Annotated[
        list[str] | None, typer.Option("--k", metavar="N,N", help="Snippets to show; by default, 32.")
    ] = None,
    methods: Annotated[
        str | None, typer.Option(metavar="A,B", help="Of cot, rag and imedrag; by default, the first two.")
    ] = None,
    move_gold: Annotated[
        bool, typer.Option("--move-gold", help="Also put the gold snippet at up to five positions.")
    ] = False,
    gold_at: Annotated[
        str | None, typer.Option(metavar="N,N", help="Also put it at these positions.")
    ] = None,
    sets: Sets = None,
    limit: Limit = None,
    context: Annotated[
        int | None, typer.Option(metavar="N", help="The most tokens in a prompt; by default, up to 8,000.")
    ] = None,
    max_tokens: Annotated[int, typer.Option(metavar="N", help="The longest reply.")] = 1024,
    rounds: Annotated[int, typer.Option(metavar="N", help="i-MedRAG's rounds.")] = 4,
    queries: Annotated[int, typer.Option(metavar="N", help="i-MedRAG's queries in a round.")] = 3,
    tag: Annotated[str, typer.Option(metavar="NAME", help="Add this to the runs' names.")] = "",
    replace: Annotated[bool, typer.Option("--replace", help="Begin these runs anew.")] = False,
    answers: Answers = True,
    estimate: Annotated[
        bool, typer.Option("--estimate", help="Count the prompts and tokens, and send nothing.")
    ] = False,
    ray: Ray = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Have models answer the questions, alone and with retrieval. Run it again to go on."""
    from ragjury import on_ray
    from ragjury.project import Project
    from ragjury.qa.grid import Grid

    qa = Project(project).qa
    with reported_errors(as_json), on_ray(ray):
        grid = Grid(
            models=model,
            corpora=corpus or (),
            retrievers=retriever or Grid.retrievers,
            k=_numbers("--k", ",".join(k)) if k else Grid.k,
            methods=_listed(methods),
            move_gold=_numbers("--gold-at", gold_at) if gold_at else move_gold,
            sets=_listed(sets),
            limit=limit,
            context=context,
            max_tokens=max_tokens,
            rounds=rounds,
            queries=queries,
            tag=tag,
        )
        if estimate:
            forecast = qa.estimate(benchmark, grid, replace=replace)
            return (
                print_json({"estimate": forecast.to_dict()}) if as_json else foretell_prompts(forecast, False)
            )
        with shown_receipt() as receipt, progress_display() as progress:
            receipt.announce = foretell_prompts
            summary = qa.run(
                benchmark, grid, replace=replace, answers=answers, progress=progress, receipt=receipt
            )
        report = qa.report()
    if as_json:
        print_json(report.to_dict() | {"summary": asdict(summary)} | spending(receipt))
    else:
        show_report(report)
        _show_summary(summary)
    if summary.waiting or (summary.failed and not summary.made):
        raise typer.Exit(1)


@app.command()
def retrieve(
    benchmark: Benchmark,
    project: ProjectDir,
    corpus: Corpora = None,
    retriever: Retrievers = None,
    sets: Sets = None,
    limit: Limit = None,
    ray: Ray = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Build the indexes, and measure how often each retriever finds a gold document. It needs no LLM."""
    from ragjury import on_ray
    from ragjury.project import Project
    from ragjury.qa.grid import Grid

    with reported_errors(as_json), on_ray(ray), progress_display() as progress:
        grid = Grid(
            corpora=corpus or (), retrievers=retriever or Grid.retrievers, sets=_listed(sets), limit=limit
        )
        result = Project(project).qa.retrieve(benchmark, grid, progress=progress)
    if as_json:
        return print_json(asdict(result))
    show_recall(result.recall)
    for index in result.indexes:
        exactness = "exact" if index.recall is None else f"approximate, with recall@32 of {index.recall:.3f}"
        say(f"{index.corpus}, {index.retriever}: {count(index.snippets, 'snippet')}; {exactness}.")
    say(f"The indexes are in {result.folder}, which is safe to delete.", "dim")
    show_notes(result.notes)


def _show_summary(summary: "GridSummary") -> None:
    say(summary.message)
    show_failures(summary.failures)
    show_notes(summary.notes)


def _listed(text: str | None) -> list[str]:
    return [part.strip() for part in (text or "").split(",") if part.strip()]


def _numbers(flag: str, text: str) -> list[int]:
    if not all(part.isdecimal() for part in _listed(text)):
        raise InputError(f'{flag} takes whole numbers, such as 1,4,16, not "{text}".')
    return [int(part) for part in _listed(text)]
