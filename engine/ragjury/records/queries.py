"""What a query asks, however it was typed."""

import re
import unicodedata
from collections.abc import Iterable

RAISED = re.compile("[⁰¹²³⁴-⁹⁺⁻]+")
DASHES = re.compile("[‐-―−]")
APOSTROPHES = re.compile("[`´ʹʻʼʽ]")
# Punctuation that is part of what is asked. Symbols, such as + < and $, always are.
MEANINGFUL = re.compile(
    r"""
      [%‰&@*_\\]
    | (?<=\w)\#+ | !(?==)                     # C#, !=
    | (?<=\d)\W(?=\d) | (?<!\w)\.(?=\d)       # 3.5, 1 2, .5
    | (?<=\d)\ ?[-/]\ ?(?=[\d(])              # 7 - 2, 1 / 2
    | (?<![\w-])-+(?=\.?\w) | (?<=\b\w)-+(?![\w-])  # -5, -v, O-
    | (?<=[-+*/^])\ ?\( | \)\ ?(?=[-+*/^])    # (2 + 3) * 4
    """,
    re.VERBOSE,
)
PIECES = re.compile(rf"(?P<kept>{MEANINGFUL.pattern})|(?P<gap>(?<=\d)[\s,.;:]+(?=\d))|\W", re.VERBOSE)


def query_key(query: str, history: Iterable[tuple[str, str]] = ()) -> str:
    """A text that is equal for queries that ask the same after the same turns, and empty with no query.

    Case, spacing, Unicode form and punctuation make no difference, except where a mark changes the
    question: C++ is not C#, 3.5 is not 35, and -5 is not 5.
    """
    if not (asked := _plain(query)):
        return ""
    return "\n".join([*(_plain(text) for _, text in history), asked])


def _plain(text: str) -> str:
    if not text.isascii():
        # NFKC alone would make 10² into 102.
        text = unicodedata.normalize("NFKC", APOSTROPHES.sub("'", RAISED.sub(r"^\g<0>", text)))
        text = unicodedata.normalize("NFKC", DASHES.sub("-", text).casefold())
    text = " ".join(text.lower().replace("`", "'").split())
    return PIECES.sub(_piece, text) or text


def _piece(match: re.Match[str]) -> str:
    """What stays of a space or a mark. Accents and vowel signs (M) are parts of letters."""
    if match["kept"] or match["gap"]:
        return (match["kept"] or "").strip() or " "
    return match[0] if unicodedata.category(match[0])[0] in "SM" else ""
