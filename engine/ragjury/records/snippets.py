"""The pieces of a corpus that a retriever returns."""

import re
from collections.abc import Collection, Sequence
from dataclasses import astuple, dataclass

from ragjury.records.hashing import digest

PUBMED_PREFIX = r"(?i)^pmid[\s:_-]*"


@dataclass(frozen=True, slots=True)
class Snippet:
    """`id` is opaque, and `document` names what it was cut from.

    One from a recording, an image or a PDF has that `file`, with its seconds or its `page`.
    """

    id: str
    title: str
    text: str
    document: str
    file: str | None = None
    start: float | None = None
    end: float | None = None
    page: int | None = None

    @property
    def key(self) -> str:
        return digest(astuple(self))

    @property
    def contents(self) -> str:
        """The title and the text as one, with a period between them."""
        title = self.title.strip()
        if not title or self.text.startswith(title):
            return self.text
        return f"{title}{'' if title[-1] in '.?!' else '.'} {self.text}"

    @property
    def names(self) -> frozenset[str]:
        """What a question may call it, as one of its gold documents."""
        return frozenset(map(document_name, (self.id, self.document)))


def gold_position(snippets: Sequence[Snippet], gold: Collection[str]) -> int | None:
    """Where the first one of a gold document stands, from 1."""
    return next((at for at, snippet in enumerate(snippets, 1) if not snippet.names.isdisjoint(gold)), None)


def document_name(name: str) -> str:
    """`PMID:123`, `pmid_123` and `123` are one document."""
    return re.sub(PUBMED_PREFIX, "", name.strip())
