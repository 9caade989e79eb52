"""Decoding and voice detection are real throughout. Whisper is scripted, but in the tests marked `model`."""

import json
import threading
from pathlib import Path
from unittest.mock import MagicMock, Mock

import numpy as np
import pytest
import ragjury_demo

from ragjury.media.speech import audio_decoder, sentences, transcription, voice_activity
from ragjury.media.speech.audio_decoder import RATE
from ragjury.models import whisper
from ragjury.models.whisper import Whisper, WindowTranscript, Word
from ragjury.models.whisper_files import find_whisper, runnable_folder
from ragjury.records import Index, ModelError
from ragjury.records.progress import Cancelled
from tests.clips import write_clip
from tests.media.sounds import decode, record, tone, transcribe

# "The night train runs every Friday." from 0.1 s; "A cabin on the night train costs forty euros." from 3.3 s.
REPLY = Path(ragjury_demo.__file__).parent / "media" / "reply.m4a"


def spoken(text, start=0.0, pace=0.3, probability=0.9):
    return [
        Word(f" {w}", start + n * pace, start + (n + 1) * pace, probability)
        for n, w in enumerate(text.split())
    ]


@pytest.fixture(scope="module")
def reply():
    return decode(REPLY)[0]


@pytest.fixture
def scripted(monkeypatch):
    class Scripted:
        loads, windows = 0, []
        answer = staticmethod(
            lambda seconds: WindowTranscript([spoken("Hello there.")], seconds, "en", 0.99, 0.01)
        )

        def __init__(self, checkpoint, lanes):
            Scripted.loads += 1

        def hear(self, samples, language):
            self.windows.append(len(samples) / RATE)
            return self.answer(len(samples) / RATE)

    monkeypatch.setattr(transcription, "Whisper", Scripted)
    return Scripted


def test_whisper_is_not_loaded_without_a_voice(tmp_path, scripted):
    hiss = np.random.default_rng(0).normal(0, 0.01, 3 * RATE).astype(np.float32)
    noises = record(tmp_path / "a.wav", (0, np.concatenate([hiss, 0 * hiss, tone(3)])))
    assert transcribe(noises) == transcribe(write_clip(tmp_path / "mute.mp4", 1, audio=None)) == Index()
    assert scripted.loads == 0


@pytest.mark.parametrize("name", ["bottles.mp4", "asl_book.mkv", "tears_of_steel_battle.webm"])
def test_the_silent_clips_yield_no_speech(shared, scripted, name):
    assert (transcribe(shared(f"media/video/{name}")), scripted.loads) == (Index(), 0)


def test_a_voice_is_found_across_blocks_and_however_quiet(reply):
    samples = np.concatenate([np.zeros(57 * RATE, np.float32), reply / 100])
    stretches = list(
        voice_activity.find_voice([samples[: audio_decoder.BLOCK], samples[audio_decoder.BLOCK :]])
    )
    assert stretches[0].onset / RATE == pytest.approx(57.1, abs=0.3)
    assert 4.5 < voice_activity.voiced_seconds(stretches) < 7
    assert all(np.array_equal(s.samples, samples[s.start :][: len(s.samples)]) for s in stretches)


def test_an_interrupted_run_resumes_and_a_finished_one_decodes_nothing(
    tmp_path, reply, scripted, monkeypatch
):
    path = record(tmp_path / "a.mka", *((10 * n, reply) for n in range(10)))

    def stop(progress):
        if progress.done > 30:
            raise Cancelled

    with pytest.raises(Cancelled):
        transcribe(path, watch=stop)
    reports = []
    index = transcribe(path, watch=reports.append)
    assert len(scripted.windows) == len(index.segments) == 3
    assert max(scripted.windows) <= 30
    assert [round(segment.start) for segment in index.segments] == [0, 40, 80]
    assert [r.done for r in reports] == sorted(r.done for r in reports)
    assert reports[-1].done == reports[-1].total == 97
    monkeypatch.setattr(transcription, "open_recording", None)
    assert transcribe(path) == index


