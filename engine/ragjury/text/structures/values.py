"""A value as a reader sees it, with the span in which it is written."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from ragjury.text.segments import size

# A value of this `size` is prose, and is read sentence by sentence.
LONG = 160
CURRENCY = "$€£¥₹₩₽₺₪฿"
STOP = re.compile(r"[.!?。！？؟।][\"'”’»)\]]*$")
YEAR = re.compile(r"(?:1[89]|2[01])\d\d")

_NUMBER = re.compile(
    rf"[-+−–(~<>≤≥\s{CURRENCY}]{{0,5}}\.?\d[\d.,'’٫٬\s]{{0,24}}[)%‰x×\s{CURRENCY}]{{0,4}}(?:[kKMB]|bn)?\*{{0,3}}"
)
_LINE = re.compile(r"[^\r\n]+")
_BLANK = " \t\r\n\f\v\xa0\ufeff\u200b\u3000"


@dataclass(frozen=True, slots=True)
class Value:
    """`places` has the span of each character, where the text is written with escapes or markup."""

    text: str
    start: int
    end: int
    places: tuple[tuple[int, int], ...] = ()

    def part(self, start: int, end: int) -> "Value":
        if self.places:
            own = self.places[start:end]
            return Value(self.text[start:end], own[0][0], own[-1][1], own)
        if self.end - self.start != len(self.text):
            return Value(self.text[start:end], self.start, self.end)
        return Value(self.text[start:end], self.start + start, self.start + end)


def written(text: str, start: int, end: int) -> Value:
    """Return the span without the whitespace around it."""
    piece = text[start:end].lstrip(_BLANK)
    start, piece = end - len(piece), piece.rstrip(_BLANK)
    return Value(piece, start, start + len(piece))


def decoded(
    text: str, start: int, end: int, escape: re.Pattern[str], meaning: Callable[[re.Match[str]], str]
) -> Value:
    """Return the span with each escape replaced by its meaning."""
    pieces, at = [], start
    places: list[tuple[int, int]] = []
    for found in escape.finditer(text, start, end):
        meant = meaning(found)
        pieces += [text[at : found.start()], meant]
        places += [*((i, i + 1) for i in range(at, found.start())), *[found.span()] * len(meant)]
        at = found.end()
    if not pieces:
        return written(text, start, end)
    places += [(i, i + 1) for i in range(at, end)]
    whole = "".join(pieces) + text[at:end]
    kept = written(whole, 0, len(whole))
    if not kept.text:
        return Value("", start, start)
    own = tuple(places[kept.start : kept.end])
    return Value(kept.text, own[0][0], own[-1][1], own)


def lines(text: str, start: int, end: int) -> Iterator[Value]:
    """Yield the lines that are not blank, with their indentation."""
    for found in _LINE.finditer(text, start, end):
        if line := found[0].rstrip(_BLANK):
            yield Value(line, found.start(), found.start() + len(line))


def breaks(text: str, start: int, end: int) -> int:
    """Count the line breaks in a span."""
    return text.count("\n", start, end) or text.count("\r", start, end)


def flat(text: str) -> str:
    return " ".join(text.split())


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def is_measure(text: str) -> bool:
    """Whether it is a number other than a year, which may as well name a row or a column."""
    return is_number(text) and not YEAR.fullmatch(text)


def is_label(text: str, longest: int = 80) -> bool:
    """Whether it is short and no sentence. A few words may end in an abbreviation."""
    return size(text) <= longest and not (STOP.search(text) and (size(text) > 24 or text[-1] in "。！？!"))


def share(flags: Iterable[object]) -> float:
    found = [bool(flag) for flag in flags]
    return sum(found) / len(found) if found else 0.0
