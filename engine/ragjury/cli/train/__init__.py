"""`ragjury train`."""

import typer

from ragjury.cli.train import adapt, fine_tune, mock_systems, synthesis

app = typer.Typer(
    help="Train judges on your documents, or on people's labels.", no_args_is_help=True, rich_markup_mode=None
)
for part in (synthesis, fine_tune, adapt, mock_systems):
    app.add_typer(part.app)