@pytest.mark.parametrize(("reach", "sure"), [(30, 0.99), (30, 0.7), (19, 0.99)])
def test_hearing_two_windows_at_once_changes_nothing(tmp_path, reply, scripted, monkeypatch, reach, sure):
    def hear(_, samples, usual):
        words = spoken(f"Heard {len(samples)} in {usual if sure < 0.8 else 'English'}.")
        return WindowTranscript([words], min(reach, len(samples) / RATE), "en", sure, 0)

    scripted.hear = hear
    path = record(tmp_path / "a.mka", *((10 * n, reply / (n + 1)) for n in range(10)))
    together = transcribe(path)
    monkeypatch.setenv("RAGJURY_CACHE", str(tmp_path / "another"))
    monkeypatch.setattr(transcription, "_TWO_LANES_SECONDS", 1000)
    assert transcribe(path) == together and len(together.segments) > 2 and scripted.loads == 2


def test_whisper_is_loaded_once_and_in_the_thread_that_ctrl_c_reaches(tmp_path, reply, monkeypatch):
    threads = []

    def load(checkpoint, lanes):
        threads.append(threading.current_thread())
        raise ModelError("The download failed.")

    monkeypatch.setattr(transcription, "Whisper", load)
    with pytest.raises(ModelError, match="download failed"):
        transcribe(record(tmp_path / "a.mka", *((10 * n, reply) for n in range(6))))
    assert threads == [threading.current_thread()]


def test_what_whisper_did_not_reach_is_heard_again(scripted):
    scripted.answer = staticmethod(
        lambda seconds: WindowTranscript([spoken("Hallo.", 0.3)], 3.2, "de", 0.9, 0)
    )
    index = transcribe(REPLY)
    assert ([round(segment.start, 1) for segment in index.segments], index.language) == ([0.3, 3.5], "de")


def test_a_voice_that_gives_only_guesses_is_noted(scripted):
    scripted.answer = staticmethod(
        lambda s: WindowTranscript([spoken("Um so", probability=0.1)], s, "cy", 0.3, 0.1)
    )
    assert transcribe(REPLY) == Index(notes=("some speech was too unclear to transcribe, first after 0:00",))


@pytest.mark.parametrize(
    ("heard", "kept"),
    [
        ("so " + "I am sorry. " * 9 + "I am", "so I am sorry."),
        ("the " * 20 + "end", "the end"),
        ("No, no, no! Call 555 0 0 0 0 0.", "No, no, no! Call 555 0 0 0 0 0."),
    ],
)
def test_loops_are_cut_but_not_repetition(heard, kept):
    assert "".join(word.text for word in sentences.without_loops(spoken(heard))).strip() == kept


@pytest.mark.parametrize(
    ("probability", "language", "no_speech", "believed"),
    [
        (0.9, 0.4, 0.8, False),
        (0.5, 0.9, 0.8, False),
        (0.25, 0.4, 0.4, False),
        (0.9, 0.9, 0.8, True),
        (0.3, 0.4, 0, True),
    ],
)
def test_words_are_doubted_as_far_as_the_speech_is(probability, language, no_speech, believed):
    hearing = WindowTranscript(
        [spoken("Thanks for watching", probability=probability)], 1, "en", language, no_speech
    )
    assert bool(sentences.believable(hearing)) == believed


def test_words_become_sentences_of_a_few_seconds():
    words = [
        *spoken("Dr. Lee paid $3.50 for it. Why?"),
        *spoken("When the tower opened in the spring of 1889, it was the tallest on all the earth.", 3, 0.5),
        *spoken("And then", 12),
        *spoken("it fell.", 20),
        *(Word(char, 30 + n / 8, 30 + n / 8, 0.9) for n, char in enumerate(["完", "工。", "通", "车。"])),
    ]
    assert [(round(s.start, 2), s.text) for s in sentences.sentences(words)] == [
        (0, "Dr. Lee paid $3.50 for it."),
        (1.8, "Why?"),
        (3, "When the tower opened in the spring of 1889,"),
        (7.5, "it was the tallest on all the earth."),
        (12, "And then"),
        (20, "it fell."),
        (30, "完工。"),
        (30.25, "通车。"),
    ]


def test_the_method_names_the_exact_model():
    assert (
        transcription.speech_method(None)
        == transcription.speech_method("Small")
        != transcription.speech_method("base")
    )
    assert "openai/whisper-small@973afd24965f" in transcription.speech_method(None)


