"""How the bytes of a user's file become text. Every reader comes here, and chardet tells the encoding.

On short files, chardet is right more often than charset-normalizer, chardetng and cChardet. Mac Roman and ISO
8859-2 are never detected, since a short file cannot tell them from the Windows code pages.
"""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ragjury.records import InputError
from ragjury.records.remedies import Remedy

# By Python's name for each.
TITLES = {
    "cp1252": "Western (Windows-1252)",
    "mac-roman": "Western (Mac Roman)",
    "cp850": "Western (DOS 850)",
    "cp1250": "Central European (Windows-1250)",
    "iso8859-2": "Central European (ISO 8859-2)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1258": "Vietnamese (Windows-1258)",
    "cp1251": "Cyrillic (Windows-1251)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1253": "Greek (Windows-1253)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp874": "Thai (Windows-874)",
    "gb18030": "Simplified Chinese (GB18030)",
    "big5": "Traditional Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (Windows-949)",
    "utf-8": "UTF-8",
}
# As candidates, these would claim short files that are Windows-1252 or 1250.
_ONLY_IF_CHOSEN = ("mac-roman", "cp850", "iso8859-2", "cp1257", "cp1258", "cp874")
_CANDIDATES = (
    *(name for name in TITLES if name not in _ONLY_IF_CHOSEN),
    *("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
)
# Smaller blocks give one Western accent too little context. Larger ones drown a foreign row in English.
_BLOCK = 64
_BLOCKS_SEEN = 128
_STRIDE = 2**16
# Added to chardet's confidence. One accent in English text is a near tie, and Polish text leads by 0.03.
_PRIORS = {"cp1252": 0.003}
_EXCERPT = re.compile(r"[^\r\n]{0,30}[^\0-\x7f][^\r\n]{0,60}")

_chosen: ContextVar[str | None] = ContextVar("encoding", default=None)


@dataclass(frozen=True)
class Decoding:
    """An encoding by Python's name for it, and an `excerpt` of the text that shows whether it is right."""

    encoding: str
    excerpt: str = ""

    @property
    def title(self) -> str:
        return TITLES.get(self.encoding, self.encoding.removesuffix("-sig").upper())

    def notes(self, path: Path | str) -> list[str]:
        if not self.excerpt:
            return []
        advice = "" if _chosen.get() else f" If that looks wrong, {Remedy.NAME_ENCODING}."
        return [f'{Path(path).name} was read as {self.title}: "{self.excerpt}".{advice}']

    def refusal(self, path: Path | str, line: int) -> InputError:
        choice = f", or {Remedy.NAME_ENCODING}" if self.encoding in TITLES or _chosen.get() else ""
        return InputError(
            f"{path}, line {line}: this is not {self.title} text. Save the file as UTF-8{choice}."
        )


@contextmanager
def text_encoding(name: str | None) -> Iterator[None]:
    """Inside this block, files that are not UTF-8, UTF-16 or UTF-32 are read in the encoding `name`."""
    try:
        "".encode(name or "utf-8")
    except (LookupError, ValueError):
        raise InputError(f'"{name}" is not an encoding. Name one such as {", ".join(TITLES)}.') from None
    token = _chosen.set(codecs.lookup(name).name if name else _chosen.get())
    try:
        yield
    finally:
        _chosen.reset(token)


def is_ascii(data: bytes) -> bool:
    """Such bytes read alike in every encoding here, so they tell nothing of the bytes that follow."""
    return data.isascii() and b"\0" not in data


def detect(data: bytes) -> Decoding:
    """The encoding of a file, from all of it or from the part in which it stops being ASCII."""
    if is_ascii(data):
        return Decoding("utf-8")
    import chardet

    sample = b"".join(islice(_telling_blocks(data), _BLOCKS_SEEN))
    # Between spaces, Italian's "è" is the byte of Russian's commonest word, and would outweigh the rest.
    ranked = chardet.detect_all(
        sample.replace(b" ", b"_"), ignore_threshold=True, include_encodings=_CANDIDATES, compat_names=False
    )
    found = max(ranked, key=lambda one: one["confidence"] + _PRIORS.get(one["encoding"] or "", 0))
    encoding = codecs.lookup(found["encoding"] or "utf-8").name
    if not (found["encoding"] or "").startswith("utf"):
        encoding = _chosen.get() or ("utf-8" if _is_damaged_utf8(sample, encoding) else encoding)
    shown = None if encoding.startswith("utf") else _EXCERPT.search(sample.decode(encoding, "replace"))
    return Decoding(encoding, shown[0].strip() if shown else "")


def _is_damaged_utf8(sample: bytes, rival: str) -> bool:
    """Such a file is refused at its stray byte, since any code page would garble the rest.

    Chinese or Cyrillic bytes often form a character of UTF-8 by chance, but among bytes that do not.
    Western ones seldom form any.
    """
    runs = re.findall(r"[^\0-\x7f]+", sample.decode("utf-8", "replace"))
    stray = sum(run.count("\ufffd") for run in runs)
    sound = sum(len(run) for run in runs if len(run) > 5 * run.count("\ufffd"))
    return sound * (10 if rival == "cp1252" else 1) >= stray


def _telling_blocks(data: bytes) -> Iterator[bytes]:
    """chardet weighs only the start of what it is given, so it gets what is not ASCII, with its context."""

    def tells(start: int, size: int) -> bool:
        return not is_ascii(data[max(start - _BLOCK, 0) : start + size + _BLOCK])

    for first in range(0, len(data), _STRIDE):
        if tells(first, _STRIDE):
            starts = range(first, min(first + _STRIDE, len(data)), _BLOCK)
            yield from (data[start : start + _BLOCK] for start in starts if tells(start, _BLOCK))


def decode(data: bytes, path: Path | str, notes: list[str]) -> str:
    """The text of the file at `path`. Unless that is Unicode, a note names the encoding and quotes it."""
    decoding = detect(data)
    try:
        text = data.decode(decoding.encoding)
    except UnicodeDecodeError as error:
        raise decoding.refusal(path, data.count(b"\n", 0, error.start) + 1) from None
    notes += decoding.notes(path)
    return text
