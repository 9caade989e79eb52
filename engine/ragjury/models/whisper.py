"""Runs Whisper on up to 30 seconds of sound, in int8 on CTranslate2."""

import logging
import os
import zlib
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ragjury.models.devices import DEVICE_VARIABLE, choose_device
from ragjury.models.hub import Checkpoint, quieten_libraries
from ragjury.models.whisper_files import runnable_folder
from ragjury.records import ModelError

logger = logging.getLogger(__name__)

_RATE, _FRAMES, _TICK = 16_000, 3000, 0.02
# Whisper's authors take text that compresses better than this for a loop.
_LOOPING = 2.4
_DOUBTFUL = -1.0
# Greedy search first. Sampling, the usual second try, would make two runs differ.
_SEARCHES: tuple[dict[str, Any], ...] = ({"beam_size": 1}, {"beam_size": 4, "repetition_penalty": 1.2})
# Unless Whisper is this sure of the language, the likely ones are tried in turn.
_SURE_OF_LANGUAGE = 0.8
# A mean log-probability that Whisper does not reach when it puts speech into the wrong language.
_FLUENT = -0.4


class Word(NamedTuple):
    """`text` starts with a space where the language has one."""

    text: str
    start: float
    end: float
    probability: float


@dataclass(frozen=True, slots=True)
class WindowTranscript:
    """The words in a window, by phrase. Whisper may stop early: it listened `until` this second."""

    phrases: list[list[Word]]
    until: float
    language: str
    language_probability: float
    no_speech: float

    @property
    def sure_of_language(self) -> bool:
        """If so, the recording's usual language had no say in it."""
        return self.language_probability >= _SURE_OF_LANGUAGE


def import_faster_whisper() -> Any:
    quieten_libraries()
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    import faster_whisper

    return faster_whisper


