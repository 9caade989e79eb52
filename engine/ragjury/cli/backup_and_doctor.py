"""`ragjury backup` and `ragjury doctor`."""

import signal
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from ragjury.cli.console import console, plain, print_json, reported_errors, say
from ragjury.cli.layout import table
from ragjury.cli.options import AsJson, Overwrite, ProjectDir
from ragjury.records.wording import count

_MARKS = {"ok": ("ok", "green"), "absent": ("absent", "dim"), "broken": ("BROKEN", "bold red")}


def backup(
    destination: Annotated[Path, typer.Argument(metavar="FOLDER", help="A new or empty folder.")],
    project: ProjectDir,
    with_media: Annotated[
        bool, typer.Option("--with-media", help="Also copy the media that lie outside the project.")
    ] = False,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Copy a project, even while it is in use. The copy opens as a project."""
    from ragjury.project import Project

    # Being told to end then clears the unfinished copy, as Ctrl-C does.
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with reported_errors(as_json):
            result = Project(project).backup(destination, with_media=with_media, overwrite=overwrite)
    finally:
        signal.signal(signal.SIGTERM, previous)
    if as_json:
        return print_json(asdict(result))
    say(f"Wrote {result.path}, {result.bytes / 1e6:,.1f} MB. Open it with --project.")
    if result.outside:
        why = "They have moved or changed." if with_media else "--with-media copies them too."
        say(
            f"Not in it: {count(len(result.outside), 'file')} of media, such as {result.outside[0]}. {why}",
            "yellow",
        )


def doctor(
    project: Annotated[Path | None, typer.Option(metavar="DIR", help="Also check this project.")] = None,
    as_json: AsJson = False,
) -> None:
    """Report the device, the models, the extras and the folders. Exits with 1 if something is broken."""
    from ragjury.project.doctor import doctor as examine

    found = examine(project)
    if as_json:
        print_json({"diagnostics": list(map(asdict, found))})
    else:
        rows = table("Area", "Part", "State", "Detail")
        for before, row in zip((None, *found), found, strict=False):
            area = "" if before and before.area == row.area else row.area
            rows.add_row(area, row.name, plain(*_MARKS[row.state]), plain(row.detail))
        console().print(rows)
    if any(row.state == "broken" for row in found):
        raise typer.Exit(1)
