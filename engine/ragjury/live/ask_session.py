"""Putting a typed or a spoken question to two live systems at once."""

import threading
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from ragjury.formats.tables.size_limits import plain
from ragjury.judges import Judge, load_chat, load_judge
from ragjury.judges.llm.endpoint_consent import Destination
from ragjury.live.saved_systems import SavedSystems
from ragjury.live.side_by_side import Duel
from ragjury.live.systems.connect import ConnectedSystem
from ragjury.media import segment_index
from ragjury.media.files import Unreadable
from ragjury.media.probe import probe
from ragjury.media.segment_index import SpeechOptions
from ragjury.records import InputError
from ragjury.scoring.project_folder import ProjectFolder

_LONGEST_QUESTION = 10_000


class AskSession:
    """Keeps the models of the last two systems, and the judge's, from one question to the next."""

    def __init__(self, folder: ProjectFolder, judge: Judge | None) -> None:
        self.duel: Duel | None = None
        self._systems, self._folder, self._given = SavedSystems(folder), folder, judge
        self._contenders: list[ConnectedSystem] = []
        self._chats: Callable = lru_cache(maxsize=2)(load_chat)
        self._judges: Callable[[str], Judge] = lru_cache(maxsize=1)(load_judge)
        self._judging = threading.Lock()

    def ask(self, question: str, one: str, other: str) -> Duel:
        """Any earlier question is stopped."""
        if not 0 < len(question.strip()) <= _LONGEST_QUESTION:
            raise InputError(f"Type a question of at most {_LONGEST_QUESTION:,} characters.")
        if one == other:
            raise InputError("Choose two different systems.")
        hearing, contenders = self._folder.speech_options(), []
        for name in (one, other):
            definition = self._systems.definition(name)
            kept = (old for old in self._contenders if (old.name, old.definition) == (name, definition))
            contenders.append(
                next(kept, None) or ConnectedSystem.open(name, definition, hearing, self._chats)
            )
        self.close()
        self._contenders, text = contenders, plain(question.strip())
        self.duel = Duel(self._folder.database, text, contenders, hearing, self._judge, self._judging)
        return self.duel

    def close(self) -> None:
        if self.duel:
            self.duel.cancel()

    def _judge(self) -> Judge:
        spec = self._folder.overview().judge
        judge = load_judge(self._given) if self._given else self._judges(spec)
        if endpoint := Destination.of(judge):
            endpoint.require_named("judge", spec)
        return judge


def spoken_question(sound: bytes, options: SpeechOptions) -> str:
    with TemporaryDirectory() as folder:
        (file := Path(folder, "question.wav")).write_bytes(sound)
        try:
            index = segment_index.words(probe(file), options, lambda _: None)
        except Unreadable as cause:
            raise InputError(f"The recording cannot be used: {cause}.") from None
    if not index.segments:
        raise InputError("No words were heard. Check the microphone, and speak again.")
    return " ".join(segment.text for segment in index.segments)
