"""Measures transcripts: errors per language, words over clips with no speech, and speed beside transformers.

    python -m benchmarks.speech [errors] [silence] [speed] [--sizes tiny,base,small] [--data DIR]

Transcripts for `errors` and `silence` are cached as usual. `speed` starts from an empty cache.
"""

import argparse
import os
import tempfile
import time
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path
from unittest.mock import patch

import jiwer
import numpy as np
from scipy.io import wavfile

from judge_training.files import DATA
from ragjury.media import cache
from ragjury.media.files import main_stream, open_recording
from ragjury.media.packet_clock import Timeline
from ragjury.media.probe import probe
from ragjury.media.speech import audio_decoder
from ragjury.media.speech.transcription import transcribe
from ragjury.models.devices import import_torch
from ragjury.models.hub import quieten_libraries
from ragjury.models.whisper import import_faster_whisper
from ragjury.models.whisper_files import find_whisper, runnable_folder
from ragjury.records import Index

_SPOKEN = {code: f"fleurs/fleurs-{code}-*.ogg" for code in ("en", "de", "es")} | {
    code: f"audio/fleurs_{code}.wav" for code in ("ja", "zh")
}
_BY_CHARACTER = ("ja", "zh")
_SILENT = ("bottles.mp4", "asl_book.mkv", "tears_of_steel_battle.webm")
_JOINED = ("en", "de", "es")


def heard(file: Path, size: str) -> Index:
    return transcribe(probe(file), lambda _: None, size)


def said(index: Index) -> str:
    return " ".join(segment.text for segment in index.segments)


def tokens(text: str, language: str) -> list[str]:
    """Case and punctuation are ignored. A number in words where the reference has digits is an error."""
    folded = unicodedata.normalize("NFKC", text).casefold().replace("’", "").replace("'", "")
    words = "".join(char if char.isalnum() else " " for char in folded).split()
    return list("".join(words)) if language in _BY_CHARACTER else words


def errors(data: Path, sizes: Sequence[str]) -> None:
    print("size   language  clips  units  error rate  language found")
    for size in sizes:
        for language, pattern in _SPOKEN.items():
            files = sorted(data.glob(pattern))
            indexes = [heard(file, size) for file in files]
            truths = [tokens(file.with_suffix(".txt").read_text("utf-8"), language) for file in files]
            guesses = [tokens(said(index), language) for index in indexes]
            rate = jiwer.wer(list(map(" ".join, truths)), list(map(" ".join, guesses)))
            found = sum(index.language == language for index in indexes)
            print(f"{size:6} {language:9} {len(files):5} {sum(map(len, truths)):6} {rate:11.1%} {found:15}")


def silence(data: Path, sizes: Sequence[str]) -> None:
    for size in sizes:
        counts = (f"{name} {len(said(heard(data / 'video' / name, size)).split())}" for name in _SILENT)
        print(f"{size:6} words: {', '.join(counts)}")


def speed(data: Path, sizes: Sequence[str]) -> None:
    """Each language's clips are joined into one recording, which the two transcribe in turn."""
    import_faster_whisper()
    print("Only our time includes loading the model, decoding, finding the voices and timing each word.")
    for size in sizes:
        checkpoint = find_whisper(size, cache.content_of)
        runnable_folder(checkpoint)
        peer = _transformers(checkpoint.folder())
        seconds, truths, guesses, length = np.zeros(2), [], [], 0.0
        with tempfile.TemporaryDirectory() as empty, patch.dict(os.environ, {cache.CACHE_VARIABLE: empty}):
            for language in _JOINED:
                files = sorted(data.glob(_SPOKEN[language]))
                samples = np.concatenate([_samples(file) for file in files])
                wavfile.write(joined := Path(empty, f"{language}.wav"), audio_decoder.RATE, samples)
                start = time.perf_counter()
                ours = said(heard(joined, size))
                middle = time.perf_counter()
                theirs = peer(samples, language)
                seconds += middle - start, time.perf_counter() - middle
                length += len(samples) / audio_decoder.RATE
                truth = " ".join(file.with_suffix(".txt").read_text("utf-8") for file in files)
                truths.append(" ".join(tokens(truth, language)))
                guesses.append([" ".join(tokens(text, language)) for text in (ours, theirs)])
        own_rate, peer_rate = (jiwer.wer(truths, list(texts)) for texts in zip(*guesses, strict=True))
        print(
            f"{size:6} {length:.0f} s of sound: {seconds[0]:.1f} s with {own_rate:.1%} of words wrong; "
            f"transformers fp32 {seconds[1]:.1f} s with {peer_rate:.1%}: {seconds[1] / seconds[0]:.1f}x"
        )


def _samples(file: Path) -> np.ndarray:
    with open_recording(file) as container:
        return np.concatenate(
            list(audio_decoder.blocks(Timeline(container), main_stream(container, "audio")))
        )


def _transformers(folder: Path) -> Callable[[np.ndarray, str], str]:
    """Whisper's own way with long sound, searching greedily. It is told the language."""
    quieten_libraries()
    import_torch()
    from transformers import AutoTokenizer, WhisperFeatureExtractor, WhisperForConditionalGeneration, logging

    logging.disable_progress_bar()
    model = WhisperForConditionalGeneration.from_pretrained(folder, dtype="float32")
    extract, tokenizer = (
        WhisperFeatureExtractor(model.config.num_mel_bins),
        AutoTokenizer.from_pretrained(folder),
    )

    def transcribe(samples: np.ndarray, language: str) -> str:
        whole = {"truncation": False, "padding": "longest", "return_attention_mask": True}
        features = extract(samples, sampling_rate=audio_decoder.RATE, return_tensors="pt", **whole)
        ids = model.generate(**features, language=language, return_timestamps=True, num_beams=1)
        return str(tokenizer.batch_decode(ids, skip_special_tokens=True)[0])

    return transcribe


def main() -> None:
    parts = {"errors": errors, "silence": silence, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    parser.add_argument("--sizes", default="tiny,base,small")
    parser.add_argument("--data", type=Path, default=DATA, help="the folder that holds media/")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no part is called {min(unknown)}; choose from {', '.join(parts)}")
    for name in options.parts or parts:
        parts[name](options.data / "media", options.sizes.split(","))


if __name__ == "__main__":
    main()
