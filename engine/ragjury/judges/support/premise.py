"""Puts together what the model reads for one claim. Training and judging both go through here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ragjury.judges.numbers import Working, work_out
from ragjury.judges.support.chunk_search import SourceIndex, choose_chunks
from ragjury.judges.support.chunks import Chunk, chunks_of
from ragjury.judges.support.identifiers import unfound_identifiers
from ragjury.judges.user_turns import is_user_source, user_words
from ragjury.models import Embedder
from ragjury.models.batch_cache import BatchCache
from ragjury.models.support.support_model import Lines
from ragjury.records import Source
from ragjury.text.language import suits_english_model
from ragjury.text.statements import Statement, statements

_REMEMBERED_CHARACTERS = 10_000_000
# With more than this share of the chunks in other languages, the multilingual model reads them.
_FOREIGN_SHARE = 0.15
_USER_HEADING = "The user says:"


@dataclass(frozen=True)
class Premise:
    """The chunks of the evidence, and the arithmetic that the claim's numbers call for.

    `identifiers` are the claim's names in code and its addresses that no source has.
    """

    chunks: tuple[Chunk, ...]
    working: Working
    identifiers: tuple[str, ...]
    english: bool

    @property
    def passages(self) -> tuple[Lines, ...]:
        return (*(chunk.lines for chunk in self.chunks), *((step.text,) for step in self.working.steps))

    @property
    def grounds(self) -> list[tuple[Statement, ...]]:
        """For each line of the passages in turn, the statements that it stands for."""
        stated = [(s,) if s else () for chunk in self.chunks for s in chunk.statements]
        return stated + [step.statements for step in self.working.steps]


def _characters(source: Source) -> int:
    return len(source.text)


class Premises:
    """Remembers the sources that it has indexed lately."""

    def __init__(self, embedder: Embedder) -> None:
        self.embedder = embedder
        self._indexes: BatchCache[Source, SourceIndex] = BatchCache(_REMEMBERED_CHARACTERS, _characters)

    def build(self, questions: Sequence[tuple[str, Sequence[Source]]]) -> list[Premise]:
        """Return a premise for each claim and its sources. Those of one call are all kept at once."""
        sources = list(dict.fromkeys(s for _, own in questions for s in own if not is_user_source(s)))
        found = self._indexes.recall(sources, lambda new: [SourceIndex(s, self.embedder) for s in new])
        indexes = dict(zip(sources, found, strict=True))
        return [self._premise(claim, own, indexes) for claim, own in questions]

    def _premise(self, claim: str, sources: Sequence[Source], indexes: dict[Source, SourceIndex]) -> Premise:
        chunks = choose_chunks(claim, [indexes[s] for s in sources if s in indexes], self.embedder)
        users = [source for source in sources if source not in indexes]
        chunks += [chunk for source in users for chunk in chunks_of(_said(source))]
        read = [statement for chunk in chunks for statement in chunk.statements if statement]
        foreign = sum(c.foreign_size for c in chunks) > _FOREIGN_SHARE * sum(c.size for c in chunks)
        return Premise(
            tuple(chunks),
            work_out(claim, read, " ".join(map(user_words, users))),
            tuple(unfound_identifiers(claim, [source.text for source in sources])),
            english=not foreign and suits_english_model(claim),
        )


def _said(source: Source) -> list[Statement]:
    """The user's own words, without the label that tells people how to read them."""
    start = len(source.text) - len(user_words(source))
    return [
        replace(statement, heading=_USER_HEADING)
        for statement in statements(source)
        if statement.segment.start >= start
    ]
