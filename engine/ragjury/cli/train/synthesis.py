"""`ragjury train synthesize`, `review` and `export`."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from ragjury.cli.console import console, print_json, progress_display, reported_errors, say
from ragjury.cli.layout import table
from ragjury.cli.options import AsJson, Encoding, Overwrite, ProjectDir, Ray, output_file, pairs
from ragjury.cli.token_usage import show_endpoints, shown_receipt, spending
from ragjury.records.wording import count

if TYPE_CHECKING:
    from ragjury.jobs.usage import RunEstimate
    from ragjury.training.synthesis.results import Mark, ReviewItem, ReviewTally, SyntheticSet
    from ragjury.training.workflow import Training

app = typer.Typer()

_KEYS: dict[str, "Mark"] = {"r": "right", "w": "wrong", "d": "drop"}
_SAYS = {
    "context_relevance": ("The passage answers the query.", "The passage does not answer the query."),
    "answer_faithfulness": ("The passage supports all of the answer.", "The answer is not all supported."),
    "answer_relevance": ("The answer, true or not, addresses the query.", "The answer misses the query."),
}


@app.command()
def synthesize(
    project: ProjectDir,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[FILE|DIR]...", help="Tables of passages, texts, PDFs or media; else the project's own."
        ),
    ] = None,
    passages: Annotated[
        int | None, typer.Option(metavar="N", help="Sample so many; by default, 500.")
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(metavar="SPEC", help="A text-to-text model, or an LLM like ollama:MODEL; else FLAN-T5."),
    ] = None,
    examples: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Few-shot rows of Query, Document and Answer.")
    ] = None,
    column: Annotated[str | None, typer.Option(metavar="NAME", help="The column of passages.")] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Decides the sample and the negatives.")] = 0,
    estimate: Annotated[bool, typer.Option("--estimate", help="Say what it would take, and stop.")] = False,
    ray: Ray = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Make labelled examples for ARES's three criteria out of your passages."""
    from ragjury import Project, on_ray

    training, files = Project(project).training, paths or ()
    options: dict = {"passages": passages, "model": model, "examples": examples, "column": column}
    with reported_errors(as_json), on_ray(ray), shown_receipt() as receipt, progress_display() as progress:
        if estimate:
            forecast = training.synthesize_estimate(*files, **options, seed=seed, progress=progress)
            return print_json({"estimate": forecast.to_dict()}) if as_json else _foretell(forecast, False)
        receipt.announce = _foretell
        made = training.synthesize(
            *files, **options, seed=seed, progress=progress, receipt=receipt, announce=_warn
        )
    if as_json:
        print_json(made.to_dict() | spending(receipt))
    else:
        show_synthetic(made)
        say("Check a sample with: ragjury train review")


@app.command()
def review(
    project: ProjectDir,
    sample: Annotated[int, typer.Option(metavar="N", help="How many examples to show.")] = 20,
    mark: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ID=MARK", help="Mark one as right, wrong or drop, and ask nothing. Repeatable."
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Check the labels of a random sample. A wrong one is flipped; --json lists the sample instead."""
    from ragjury.project import Project

    training = Project(project).training
    with reported_errors(as_json):
        if mark:
            training.review_examples(cast("dict[str, Mark]", pairs("--mark", mark, "ID=wrong")))
        items = training.examples_to_review(sample)
        if not (mark or as_json):
            _ask(training, items)
        made = training.synthetic()
    if made and as_json:
        print_json({"review": asdict(made.review), "sample": [asdict(item) for item in items]})
    elif made:
        _show_tally(made.review)


@app.command()
def export(
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE", callback=output_file, help="A .tsv file for ARES's table, or .jsonl."),
    ],
    project: ProjectDir,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Write the synthetic examples, as reviewed. Every row is marked model-labelled."""
    from ragjury.project import Project

    with reported_errors(as_json):
        written = Project(project).training.export_examples(file, overwrite=overwrite)
    if as_json:
        print_json({"file": str(file), "examples": written})
    else:
        say(f"Wrote {count(written, 'model-labelled example')} to {file}.")


def show_synthetic(made: "SyntheticSet") -> None:
    say(
        f"{count(made.examples, 'model-labelled example')} from {made.passages:,} of "
        f"{count(made.available, 'passage')}, written by {made.model}.",
        "bold",
    )
    counts = table("Criterion", "Positive", "Weak negative", "Strong negative")
    for criterion, makings in made.counts.items():
        counts.add_row(criterion, *(f"{number:,}" for number in makings.values()))
    console().print(counts)
    say(f"The round trip removed {made.filtered:,} of {made.queries:,} queries ({made.filtered_share:.0%}).")
    _show_causes("Not written", made.failed)
    _show_causes("Dropped by a check", made.dropped)
    for note in made.notes:
        say(f"Note: {note}", "yellow")


def _show_causes(title: str, causes: Mapping[str, int]) -> None:
    if causes:
        say(f"{title}: {sum(causes.values()):,}.")
    for cause, number in causes.items():
        say(f"  {number:,}: {cause}", "dim")


def _warn(note: str) -> None:
    say(note, "yellow", stderr=True)


def _foretell(forecast: "RunEstimate", stderr: bool = True) -> None:
    usage = forecast.usage
    cost = f"about {usage.input_tokens:,} tokens in and {usage.output_tokens:,} out"
    about = count(forecast.checks, "passage")
    say(f"Estimate: {about} to write about; {cost if usage.requests else 'no tokens'}.", stderr=stderr)
    show_endpoints(forecast, stderr)
    for note in forecast.notes:
        _warn(note)


def _ask(training: "Training", items: "tuple[ReviewItem, ...]") -> None:
    """Each mark is stored as it is given."""
    for number, item in enumerate(items, 1):
        say(f"\n{number} of {len(items)}: {item.criterion}, {item.id}", "bold")
        for title, text in (("Passage", item.passage), ("Query", item.query), ("Answer", item.answer)):
            if text:
                say(f"{title}: {text}")
        say(f"Label: {_SAYS[item.criterion][not item.label]}", "bold")
        key = ""
        while key not in (*_KEYS, "q"):
            try:
                key = input("(r)ight, (w)rong, (d)rop or (q)uit? ").strip().lower()[:1]
            except EOFError:
                key = "q"
        if key == "q":
            return
        training.review_examples({item.id: _KEYS[key]})


def _show_tally(tally: "ReviewTally") -> None:
    say(f"Reviewed: {tally.right:,} right, {tally.wrong:,} wrong and flipped, {tally.drop:,} dropped.")
    if tally.error_rate is not None:
        interval = f"95% interval {tally.low:.0%} to {tally.high:.0%}"
        say(f"Wrong labels so far: {tally.error_rate:.0%} ({interval}).")
