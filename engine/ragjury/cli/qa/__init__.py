"""`ragjury qa`."""

import typer

from ragjury.cli.qa import run, score

app = typer.Typer(
    help="Run and score multiple-choice questions, with and without retrieval.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
for part in (score, run):
    app.add_typer(part.app)