def test_what_is_not_a_whisper_model_is_refused(tmp_path):
    with pytest.raises(ModelError, match=r"'smal' is not a Whisper model. Name a size \(tiny, base"):
        transcribe(REPLY, "smal")
    with pytest.raises(ModelError, match=r"it needs config\.json"):
        transcribe(REPLY, str(tmp_path))
    for name in ("config.json", "tokenizer.json", "model.bin"):
        (tmp_path / name).write_text(json.dumps({"model_type": "bert"}))
    with pytest.raises(ModelError, match="cannot transcribe speech"):
        transcribe(REPLY, str(tmp_path))
    (tmp_path / "config.json").write_text(json.dumps({"suppress_ids": []}))
    with pytest.raises(ModelError, match="Cannot load the model"):
        transcribe(REPLY, str(tmp_path))


@pytest.fixture(scope="module")
def tiny():
    return find_whisper("tiny", str)


@pytest.mark.model
def test_whisper_hears_the_words_at_their_moments(tmp_path, reply, tiny):
    path = record(tmp_path / "a.mka", (0, tone(4)), (58, reply[: 3 * RATE]), (200, reply[3 * RATE :]))
    index = transcribe(path, str(runnable_folder(tiny)))
    first, second = index.segments
    # In int8, the last mark differs from one processor to another.
    assert (first.text.rstrip(".,"), first.origin, index.language) == (
        "The night train runs every Friday",
        "recognised",
        "en",
    )
    assert "cabin on the night train" in second.text
    assert [first.start, first.end, second.start] == pytest.approx([58.1, 60.5, 200.3], abs=0.5)


@pytest.mark.model
def test_whisper_finds_the_language(shared):
    index = transcribe(shared("media/fleurs/fleurs-es-003.ogg"), "tiny")
    assert index.language == "es"
    assert index.segments


@pytest.mark.model
def test_noise_that_passes_the_detector_still_gives_no_words(tiny):
    hiss = np.random.default_rng(0).normal(0, 0.1, 2 * RATE).astype(np.float32)
    assert sentences.believable(Whisper(tiny).hear(hiss)) == []


@pytest.mark.model
def test_a_gpu_that_fails_is_left_unless_it_was_asked_for(tiny, monkeypatch, caplog):
    library = whisper.import_faster_whisper()
    real, devices = library.WhisperModel, []

    def load(folder, device, *arguments, **options):
        devices.append(device)
        if device == "cuda":
            raise RuntimeError("Library libcublas.so.12 is not found")
        return real(folder, device, *arguments, **options)

    monkeypatch.setattr(library, "WhisperModel", load)
    monkeypatch.setattr("ctranslate2.get_cuda_device_count", lambda: 1)
    monkeypatch.delenv("RAGJURY_DEVICE", raising=False)
    assert "libcublas" in Whisper(tiny).gpu_fault
    assert devices == ["cuda", "cpu"]
    assert "runs on the CPU" in caplog.text
    monkeypatch.setenv("RAGJURY_DEVICE", "cuda")
    with pytest.raises(ModelError, match=r"libcublas.*Set RAGJURY_DEVICE=cpu"):
        Whisper(tiny)


@pytest.mark.model
def test_a_loop_is_searched_again(tiny, reply, monkeypatch):
    judged = []
    monkeypatch.setattr(whisper, "_loops", lambda text: judged.append(text) or len(judged) == 1)
    hearing = Whisper(tiny).hear(reply[: 3 * RATE])
    _greedy, wider, chosen = judged
    assert "".join(word.text for word in hearing.phrases[0]).strip() == chosen.strip() == wider.strip()


@pytest.mark.parametrize(
    ("chances", "scores", "expected"),
    [
        ({"nl": 0.6, "en": 0.3}, {"nl": -0.8, "en": -0.2}, "en"),
        ({"nl": 0.6, "en": 0.3}, {"nl": -0.5, "en": -0.7}, "nl"),
        ({"nl": 0.9, "en": 0.1}, {"nl": -0.8}, "nl"),
    ],
)
def test_an_accent_is_not_taken_for_a_language(chances, scores, expected):
    whisper = Whisper.__new__(Whisper)
    whisper._model, whisper._library = MagicMock(), MagicMock()
    whisper._model.model.detect_language.return_value = [[(f"<|{c}|>", p) for c, p in chances.items()]]
    whisper._library.tokenizer.Tokenizer = lambda *given: Mock(code=given[-1], decode=str)
    whisper._search = lambda _, tokenizer, __: Mock(
        sequences_ids=[[]], scores=[scores[tokenizer.code]], no_speech_prob=0.0
    )
    assert whisper.hear(np.zeros(16_000, np.float32)).language == expected
