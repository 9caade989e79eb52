"""Which media a project holds, and which of its sources cannot be read."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from ragjury.media.files import Unreadable, original
from ragjury.records import Media, Source
from ragjury.records.batches import ANSWERS, pages
from ragjury.records.remedies import restated
from ragjury.store import Database, answers, sources


@dataclass(frozen=True)
class MediaInventory:
    """`media` counts files by their kind. `faults` holds, for each cause, the sources that it befell."""

    media: Mapping[str, int]
    faults: Mapping[str, tuple[str, ...]]


def take_inventory(database: Database) -> MediaInventory:
    named: dict[tuple[str, str], Source] = {}
    with database.read() as transaction:
        if sources.all_are_plain(transaction):
            return MediaInventory({}, {})
        for page in pages([heading.id for heading in answers.headings(transaction)], ANSWERS):
            for answer in answers.load(transaction, page).values():
                named |= {(s.path or s.id, s.digest): s for s in answer.material if s.media or s.problem}
    files = {source.media.content: source.media for source in named.values() if source.media}
    gone = {content: _absence(media) for content, media in files.items()}
    faults: dict[str, dict[str, None]] = {}
    for (name, _), source in named.items():
        if cause := (source.media and gone[source.media.content]) or source.fault:
            faults.setdefault(restated(cause), {})[name] = None
    kinds = Counter(str(media.kind) for media in files.values())
    return MediaInventory(dict(kinds), {cause: tuple(names) for cause, names in faults.items()})


def _absence(media: Media) -> str | None:
    try:
        original(media)
    except Unreadable as cause:
        return str(cause)
    return None
