"""`ragjury arena`."""

import typer

from ragjury.cli.arena import features, judge, mirage_bench, rankings

app = typer.Typer(help="Rank systems by side-by-side votes.", no_args_is_help=True, rich_markup_mode=None)
for part in (rankings, judge, features, mirage_bench):
    app.add_typer(part.app)
