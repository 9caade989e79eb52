"""Turns the sound of a recording into timed sentences."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from ragjury.media import cache
from ragjury.media.files import Unreadable, main_stream, open_recording, original
from ragjury.media.packet_clock import Timeline, clock
from ragjury.media.speech import audio_decoder, sentences, voice_activity
from ragjury.models.hub import Checkpoint
from ragjury.models.whisper import Whisper, WindowTranscript, Word
from ragjury.models.whisper_files import find_whisper
from ragjury.records import Index, Media, digest
from ragjury.records.hashing import digest_bytes
from ragjury.records.progress import Progress, Watcher

# Raise it with any change to decoding, detection, search or guards.
_VERSION = "speech-2"
_STAGE = "Transcribing speech"
# Less voice than this after Whisper's last word is a breath, or a word timed a little early.
_WORTH_HEARING_AGAIN = 1.0
_WORTH_A_NOTE = 3.0
# Whisper's search gains little from a second core, so a recording this long is heard two windows at a time.
_TWO_LANES_SECONDS = 45


def speech_method(model: str | None = None) -> str:
    """Name everything that decides a transcript. `model` is a size, a Hub name or a folder."""
    return f"{_VERSION} {find_whisper(model, cache.content_of)}"


def transcribe(media: Media, watch: Watcher, model: str | None = None) -> Index:
    """What is said in a recording. Whisper is loaded only if a voice is found."""
    if not media.timed:
        return Index()
    checkpoint = find_whisper(model, cache.content_of)
    name = f"{_VERSION}-{checkpoint.revision[:12]}"
    return cache.remember_index(media.content, name, lambda: _transcribe(media, watch, checkpoint, name))


def _transcribe(media: Media, watch: Watcher, checkpoint: Checkpoint, name: str) -> Index:
    lanes = 2 if (media.duration or 0) > _TWO_LANES_SECONDS else 1

    def hear(whisper: Whisper, window: voice_activity.SpeechWindow, language: str | None) -> WindowTranscript:
        samples = voice_activity.amplified(window.samples)
        # Each window is kept, so that an interrupted run resumes where it stopped.
        place = cache.place(media.content, f"{name}/{digest(digest_bytes(samples.tobytes()), language)}.json")
        kept = cache.remember(place, lambda: asdict(whisper.hear(samples, language)))
        return WindowTranscript(
            **kept | {"phrases": [[Word(*word) for word in words] for words in kept["phrases"]]}
        )

    with open_recording(original(media)) as container:
        stream = main_stream(container, "audio")
        if stream is None:
            return Index()
        if stream.codec_context is None:
            raise Unreadable("its sound is in a format that cannot be decoded")
        timeline, meter = Timeline(container), _Meter(watch, media.duration)
        stretches = voice_activity.find_voice(meter.counting(audio_decoder.blocks(timeline, stream)))
        heard = _Heard()
        if first := next(stretches, None):
            # Not in a lane, where Ctrl+C would have to wait for the model's download.
            whisper = Whisper(checkpoint, lanes)
            heard = _listen(chain([first], stretches), partial(hear, whisper), meter, ahead=lanes > 1)
        problem = timeline.problem()
        if problem and not meter.decoded:
            raise Unreadable(problem)
        meter.finish()
        notes = (*_track_notes(container, stream, timeline), *heard.notes())
        return Index(sentences.sentences(heard.words), heard.language, notes, problem)


@dataclass
class _Heard:
    """Words on the recording's clock, their number by language, and when a voice gave too few of them."""

    words: list[Word] = field(default_factory=list)
    languages: Counter[str] = field(default_factory=Counter)
    unclear: list[float] = field(default_factory=list)

    @property
    def language(self) -> str | None:
        return max(self.languages, key=self.languages.__getitem__, default=None)

    def add(self, hearing: WindowTranscript, window: voice_activity.SpeechWindow) -> None:
        believed = sentences.believable(hearing)
        for word in believed:
            start, end = window.place(word.start, word.end)
            start = max(start, self.words[-1].start) if self.words else start
            self.words.append(word._replace(start=start, end=max(start, end)))
            self.languages[hearing.language] += 1
        mostly_dropped = 2 * len(believed) <= sum(map(len, hearing.phrases))
        if mostly_dropped and voice_activity.voiced_seconds(window.stretches) > _WORTH_A_NOTE:
            self.unclear.append(window.stretches[0].onset / audio_decoder.RATE)

    def notes(self) -> Iterator[str]:
        if len(self.languages) > 1:
            codes = (code for code, _ in self.languages.most_common())
            yield f"several languages were heard: {', '.join(codes)}"
        if self.unclear:
            yield f"some speech was too unclear to transcribe, first after {clock(self.unclear[0])}"


def _listen(
    stretches: Iterator[voice_activity.Stretch],
    hear: Callable[[voice_activity.SpeechWindow, str | None], WindowTranscript],
    meter: "_Meter",
    ahead: bool,
) -> _Heard:
    """With `ahead`, the next window is begun early. That is used only where waiting would give the same."""
    heard = _Heard()
    waiting: list[voice_activity.Stretch] = []
    early = None
    with ThreadPoolExecutor(2, "whisper") as pool:
        while window := voice_activity.next_window(waiting, stretches):
            meter.report(window.stretches[0].start / audio_decoder.RATE)
            assumed, begun = early or (heard.language, pool.submit(hear, window, heard.language))
            following = voice_activity.peek_window(waiting, stretches) if ahead else None
            early = (heard.language, pool.submit(hear, following, heard.language)) if following else None
            hearing = begun.result()
            if assumed != heard.language and not hearing.sure_of_language:
                hearing = hear(window, heard.language)
            heard.add(hearing, window)
            # At least a second is used up, so that the work always ends.
            rest = window.after(max(hearing.until, 1.0))
            if voice_activity.voiced_seconds(rest) >= _WORTH_HEARING_AGAIN:
                waiting[:0], early = rest, None
    return heard


def _track_notes(container: Any, stream: Any, timeline: Timeline) -> Iterator[str]:
    tracks = [track.index for track in container.streams.audio]
    if len(tracks) > 1:
        yield f"only sound track {tracks.index(stream.index) + 1} of {len(tracks)} was transcribed"
    # Matroska and Ogg skip damage without a word, which cannot be told from a muted microphone.
    if timeline.first_gap is not None and not timeline.problem():
        yield f"its sound has a gap, first at {clock(timeline.first_gap)}"


class _Meter:
    """Reports progress in seconds of the recording."""

    def __init__(self, watch: Watcher, duration: float | None) -> None:
        self._watch = watch
        self._total = math.ceil(duration or 1)
        self._done = 0
        self.decoded = 0.0

    def counting(self, blocks: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
        """Keep reporting through long silences, so that those can be cancelled too."""
        for block in blocks:
            self.report(self.decoded - 2 * audio_decoder.BLOCK / audio_decoder.RATE)
            self.decoded += len(block) / audio_decoder.RATE
            yield block

    def report(self, seconds: float) -> None:
        self._done = max(self._done, int(seconds))
        self._total = max(self._total, self._done + 1)
        self._watch(Progress(_STAGE, self._done, self._total))

    def finish(self) -> None:
        self._watch(Progress(_STAGE, self._total, self._total))
