"""A recording, an image or a PDF as the player takes it."""

from typing import Any

from ragjury.annotation.display.source_tables import page_tables
from ragjury.records import Index, Source
from ragjury.records.remedies import restated


def index_of(source: Source) -> Index:
    """Until scoring has indexed media, their words are the captions that came with them."""
    captions = source.media.captions if source.media else ()
    return source.index or source.indexed(Index(captions)).index or Index()


def for_player(source: Source) -> dict[str, Any]:
    """The `passage` of widget/player.js. It names no file, since annotators are blind."""
    media = source.media
    if media is None:
        raise ValueError("Only a source with media has a player.")
    index = index_of(source)
    return {
        "kind": media.kind,
        "content": media.content,
        "duration": media.duration,
        "clip": media.clip,
        "indexed": source.index is not None,
        "problem": index.problem and restated(index.problem),
        "notes": index.notes,
        "tables": page_tables(index.segments),
        "segments": [
            {
                "modality": s.modality,
                "text": s.text,
                "start": s.start,
                "end": s.end,
                "origin": s.origin,
                "page": s.page,
            }
            for s in index.segments
        ],
    }
