"""`ragjury arena features`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ragjury.cli.console import console, plain, print_json, progress_display, reported_errors, say
from ragjury.cli.layout import table
from ragjury.cli.options import AsJson, Overwrite, ProjectDir, Ray, output_file
from ragjury.cli.token_usage import show_estimate, shown_receipt, spending
from ragjury.records.wording import count

if TYPE_CHECKING:
    from ragjury.arena.features import FeatureTable, SystemFeatures

app = typer.Typer()

_COLUMN_WIDTH = 10


@app.command()
def features(
    project: ProjectDir,
    names: Annotated[
        str | None, typer.Option("--features", metavar="A,B", help="Only these; by default, all possible.")
    ] = None,
    llm: Annotated[
        str | None,
        typer.Option(metavar="SPEC", help='An LLM like ollama:MODEL for the two rated features, or "none".'),
    ] = None,
    reranker: Annotated[
        str | None, typer.Option(metavar="MODEL", help='A Hugging Face reranker, a folder, or "default".')
    ] = None,
    nli: Annotated[
        str | None, typer.Option(metavar="MODEL", help='A Hugging Face NLI model, a folder, or "default".')
    ] = None,
    queries: Annotated[
        int | None, typer.Option(metavar="N", help="At most so many in each language.")
    ] = None,
    by_language: Annotated[bool, typer.Option("--by-language", help="A table for each language.")] = False,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", callback=output_file, help="Write one row for each answer.")
    ] = None,
    overwrite: Overwrite = False,
    estimate: Annotated[
        bool, typer.Option("--estimate", help="Count the LLM's ratings and tokens, and measure nothing.")
    ] = False,
    ray: Ray = None,
    as_json: AsJson = False,
) -> None:
    """Measure MIRAGE-Bench's eleven features of every answer."""
    from ragjury import Project, on_ray

    arena = Project(project).arena
    with reported_errors(as_json), on_ray(ray):
        if estimate:
            forecast = arena.features_estimate(names=names, llm=llm, queries=queries)
            return show_estimate(forecast, as_json)
        with shown_receipt() as receipt, progress_display() as progress:
            result = arena.features(
                names=names,
                llm=llm,
                reranker=reranker,
                nli=nli,
                queries=queries,
                csv=csv,
                overwrite=overwrite,
                watcher=progress,
                receipt=receipt,
            )
    if as_json:
        print_json(result.to_dict() | spending(receipt))
    else:
        _show(result, by_language)
    for problem in result.problems:
        say(problem, "yellow", stderr=True)
    if csv:
        say(f"Wrote {csv}.", stderr=True)
    if not result.names:
        raise typer.Exit(1)


def _show(result: "FeatureTable", by_language: bool) -> None:
    languages = [language or "unknown" for language in result.languages]
    for language in result.languages if by_language else [None]:
        say(f"Means in {', '.join(languages) if language is None else language or 'unknown'}", "bold")
        _show_means(result.systems(language), result.names)
    gaps: dict[str, list[str]] = {}
    for name, tally in result.counts.items():
        if tally.not_applicable:
            gap = f"Not applicable to {count(tally.not_applicable, 'answer')}"
            gaps.setdefault(f"{gap} without {' or '.join(tally.needs)}", []).append(name)
        if tally.failed:
            gaps.setdefault(f"Failed on {count(tally.failed, 'answer')}", []).append(name)
        if tally.unmeasured:
            gaps.setdefault(f"Not measured on {count(tally.unmeasured, 'answer')}", []).append(name)
    for gap, names in gaps.items():
        say(f"{gap}: {', '.join(names)}.")
    for note in result.notes:
        say(note)
    say(f"Signature: {result.signature}", "dim")


def _show_means(systems: "tuple[SystemFeatures, ...]", names: tuple[str, ...]) -> None:
    """Features that do not fit beside one another go on in another table."""
    from ragjury.arena.features import FEATURES

    screen = console()
    room = screen.width - min(30, max(len(system.system) for system in systems)) - 2 * _COLUMN_WIDTH
    across = max(2, room // _COLUMN_WIDTH)
    for start in range(0, len(names), across):
        shown = names[start : start + across]
        made = table("System", "Answers", *(FEATURES[name].heading for name in shown))
        for system in systems:
            made.add_row(plain(system.system), str(system.answers), *(_cell(system, name) for name in shown))
        screen.print(made)
    if any(0 < system.counted[name] < system.answers for system in systems for name in names):
        say("* Over only some of the system's answers.")


def _cell(system: "SystemFeatures", name: str) -> str:
    mean = system.means[name]
    return "-" if mean is None else f"{mean:.3f}{'*' if system.counted[name] < system.answers else ''}"