class Whisper:
    """The cores are split between `lanes` threads that call `hear` at once.

    `gpu_fault` says why it runs on the CPU though there is a GPU.
    """

    def __init__(self, checkpoint: Checkpoint, lanes: int = 1) -> None:
        self._name = checkpoint.name
        self.gpu_fault: str | None = None
        self._library = import_faster_whisper()
        self._model = self._load(runnable_folder(checkpoint), lanes)

    def hear(self, samples: np.ndarray, usual_language: str | None = None) -> WindowTranscript:
        """Transcribe 16 kHz mono sound."""
        try:
            return self._hear(samples, usual_language)
        except RuntimeError as error:
            raise ModelError(f"The model {self._name} failed while transcribing: {error}") from error

    def _hear(self, samples: np.ndarray, usual_language: str | None) -> WindowTranscript:
        model = self._model
        # Whisper was trained on sound padded with silence, which is not a spectrogram padded with zeros.
        padded = np.pad(samples, (0, 30 * _RATE - len(samples)))
        encoded = model.encode(model.feature_extractor(padded)[:, :_FRAMES])
        seconds = len(samples) / _RATE
        tries = []
        for language, certainty in self._languages(encoded, usual_language).items():
            tokenizer = self._library.tokenizer.Tokenizer(
                model.hf_tokenizer, model.model.is_multilingual, "transcribe", language
            )
            result = self._search(encoded, tokenizer, seconds)
            looped = _loops(tokenizer.decode(result.sequences_ids[0]))
            tries.append(((not looped, result.scores[0]), result, tokenizer, language, certainty))
            if not looped and (result.scores[0] > _FLUENT or result.no_speech_prob > 0.6):
                break
        _, result, tokenizer, language, certainty = max(tries, key=lambda attempt: attempt[0])
        phrases, until = _phrases(result.sequences_ids[0], tokenizer.timestamp_begin, seconds)
        words = self._timed(phrases, encoded, tokenizer, min(seconds, until + 1))
        return WindowTranscript(words, until, language, certainty, result.no_speech_prob)

    def _languages(self, encoded: Any, usual: str | None) -> dict[str, float]:
        """The languages to try. Whisper can take an accent for a language, and would then translate."""
        if not self._model.model.is_multilingual:
            return {"en": 1.0}
        chances = {token[2:-2]: chance for token, chance in self._model.model.detect_language(encoded)[0]}
        ranked = sorted(chances, key=chances.__getitem__, reverse=True)
        likely = ranked[:1] if chances[ranked[0]] >= _SURE_OF_LANGUAGE else [usual or ranked[0], *ranked[:2]]
        return {language: chances[language] for language in likely}

    def _search(self, encoded: Any, tokenizer: Any, seconds: float) -> Any:
        tries = []
        for search in _SEARCHES:
            (result,) = self._model.model.generate(
                encoded,
                [tokenizer.sot_sequence],
                # Half of this is generated at most. No script needs 30 tokens a second, but a loop would.
                max_length=min(448, 2 * int(16 + 30 * seconds)),
                return_scores=True,
                return_no_speech_prob=True,
                suppress_tokens=[-1, *tokenizer.non_speech_tokens],
                **search,
            )
            text = tokenizer.decode(result.sequences_ids[0])
            sound = not _loops(text)
            tries.append((sound, result.scores[0], result))
            if sound and (result.scores[0] > _DOUBTFUL or result.no_speech_prob > 0.6):
                break
        return max(tries, key=lambda attempt: attempt[:2])[2]

    def _timed(self, phrases: list[Any], encoded: Any, tokenizer: Any, seconds: float) -> list[list[Word]]:
        if not phrases:
            return []
        marks = ("\"'“¿¡([{-", "\"'.。,，!！?？:：”)]}、")
        self._model.add_word_timestamps([phrases], tokenizer, encoded, max(int(100 * seconds), 20), *marks, 0)
        return [
            [Word(w["word"], float(w["start"]), float(w["end"]), float(w["probability"])) for w in p["words"]]
            for p in phrases
            if p["words"]
        ]

    def _load(self, folder: Path, lanes: int) -> Any:
        import ctranslate2

        wanted = os.environ.get(DEVICE_VARIABLE, "").strip().lower()
        kind, _, number = wanted.partition(":")
        if kind not in ("", "cpu", "cuda"):
            choose_device()
        if kind == "cuda" or (not kind and ctranslate2.get_cuda_device_count()):
            try:
                model = self._library.WhisperModel(str(folder), "cuda", int(number or 0), "int8")
                # CUDA's libraries are looked for only when they are first needed.
                model.encode(np.zeros((model.model.n_mels, _FRAMES), np.float32))
                return model
            except (RuntimeError, ValueError) as error:
                if kind:
                    raise ModelError(
                        f"Cannot put {self._name} on {wanted} ({error}). "
                        f"Set {DEVICE_VARIABLE}=cpu to do without it."
                    ) from error
                self.gpu_fault = str(error)
                logger.warning("Whisper cannot use the GPU (%s), so it runs on the CPU.", error)
        lanes = min(lanes, _threads())
        try:
            return self._library.WhisperModel(
                str(folder), "cpu", compute_type="int8", cpu_threads=_threads() // lanes, num_workers=lanes
            )
        except Exception as error:
            raise ModelError(
                f"Cannot load the model {self._name} ({error}). Delete or replace the folder {folder}."
            ) from error


def _threads() -> int:
    """CTranslate2's own default is 4, whatever the machine."""
    if (chosen := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
        return max(1, int(chosen))
    return min(8, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


def _loops(text: str) -> bool:
    # By characters where they take several bytes: ordinary Hindi or Thai compresses well as UTF-8.
    return len(text) > _LOOPING * len(zlib.compress(text.encode()))


def _phrases(tokens: list[int], first_time: int, seconds: float) -> tuple[list[dict[str, Any]], float]:
    """Split tokens at their times, in the shape that faster-whisper aligns. Also tell how far they reach."""
    phrases: list[dict[str, Any]] = []
    now, closed = 0.0, True
    for is_time, group in groupby(tokens, lambda token: token >= first_time):
        run = list(group)
        if is_time:
            if not closed:
                phrases[-1]["end"] = min((run[0] - first_time) * _TICK, seconds)
            now = min((run[-1] - first_time) * _TICK, seconds)
        else:
            phrases.append({"seek": 0, "start": now, "end": seconds, "tokens": run})
        closed = is_time
    if not closed and len(phrases) > 1:
        # The tokens ran out in mid-phrase; it is heard again with the next window.
        phrases.pop()
    return phrases, phrases[-1]["end"] if phrases else seconds
