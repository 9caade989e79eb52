"""The recordings, images and PDFs that a pack carries, within a limit on their size."""

import base64
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ragjury.annotation.display.player_data import index_of
from ragjury.annotation.labelling.task_queue import LabelTask
from ragjury.media.files import Unreadable
from ragjury.media.frames_and_ocr import frame_file
from ragjury.media.metadata_removal import blind
from ragjury.records import InputError, Source

MB = 10**6
# A browser's strings have a greatest length, so a file goes in parts. A multiple of 3 needs no padding.
_PART_BYTES = 3 * MB


class Item(NamedTuple):
    file: Path
    mime: str


class Cargo(NamedTuple):
    """The `items` of the first `checks` tasks take `size` bytes, and one more task would take `next_size`."""

    items: Mapping[str, Item]
    checks: int
    size: int
    next_size: int | None


def load(tasks: Sequence[LabelTask], sources: Mapping[str, Source], limit: float) -> Cargo:
    """Stop at the first task that does not fit: to pass over those with large files would bias the sample."""
    items: dict[str, Item] = {}
    size = 0
    for count, task in enumerate(tasks):
        new: dict[str, Item] = {}
        for digest in task.evidence:
            new |= _items(sources[digest], task, items | new)
        grown = size + sum(4 * -(-item.file.stat().st_size // 3) for item in new.values())
        if grown > limit:
            return Cargo(items, count, size, grown)
        items, size = items | new, grown
    return Cargo(items, len(tasks), size, None)


def elements(cargo: Cargo) -> Iterator[str]:
    """HTML that holds each file as base64, for pack.js to find by its name."""
    for name, (file, mime) in cargo.items.items():
        with file.open("rb") as stream:
            while part := stream.read(_PART_BYTES):
                data = base64.b64encode(part).decode()
                yield f'<script type="text/plain" data-file="{name}" data-mime="{mime}">{data}</script>\n'


def _items(source: Source, task: LabelTask, known: Mapping[str, Item]) -> dict[str, Item]:
    """A file is named by its content, so its clips share it. A PDF brings its picture pages."""
    media = source.media
    if media is None or media.content in known:
        return {}
    pages = [s for s in index_of(source).segments if s.modality == "frame" and s.page]
    try:
        pictures = {f"{media.content}/{s.page}": Item(frame_file(media, s), "image/jpeg") for s in pages}
        return {media.content: Item(*blind(media))} | pictures
    except Unreadable as cause:
        raise InputError(
            f'{Path(media.file).name}: {cause}. The check of "{task.claim[:60]}" needs it, so no pack was '
            "written. Mend the file or label that check on the Annotate page, then pack again."
        ) from None
