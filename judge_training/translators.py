"""Translates English sentences by machine, and keeps each translation on disk."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from judge_training.files import CACHE, read_lines

T5, T5_REVISION = "google-t5/t5-small", "df1b051c49625cf57a3d0d8d3863ed4d13564fe4"

_T5_LANGUAGES = {"de": "German", "fr": "French"}
_SAVE_EVERY = 2048
_LONGEST_SENTENCE = 500
_LENGTH_RATIOS = (0.7, 1.8)
_SEPARATOR = re.compile(r"(?<=\d)[.,\s](?=\d)")


def languages() -> list[str]:
    """Return the languages that can be written here. Spanish needs Debian's apertium-eng-spa."""
    return [*_T5_LANGUAGES, *(["es"] if _has_apertium() else [])]


def translations(sentences: Iterable[str], language: str) -> dict[str, str]:
    """Return the translation of each sentence that has a sound one."""
    file = CACHE / "translations" / f"{language}.jsonl"
    file.parent.mkdir(parents=True, exist_ok=True)
    known = dict(read_lines(file)) if file.exists() else {}
    wanted = [sentence for sentence in dict.fromkeys(sentences) if len(sentence) <= _LONGEST_SENTENCE]
    new = [sentence for sentence in wanted if sentence not in known]
    for start in range(0, len(new), _SAVE_EVERY):
        batch = new[start : start + _SAVE_EVERY]
        lines = [" ".join(sentence.split()) for sentence in batch]
        pairs = list(zip(batch, _t5(lines, language) if language != "es" else _apertium(lines), strict=True))
        known.update(pairs)
        with file.open("a", encoding="utf-8") as out:
            out.write("".join(json.dumps(pair) + "\n" for pair in pairs))
    return {sentence: known[sentence] for sentence in wanted if is_sound(sentence, known[sentence])}


def is_sound(sentence: str, translation: str) -> bool:
    """Return whether the translation has the sentence's numbers and about its length."""
    shortest, longest = (ratio * len(sentence) for ratio in _LENGTH_RATIOS)
    is_whole = bool(translation) and shortest - 5 <= len(translation) <= longest + 10
    return is_whole and _numbers(sentence) == _numbers(translation)


def _numbers(text: str) -> set[str]:
    return set(re.findall(r"\d+", _SEPARATOR.sub("", text)))


def _t5(lines: Sequence[str], language: str) -> list[str]:
    tokenizer, translator = _load_t5()
    prompts = [f"translate English to {_T5_LANGUAGES[language]}: {line}" for line in lines]
    results = translator.translate_batch(
        [tokenizer.convert_ids_to_tokens(ids) for ids in tokenizer(prompts)["input_ids"]],
        beam_size=1,
        max_batch_size=32,
        max_decoding_length=200,
    )
    ids = [tokenizer.convert_tokens_to_ids(result.hypotheses[0]) for result in results]
    return [text.strip() for text in tokenizer.batch_decode(ids, skip_special_tokens=True)]


@cache
def _load_t5() -> tuple[Any, Any]:
    import ctranslate2
    from transformers import AutoTokenizer

    folder = CACHE / "translations" / "t5-small"
    if not (folder / "model.bin").exists():
        converter = ctranslate2.converters.TransformersConverter(T5, revision=T5_REVISION)
        converter.convert(str(folder), quantization="int8", force=True)
    tokenizer = AutoTokenizer.from_pretrained(T5, revision=T5_REVISION)
    cores = os.cpu_count() or 1
    return tokenizer, ctranslate2.Translator(
        str(folder), compute_type="int8", inter_threads=cores, intra_threads=1
    )


@cache
def _has_apertium() -> bool:
    return shutil.which("apertium") is not None and "eng-spa" in _run_apertium("-l").split()


def _apertium(lines: Sequence[str]) -> list[str]:
    """An empty line ends a sentence, so that no word moves into the next one."""
    written = _run_apertium("-u", "eng-spa", text="\n\n".join(lines))
    return [" ".join(line.split()) for line in written.split("\n\n")]


def _run_apertium(*arguments: str, text: str = "") -> str:
    command = ["apertium", *arguments]
    return subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=True).stdout
