"""Finds the way back from spans of a script to the file's own segments, with the moment first."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ragjury.judges.media.transcripts import Piece, Script
from ragjury.judges.word_overlap import coverage, terms
from ragjury.records import Segment

_WORD = re.compile(r"[\u2e80-\u9fff]{1,4}|[^\s\u2e80-\u9fff]+")
# A word counts as the claim's if this much of it is there, so that inflection does not matter.
_SAME_WORD = 0.5
# Reaching a word's worth of the claim justifies starting this many characters earlier: over a second.
_REACH = 20
_RIVAL = 0.75
# Words this far into a cue get a time of their own, which is estimated from their place in it.
_LATE, _LEAD_IN = 2.0, 0.5


def locate(claim: str, spans: Sequence[Segment], scripts: Mapping[str, Script]) -> tuple[Segment, ...]:
    """Return the segments under the spans. The first is where the words that bear on the claim start."""
    wanted = terms(claim)
    by_source: dict[str, list[Segment]] = {}
    for span in spans:
        by_source.setdefault(span.source, []).append(span)
    groups = sorted(
        by_source.values(), key=lambda g: -coverage(wanted, terms(" ".join(s.text for s in g)).keys())
    )
    found: list[Segment] = []
    for group in groups:
        script = scripts.get(group[0].source)
        found += _in_script(claim, group, script) if script and script.pieces else group
    return tuple(dict.fromkeys(found))


def _in_script(claim: str, spans: Sequence[Segment], script: Script) -> list[Segment]:
    opening = _opening(claim, spans, script.source.text)
    first: list[Segment] = []
    others: list[Segment] = []
    for piece in script.pieces:
        inside = [s for s in spans if s.start < piece.until and s.end > piece.at]
        if inside and not first and piece.until > opening:
            holding = [s for s in inside if s.end > opening][:1] or inside[:1]
            first = [_from_word(piece, opening) if _is_timed(piece.segment) else _cut(piece, holding[0])]
            inside = [] if _is_timed(piece.segment) else [s for s in inside if s not in holding]
        others += [piece.segment if _is_timed(piece.segment) else _cut(piece, span) for span in inside]
    return first + others


def _opening(claim: str, spans: Sequence[Segment], text: str) -> int:
    """The offset of the stretch that holds the most of the claim in the fewest characters."""
    wanted = terms(claim)
    shares = [coverage(wanted, terms(span.text).keys()) for span in spans]
    # A stray word in another sentence is a tight stretch too.
    spans = [span for span, share in zip(spans, shares, strict=True) if share >= _RIVAL * max(shares)]
    matches = {
        word.start(): own.keys() & wanted.keys()
        for span in spans
        for word in _WORD.finditer(text, int(span.start), int(span.end))
        if coverage(own := terms(word[0]), wanted.keys()) >= _SAME_WORD
    }
    places = sorted(matches)
    best, opening, found = 0.0, int(spans[0].start), set[str]()
    for number, start in enumerate(places):
        held: set[str] = set()
        for end in places[number:]:
            held |= matches[end]
            merit = sum(wanted[term] for term in sorted(held)) - (end - start) / _REACH
            if merit > best + 1e-9:
                best, opening, found = merit, start, set(held)
    # What the claim says in other words before its first shared word is likely to come before it here too.
    lead = next((w.start() for w in _WORD.finditer(claim) if not found.isdisjoint(terms(w[0]))), 0)
    span = next(span for span in spans if span.start <= opening < span.end or not found)
    earlier = [
        w.start() for w in _WORD.finditer(text, int(span.start), opening) if w.start() >= opening - lead
    ]
    return earlier[0] if earlier else opening


def _is_timed(segment: Segment) -> bool:
    return segment.modality == "speech"


def _from_word(piece: Piece, offset: int) -> Segment:
    segment, skipped = piece.segment, max(0, offset - piece.at)
    delay = (segment.end - segment.start) * skipped / len(segment.text)
    if delay < _LATE or segment.origin == "transcript":
        return segment
    return replace(segment, text=segment.text[skipped:], start=round(segment.start + delay - _LEAD_IN, 2))


def _cut(piece: Piece, span: Segment) -> Segment:
    """Narrow written words to a span. On a page their place narrows too; on screen their time does not."""
    segment = piece.segment
    start, end = max(0, int(span.start) - piece.at), min(len(segment.text), int(span.end) - piece.at)
    if segment.page is None or segment.end - segment.start != len(segment.text):
        return replace(segment, text=segment.text[start:end])
    return replace(
        segment, text=segment.text[start:end], start=segment.start + start, end=segment.start + end
    )
