"""An answer taken apart as the features need it: its Reason, its Answer and its citations."""

from dataclasses import dataclass
from functools import cached_property

from ragjury.claims.citation_markers import MarkerReader
from ragjury.judges.battles.battle_text import shown_text
from ragjury.metrics.case import unmarked
from ragjury.records import Answer, Source, digest
from ragjury.text.mirage_replies import Parts, parts


@dataclass(frozen=True)
class ParsedAnswer:
    """`language` is the query's, and empty if that is not known."""

    answer: Answer
    language: str

    @cached_property
    def fingerprint(self) -> str:
        """Stands for the reply, and for the ids that tell its markers from other brackets."""
        return digest(self.answer.text, self._ids)

    @cached_property
    def written(self) -> str:
        """The reply without its thinking."""
        return shown_text(self.answer)

    @cached_property
    def said(self) -> str:
        """The whole reply without its citations, or the titles, which are English in every language."""
        reply = self._parts
        return self._plain(f"{reply.reason}\n{reply.answer}" if reply.titles else reply.answer)

    @cached_property
    def final(self) -> str:
        """The reply's Answer part, without citations."""
        return self._plain(self._parts.answer)

    @cached_property
    def expected(self) -> str:
        """The reference's Answer part, without citations."""
        return self._plain(parts(self.answer.reference.text).answer) if self.answer.reference else ""

    @cached_property
    def cited(self) -> tuple[str, ...]:
        """The supplied sources that the reply cites, each once, in the order of first citation."""
        return tuple(id for id in dict.fromkeys(self.answer.citations) if id in self._ids)

    @cached_property
    def passages(self) -> dict[str, str]:
        """The text of each source that has any, by its id."""
        return {source.id: text for source in self.answer.sources or () if (text := _text(source))}

    @cached_property
    def cited_passages(self) -> list[str]:
        return [self.passages[id] for id in self.cited if id in self.passages]

    @cached_property
    def citing(self) -> list[tuple[str, str]]:
        """(sentence, passage) for each citation in the Reason part."""
        start, end = self._parts.reason_span
        return [
            (sentence.text, self.passages[id])
            for sentence in self.answer.sentences
            if sentence.start is None or start <= sentence.start < end or not self._parts.titles
            for id in sentence.citations
            if id in self.passages
        ]

    @cached_property
    def _parts(self) -> Parts:
        return parts(self.answer.text)

    @cached_property
    def _ids(self) -> list[str]:
        return [source.id for source in self.answer.sources or ()]

    def _plain(self, text: str) -> str:
        return unmarked(text, MarkerReader(self._ids))


def _text(source: Source) -> str:
    """Of media, the words that were heard or read in them, or else their subtitles."""
    if source.media is None:
        return source.text.strip()
    segments = source.index.segments if source.index else source.media.captions
    return " ".join(segment.text for segment in segments if segment.modality != "frame").strip()
