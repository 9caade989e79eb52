"""MiRAGE's prediction and reference files: JSON objects keyed by topic."""

from typing import Any

from pydantic import Field, model_validator

from ragjury.formats.answers.native_rows import AnswerRow, ClaimRow, QueryRow, ReferenceClaimRow, SentenceRow
from ragjury.formats.files import FileEntry
from ragjury.formats.sources.source_ids import canonical_id
from ragjury.formats.sources.source_loader import SourceRow
from ragjury.formats.validation import Id, Row, Text, Weight, key_of, validate


class _Prediction(Row):
    prediction: Text
    sentences: list[Text] | None = None
    claims: list[list[ClaimRow]] | None = None
    citations: list[list[Id]] | None = None

    @model_validator(mode="after")
    def _one_list_per_sentence(self) -> "_Prediction":
        count = len(self.sentences or [])
        for name, lists in (("claims", self.claims), ("citations", self.citations)):
            if lists is not None and len(lists) != count:
                raise ValueError(
                    f'has {count} "sentences" but {len(lists)} lists of "{name}". Give one list per sentence.'
                )
        return self


class _Support(Row):
    supporting_videos: list[Id] = Field(default_factory=list)
    weight: Weight = 1.0


class _Reference(Row):
    article: Text
    query: Text = ""
    videos: dict[str, Any] = Field(default_factory=dict)
    claims_to_supporting_videos: dict[str, _Support] | None = None


def read_prediction(entry: FileEntry) -> AnswerRow:
    unanswered = entry.value.get("prediction", "") is None
    found = validate(_Prediction, entry, entry.value | {"prediction": ""} if unanswered else None)
    sentences = None
    if found.sentences is not None:
        sentences = [
            SentenceRow(
                text=text,
                citations=[canonical_id(id) for id in found.citations[index]] if found.citations else None,
                claims=found.claims[index] if found.claims else None,
            )
            for index, text in enumerate(found.sentences)
        ]
    return AnswerRow(query_id=key_of(entry), answer=found.prediction, sentences=sentences)


def read_reference(entry: FileEntry) -> QueryRow:
    """Read a topic. Its claims are those with a video: the others are not in `article`."""
    found = validate(_Reference, entry)
    claims = [
        ReferenceClaimRow(
            text=text, sources=[canonical_id(id) for id in support.supporting_videos], weight=support.weight
        )
        for text, support in (found.claims_to_supporting_videos or {}).items()
        if support.supporting_videos
    ]
    named = found.videos or [id for claim in claims for id in claim.sources or []]
    videos = dict.fromkeys(canonical_id(id) for id in named if id.strip())
    return QueryRow(
        query_id=key_of(entry),
        query=found.query,
        reference=found.article,
        reference_claims=claims or None,
        sources=[SourceRow(id=id) for id in videos] or None,
    )
