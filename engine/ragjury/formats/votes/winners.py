"""How the tools spell who won. Any other spelling is an error."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from ragjury.formats.files import FileEntry


class VoteOutcome(NamedTuple):
    """`share` is the first system's part of the win, and None for a judgment that failed."""

    share: float | None
    both_bad: bool = False


FIRST, SECOND, TIE, FAILED = VoteOutcome(1.0), VoteOutcome(0.0), VoteOutcome(0.5), VoteOutcome(None)
_SPELLINGS = {
    **dict.fromkeys(("modela", "model1", "a", "left", "leftvote", "first"), FIRST),
    **dict.fromkeys(("modelb", "model2", "b", "right", "rightvote", "second"), SECOND),
    **dict.fromkeys(("tie", "tievote", "tieinconsistent", "draw"), TIE),
    **dict.fromkeys(("tiebothbad", "bothbad", "bothbadvote"), VoteOutcome(0.5, both_bad=True)),
    **dict.fromkeys(("", "error", "failed", "unparsed", "none", "null", "nan"), FAILED),
}
_FILLER = re.compile(r"[\s_\-()\[\]\u200b\ufeff]")
_KNOWN = "model_a, model_b, left, right, A, B, tie, tie (bothbad), both_bad, error, or the winner's name"


def outcome(
    entry: FileEntry, column: str, cell: object, systems: tuple[str, str], tie: str = "tie"
) -> VoteOutcome:
    """`tie` is one more spelling of a tie, which only some layouts have."""
    text = "" if cell is None else str(cell).strip()
    word = spelling(text)
    spelled = TIE if word == tie else _SPELLINGS.get(word)
    if text not in systems:
        if spelled is None or (text and not word):
            raise entry.error(f'"{text[:80]}" in the column "{column}" is no known vote. Write {_KNOWN}.')
        return spelled
    named = FIRST if text == systems[0] else SECOND
    if spelled not in (None, named) and systems[0] != systems[1]:
        raise entry.error(
            f'"{text}" in the column "{column}" is both a system\'s name and another vote. '
            "Write left, right or tie."
        )
    return named


@lru_cache(maxsize=1024)
def spelling(text: str) -> str:
    return _FILLER.sub("", unicodedata.normalize("NFKC", text).casefold())
