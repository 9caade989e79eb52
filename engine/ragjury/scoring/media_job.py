"""Reads a project's media before the judge needs them, so that speech models and judges take turns."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ragjury import jobs
from ragjury.judges import media_method
from ragjury.media import segment_index
from ragjury.media.segment_index import SpeechOptions
from ragjury.records import Index, Media, Progress, Source, Watcher
from ragjury.store import Database, Transaction, sources

# A file's number in the job, the file, and the way in which the caller would read it.
_File = tuple[int, Media, str]


class MediaProgress(Progress):
    """A step in reading a file of media, whose `done` and `total` count no claims."""


def speech_options(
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
        known = speech_options(transaction)
    _index(database, indexed.values(), chosen, watch)
    if chosen != known:
        with database.write() as transaction:
            transaction.set_setting("transcribe", "yes" if chosen.transcribe else "no")
            transaction.set_setting("whisper", chosen.whisper or "")


def outdated(transaction: Transaction) -> set[str]:
    """The keys of the files that `refresh` would read again, which puts their checks to the judge again."""
    files = [source.media for source in sources.indexed_in_use(transaction).values() if source.media]
    makers, chosen = sources.index_makers(transaction), speech_options(transaction)
    stale = [media for media in files if makers[media.key] != _maker(media, chosen)]
    # A file that is gone may be read from its captions or the cache, unless it was never read at all.
    return {media.key for media in stale if makers[media.key] or segment_index.at_hand(media)}


def prepare(database: Database, check_ids: Sequence[str], watch: Watcher) -> None:
    """Read the media that these checks have as evidence."""
    with database.read() as transaction:
        needed = sources.media_of(transaction, check_ids)
        chosen = speech_options(transaction)
    _index(database, needed.values(), chosen, watch)


def numbered(watch: Watcher, number: int, total: int) -> Watcher:
    """Mark each step of a file's progress as `MediaProgress`, and say how many files there are."""
    place = "" if total == 1 else f" ({number} of {total})"
    return lambda step: watch(MediaProgress(step.stage + place, step.done, step.total))


@dataclass(frozen=True)
class _Reader:
    options: SpeechOptions
    files: int
    watch: Watcher | None = None

    def __reduce__(self) -> tuple[type["_Reader"], tuple[SpeechOptions, int]]:
        """A Ray worker has nobody to show its progress to."""
        return _Reader, (self.options, self.files)


class MediaJob(jobs.Job[_Reader, _File, tuple[Media, Index]]):
    """Reads the files that have no index yet, or one that was made in another way."""

    stage = "Reading media"

    def __init__(
        self, database: Database, evidence: Iterable[Source], chosen: SpeechOptions, watch: Watcher
    ) -> None:
        files = {source.media.key: source.media for source in evidence if source.media}
        with database.read() as transaction:
            self._makers = sources.index_makers(transaction)
        self._todo = [media for key, media in files.items() if self._makers.get(key) != _maker(media, chosen)]
        self.model, self._watch = _Reader(chosen, len(self._todo), watch), watch

    def __len__(self) -> int:
        return len(self._todo)

    def pending(self) -> Iterator[Sequence[_File]]:
        for number, media in enumerate(self._todo, 1):
            yield [(number, media, segment_index.method(media, self.model.options))]

    @staticmethod
    def work(model: _Reader, batch: Sequence[_File]) -> list[tuple[Media, Index]]:
        ((number, media, _),) = batch
        watch = numbered(model.watch or (lambda _: None), number, model.files)
        return [(media, segment_index.index(media, model.options, watch))]

    @staticmethod
    def can_work_here(model: _Reader, batch: Sequence[_File]) -> bool:
        ((_, media, method),) = batch
        return segment_index.at_hand(media) and segment_index.method(media, model.options) == method

    def save(self, transaction: Transaction, outputs: Sequence[tuple[Media, Index]]) -> None:
        for media, index in outputs:
            # A file that is gone may come back: with no maker it is tried again, and an earlier index serves.
            gone = index.problem is not None and not segment_index.at_hand(media)
            if not (gone and self._makers.get(media.key)):
                maker = "" if gone else _maker(media, self.model.options)
                sources.save_index(transaction, media.key, maker, index)

    def announce(self, step: Progress) -> None:
        """Turn the runner's count of files into the name of the next one."""
        if step.done < step.total:
            name = Path(self._todo[step.done].file).name
            numbered(self._watch, step.done + 1, step.total)(Progress(f"Reading {name}", 0, 1))


def _index(database: Database, evidence: Collection[Source], chosen: SpeechOptions, watch: Watcher) -> None:
    if evidence:
        job = MediaJob(database, evidence, chosen, watch)
        jobs.run(job, database, job.announce)


def _maker(media: Media, chosen: SpeechOptions) -> str:
    """The way of judging media belongs here, since a change in it must not undo the verdicts on text."""
    return f"{segment_index.method(media, chosen)}+{media_method()}"
