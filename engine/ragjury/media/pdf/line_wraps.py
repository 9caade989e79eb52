"""Undoes what printing did to text: hard wraps, and hyphens at the ends of lines."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from ragjury.media.ocr.reading_order import CELL_BREAK, Block, OcrLine
from ragjury.records import Segment
from ragjury.text.segments import LONGEST_SEGMENT, size, windows
from ragjury.text.sentences import sentence_spans

_BULLET = re.compile(r"[•◦▪‣●■·・]|[-*–] |\d{1,2}[.)] ")
_STOP = re.compile(r"[.!?。！？][\"'”’)]*$")
_BROKEN_WORD = re.compile(r"(\S*[^\W_])-$")
_UNSPACED = re.compile(r"[\u2e80-\u9fff\uff00-\uffef]")


def paragraphs(found: Sequence[Block]) -> list[str]:
    """The text of some blocks. Headings and list items without a stop stay with what follows them."""
    printed = " ".join(line.text for block in found for line in block).casefold()
    return [paragraph for block in found for paragraph in _unwrapped(block, printed)]


def passages(found: Sequence[Block]) -> list[str]:
    """Paragraphs that say something, with long ones cut between sentences."""
    pieces = (piece for paragraph in paragraphs(found) for piece in _shortened(paragraph))
    return [piece for piece in pieces if sum(size(c) for c in piece if c.isalnum()) >= 2]


def _unwrapped(block: Block, printed: str) -> Iterator[str]:
    left, right = min(line.left for line in block), max(line.right for line in block)
    text = block[0].text
    spacing = median([b.middle - a.middle for a, b in pairwise(block) if b.middle > a.middle] or [0])
    listed = _is_list(block, left, right)
    for line, following in pairwise(block):
        set_apart = following.middle - line.middle > 1.3 * spacing and _STOP.search(text)
        if not (listed or set_apart or _ended_on_purpose(line, following, left, right)):
            text = _joined(text, following.text, printed)
        elif _STOP.search(text):
            yield text
            text = following.text
        else:
            text += "\n" + following.text
    yield text


def _is_list(block: Block, left: float, right: float) -> bool:
    """Short, flush lines that each start with a capital, as those of prose seldom do."""
    return len(block) > 2 and all(
        line.text[0].isupper()
        and not line.text.isupper()
        and line.left - left < line.height / 2
        and right - left < 20 * line.height
        for line in block
    )


def _ended_on_purpose(line: OcrLine, following: OcrLine, left: float, right: float) -> bool:
    if _BULLET.match(following.text) or CELL_BREAK in line.text or CELL_BREAK in following.text:
        return True
    room = right - line.right
    centred = abs(line.left + line.right - following.left - following.right) < line.height
    if centred or (following.text[0].islower() and room < (right - left) / 2):
        return False
    word = 1 if _UNSPACED.match(following.text) else len(following.text.split()[0])
    would_fit = room > (word + 4) * following.width / len(following.text)
    indented = following.left - line.left > line.height / 2 and bool(_STOP.search(line.text))
    return would_fit or (indented and not _BULLET.match(line.text))


def _joined(text: str, following: str, printed: str) -> str:
    if broken := _BROKEN_WORD.search(text[-80:]):
        head, tail = broken[1], re.split(r"[^\w-]", following)[0]
        if tail in ("and", "or", "und", "oder"):
            return f"{text} {following}"
        compound = "-" in head + tail or f"{head}-{tail}".casefold() in printed
        one_word = head[-1].isalpha() and tail[:1].isalpha() and (tail[0].islower() or head.isupper())
        return (text[:-1] if one_word and not compound else text) + following
    unspaced = _UNSPACED.match(text[-1]) and _UNSPACED.match(following)
    unspaced = unspaced or re.search(r"\w—$", text[-2:])
    return text + ("" if unspaced else " ") + following


def _shortened(paragraph: str) -> Iterator[str]:
    spans: list[tuple[int, int]] = []
    for start, end in sentence_spans(paragraph):
        if spans and size(paragraph[spans[-1][0] : end]) <= LONGEST_SEGMENT:
            start = spans.pop()[0]
        spans.append((start, end))
    for start, end in spans:
        yield from (w.text for w in windows(Segment("", paragraph[start:end], start, end), LONGEST_SEGMENT))
