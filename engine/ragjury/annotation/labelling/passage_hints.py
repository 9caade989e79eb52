"""Chooses the likely passage of a check, in a way that does not give the judge's verdict away."""

import math
import re
import sys
from dataclasses import replace

from ragjury.annotation.display.player_data import index_of
from ragjury.annotation.display.source_tables import layout_of, page_rows
from ragjury.judges.media.transcripts import is_row
from ragjury.judges.word_overlap import terms
from ragjury.models.batch_cache import BatchCache
from ragjury.records import Check, Index, Segment, Source, Verdict
from ragjury.text.statements import Statement, statements
from ragjury.text.structures.values import is_number

_REMEMBERED_CHARACTERS = 3_000_000
_Lines = list[tuple[Segment, frozenset[str]]]
_LINES: BatchCache[tuple[Source, Index], _Lines] = BatchCache(
    _REMEMBERED_CHARACTERS, lambda key: len(key[0].text) + sum(len(s.text) for s in key[1].segments)
)


def likely(check: Check, verdict: Verdict | None) -> Segment | None:
    """Always one segment: how many the judge cited could tell what it decided."""
    if any(source.media or layout_of(source.text) for source in check.evidence):
        return _by_words_alone(check)
    # For other kinds a judge points at the source that let the check down, and an LLM may point at nothing.
    if verdict and not (check.kind == "support" and verdict.segments):
        return _by_words_alone(check)
    words = set(re.findall(r"\w+", check.claim.casefold()))
    return max(
        verdict.segments if verdict else (),
        key=lambda segment: len(words.intersection(re.findall(r"\w+", segment.text.casefold()))),
        default=None,
    )


def _by_words_alone(check: Check) -> Segment | None:
    """In media and tables the judge is not asked, since even its choice of modality or cell can tell."""
    sources = _LINES.recall([(source, index_of(source)) for source in check.evidence], _lines_of)
    lines = [line for own in sources for line in own]
    wanted = terms(check.claim)
    shared = [math.fsum(wanted[term] for term in present.intersection(wanted)) for _, present in lines]
    return lines[shared.index(max(shared))][0] if any(shared) else None


def _lines_of(sources: list[tuple[Source, Index]]) -> list[_Lines]:
    return [
        [(segment, frozenset(map(sys.intern, terms(text)))) for segment, text in _worded(source, index)]
        for source, index in sources
    ]


def _worded(source: Source, index: Index) -> list[tuple[Segment, str]]:
    if not source.media:
        return [(statement.segment, _words(statement)) for statement in statements(source)]
    lines = [(s, s.text) for s in index.segments if s.modality != "frame" and not is_row(s.text)]
    return lines + [
        (replace(statement.segment, page=page), _words(statement))
        for page, rows in page_rows(index.segments)
        for statement in statements(Source("", source.digest, rows))
    ]


def _words(statement: Statement) -> str:
    """A figure's cell is found by its row and column, so that a wrong figure leads to the right cell."""
    cell = statement.cell
    return f"{cell.row} {cell.column}" if cell and is_number(cell.value) else statement.text
