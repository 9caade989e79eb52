"""`ragjury arena generate` and `ragjury arena surrogate`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ragjury.cli.console import (
    console,
    plain,
    print_json,
    progress_display,
    reported_errors,
    say,
    say_headline,
)
from ragjury.cli.layout import table
from ragjury.cli.options import AsJson, Encoding, Overwrite, ProjectDir, Ray, output_file
from ragjury.cli.token_usage import foretell_prompts, show_failures, shown_receipt, spending
from ragjury.records import InputError

if TYPE_CHECKING:
    from ragjury.arena.generation_job import Generation
    from ragjury.arena.surrogate.results import LanguageSurrogate, SurrogateReport

app = typer.Typer()


@app.command()
def generate(
    prompts: Annotated[list[Path], typer.Argument(metavar="FILE...", help="MIRAGE-Bench's prompts.")],
    project: ProjectDir,
    model: Annotated[
        str, typer.Option(metavar="SPEC", help="An LLM: openai:MODEL, ollama:MODEL or chat:NAME.")
    ],
    system: Annotated[
        str | None, typer.Option(metavar="NAME", help="Name the system; by default, as the model is named.")
    ] = None,
    queries: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Queries in each language; by default, all.")
    ] = None,
    max_tokens: Annotated[int, typer.Option(metavar="N", min=1, help="The longest reply.")] = 2048,
    estimate: Annotated[
        bool, typer.Option("--estimate", help="Count the prompts and tokens, and send nothing.")
    ] = False,
    ray: Ray = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Have a model reply to MIRAGE-Bench's prompts, as one more system."""
    from ragjury import Project, on_ray

    arena = Project(project).arena
    with reported_errors(as_json), on_ray(ray):
        if estimate:
            forecast = arena.generate_estimate(
                *prompts, model=model, system=system, queries=queries, max_tokens=max_tokens
            )
            return (
                print_json({"estimate": forecast.to_dict()}) if as_json else foretell_prompts(forecast, False)
            )
        with shown_receipt() as receipt, progress_display() as progress:
            receipt.announce = foretell_prompts
            result = arena.generate(
                *prompts,
                model=model,
                system=system,
                queries=queries,
                max_tokens=max_tokens,
                watcher=progress,
                receipt=receipt,
            )
    if as_json:
        print_json(asdict(result) | spending(receipt))
    else:
        _show_generation(result)
    if result.failed and not result.generated:
        raise typer.Exit(1)


@app.command()
def surrogate(
    project: ProjectDir,
    train: Annotated[bool, typer.Option("--train", help="Train anew, in place of the last one.")] = False,
    features: Annotated[
        str | None, typer.Option(metavar="A,B", help="Train on these; by default, on all that are measured.")
    ] = None,
    basis: Annotated[
        Literal["human", "judge", "calibrated"] | None,
        typer.Option(help="Train on these ratings; by default, on the leaderboard's."),
    ] = None,
    judge: Annotated[
        str | None, typer.Option(metavar="NAME", help="Train on only this one of the judges' votes.")
    ] = None,
    hold_out: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Train without this system. Repeatable.")
    ] = None,
    published: Annotated[
        bool, typer.Option("--published", help="Train on the features that came with imported outputs.")
    ] = False,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Train with this seed; by default, 0.")
    ] = None,
    load: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Use an exported surrogate, in place of the project's."),
    ] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", callback=output_file, help="Write the surrogate as JSON.")
    ] = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Place systems by their features, with no new battles. The first run trains the forests."""
    from ragjury.project import Project

    arena = Project(project).arena
    train = bool(train or features is not None or basis or judge or hold_out or published or seed is not None)
    with reported_errors(as_json), progress_display() as progress:
        if load and train:
            raise InputError("--load takes a surrogate as it is. Leave out the flags for training.")
        if export:
            arena.check_surrogate_export(export, overwrite=overwrite)
        report = arena.load_surrogate(load) if load else None if train else arena.surrogate()
        report = report or arena.train_surrogate(
            features=features,
            basis=basis,
            judge=judge,
            hold_out=hold_out or (),
            published=published,
            seed=seed or 0,
            watcher=progress,
        )
        if export:
            arena.export_surrogate(export, overwrite=overwrite)
    if as_json:
        print_json(asdict(report))
    else:
        _show_surrogate(report)
        if export:
            say(f"Wrote {export}.")


def _show_generation(result: "Generation") -> None:
    answered = f"{result.before + result.generated:,} of {result.prompts:,} prompts"
    say(f"{result.system} has answered {answered}, {result.generated:,} just now.")
    if result.cut_off:
        say(f"Cut off by --max-tokens, and stored as they are: {result.cut_off:,}.", "yellow")
    show_failures(result.failures)


def _show_surrogate(report: "SurrogateReport") -> None:
    for language in report.languages:
        _show_language(language)
    say(
        f"MIRAGE-Bench reports a tau of {report.paper_tau}, with 17 of its 19 systems in training. "
        "Compare that with the in-sample figure."
    )
    for note in report.notes:
        say(f"Note: {note}", "yellow")


def _show_language(found: "LanguageSurrogate") -> None:
    say(f"Language {found.language or 'unknown'}:")
    say_headline(found.headline)
    quality = table("", "Tau", "R2", "Error, logits")
    for title, row in (
        ("Forest, left out", found.left_out),
        ("Length alone, left out", found.length_baseline),
    ):
        quality.add_row(title, f"{row.tau:.2f}", f"{row.r2:.2f}", f"{row.error:.2f}")
    quality.add_row("Forest, in sample", f"{found.in_sample_tau:.2f}")
    weights = table("Feature", "Importance")
    for name, importance in found.importances.items():
        weights.add_row(plain(name), f"{importance:.2f}")
    places = table("System", "Predicted", "95% interval", "Rank", "Ranks", "From votes")
    for one in found.placements:
        places.add_row(
            plain(one.system + (" !" if one.warnings else "")),
            f"{one.rating:+.2f}",
            f"{one.low:+.2f} to {one.high:+.2f}",
            str(one.rank),
            f"{one.rank_low} to {one.rank_high}",
            "not trained on" if one.actual is None else f"{one.actual:+.2f}",
            style="" if one.trained else "bold",
        )
    console().print(quality, weights, places)
    say("A training system is predicted by trees that never saw it. Ranks are among the ratings from votes.")
    for one in found.placements:
        for warning in one.warnings:
            say(f"! {one.system}: {warning}", "yellow")
    for warning in found.warnings:
        say(f"Note: {warning}", "yellow")
    say("")
