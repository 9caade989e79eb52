"""Reads a project's media before the judge needs them, so that speech models and judges take turns."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ragjury.judges import media_method
from ragjury.media import segment_index
from ragjury.media.segment_index import SpeechOptions
from ragjury.models.ray_cluster import current_cluster
from ragjury.records import Index, Media, Progress, Source, Watcher
from ragjury.store import Database, Transaction, sources


class Reading(Progress):
    """A step in reading a file of media, whose `done` and `total` count no claims."""


def hearing(
    transaction: Transaction, transcribe: bool | None = None, whisper: str | None = None
) -> SpeechOptions:
    """The project's way to hear recordings, but for what is given here."""
    return SpeechOptions(
        transaction.setting("transcribe") == "yes" if transcribe is None else transcribe,
        whisper or transaction.setting("whisper") or None,
    )


def refresh(database: Database, chosen: SpeechOptions, watch: Watcher) -> None:
    """Adopt a way of hearing, and read again what was read in another way."""
    with database.read() as transaction:
        indexed = sources.indexed_in_use(transaction)
        known = hearing(transaction)
    _index(database, indexed.values(), chosen, watch)
    if chosen != known:
        with database.write() as transaction:
            transaction.set_setting("transcribe", "yes" if chosen.transcribe else "no")
            transaction.set_setting("whisper", chosen.whisper or "")


def prepare(database: Database, check_ids: Sequence[str], watch: Watcher) -> None:
    """Read the media that these checks have as evidence."""
    with database.read() as transaction:
        needed = sources.media_of(transaction, check_ids)
        chosen = hearing(transaction)
    _index(database, needed.values(), chosen, watch)


def numbered(watch: Watcher, number: int, total: int) -> Watcher:
    """Mark each step of a file's progress as `Reading`, and say how many files there are."""
    place = "" if total == 1 else f" ({number} of {total})"
    return lambda step: watch(Reading(step.stage + place, step.done, step.total))


def _index(database: Database, evidence: Iterable[Source], chosen: SpeechOptions, watch: Watcher) -> None:
    files = {source.media.key: source.media for source in evidence if source.media}
    if not files:
        return
    with database.read() as transaction:
        makers = sources.index_makers(transaction)
    todo = {key: media for key, media in files.items() if makers.get(key) != _maker(media, chosen)}
    for media, index in _read(list(todo.values()), chosen, watch):
        key = media.key
        # A file that is gone may come back: with no maker it is tried again, and an earlier index serves.
        gone = index.problem is not None and not segment_index.at_hand(media)
        if not (gone and makers.get(key)):
            with database.write() as transaction:
                sources.save_index(transaction, key, "" if gone else _maker(media, chosen), index)


def _read(files: Sequence[Media], chosen: SpeechOptions, watch: Watcher) -> Iterator[tuple[Media, Index]]:
    """A file that the cluster's workers cannot see is read here."""
    cluster, number = current_cluster(), 0

    def announce() -> None:
        name = Path(files[number].file).name
        numbered(watch, number + 1, len(files))(Progress(f"Reading {name}", 0, 1))

    tasks = ((media, segment_index.method(media, chosen)) for media in files)
    remote = cluster.map(_on_worker, chosen, tasks, announce) if cluster else iter(())
    for number, media in enumerate(files):
        announce()
        _, index = next(remote, (None, None))
        yield media, index or segment_index.index(media, chosen, numbered(watch, number + 1, len(files)))


def _on_worker(chosen: SpeechOptions, task: tuple[Media, str]) -> Index | None:
    media, method = task
    if not segment_index.at_hand(media) or segment_index.method(media, chosen) != method:
        return None
    return segment_index.index(media, chosen, lambda _: None)


def _maker(media: Media, chosen: SpeechOptions) -> str:
    """The way of judging media belongs here, since a change in it must not undo the verdicts on text."""
    return f"{segment_index.method(media, chosen)}+{media_method()}"
