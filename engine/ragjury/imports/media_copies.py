"""Copies media into a project, for files that will not stay where they are."""

import shutil
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ragjury import atomic_write
from ragjury.records import Source, StoreError


def keep(sources: Iterable[Source], folder: Path) -> list[Source]:
    """Return the media among `sources`, each with its file inside the project's folder."""
    kept = []
    for source in {s.media.content: s for s in sources if s.media}.values():
        assert source.media
        file = Path(source.media.file)
        home = folder.resolve() / "media" / source.media.content
        copy = next(home.glob("[!.]*"), home / file.name.lstrip("."))
        if not copy.exists() and not file.exists():  # A recording of the project's that has moved.
            continue
        if not copy.exists():
            try:
                with atomic_write.replacing(copy) as draft:
                    shutil.copyfile(file, draft)
            except OSError as error:
                raise StoreError(f"Cannot copy {file.name} into {folder}: {error.strerror}.") from None
        kept.append(replace(source, media=replace(source.media, file=str(copy))))
    return kept
