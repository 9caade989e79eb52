"""A dropped file that is not Unicode is read from a copy in UTF-8, so each file can have its own encoding."""

import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ragjury import InputError, text_encoding
from ragjury.charsets import TITLES
from ragjury.formats.files import read_text
from ragjury.formats.streams import decoding_of


@dataclass(frozen=True)
class Encoding:
    """What the page shows: the encoding's `name`, text that it gave, and the `choices` with their titles."""

    name: str
    excerpt: str
    choices: tuple[tuple[str, str], ...] = tuple(item for item in TITLES.items() if item[0] != "utf-8")


def is_legacy(path: Path) -> bool:
    with suppress(InputError):
        return bool(decoding_of(path).excerpt)
    return False


def recode(original: Path, copy: Path, chosen: str | None) -> tuple[Encoding, str]:
    """Write the copy. Also return why the text cannot be read in this encoding, if it cannot."""
    with text_encoding(chosen):
        decoding = decoding_of(original)
        shown = Encoding(decoding.encoding, decoding.excerpt)
        try:
            shutil.copyfile(original, copy)  # If it cannot be decoded, no earlier reading of it stays.
            copy.write_bytes(read_text(original, []).encode())
        except InputError as error:
            return shown, str(error).replace(str(original), str(copy))
        except OSError as error:
            return shown, f"{copy} could not be received: {error.strerror}."
    return shown, ""
