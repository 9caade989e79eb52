"""From a definition to something that can be asked, and from its responses to answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ragjury.formats.answers.answer_builder import assemble, names_in
from ragjury.formats.answers.native_rows import AnswerRow, SourceRow
from ragjury.formats.queries import Query
from ragjury.formats.sources.source_ids import canonical_id
from ragjury.formats.sources.source_loader import Library
from ragjury.judges import Chat, load_chat
from ragjury.live.systems.definitions import Definition, Function, Pipeline, Service
from ragjury.live.systems.http_service import ServiceTarget
from ragjury.live.systems.protocol import SystemResponse, Target
from ragjury.live.systems.python_function import FunctionTarget
from ragjury.live.systems.rag_pipeline import PipelineTarget
from ragjury.media.segment_index import SpeechOptions
from ragjury.records import Answer


@dataclass(frozen=True)
class ConnectedSystem:
    """A live system, by its name, ready to be prepared and asked."""

    name: str
    definition: Definition
    target: Target

    @classmethod
    def open(
        cls,
        name: str,
        definition: Definition,
        hearing: SpeechOptions,
        chats: Callable[[str], Chat] = load_chat,
    ) -> "ConnectedSystem":
        """Nothing is sent, and no weights are loaded. A function's module is imported."""
        if isinstance(definition, Pipeline):
            return cls(name, definition, PipelineTarget(definition, chats(definition.model), hearing))
        return cls(
            name,
            definition,
            FunctionTarget(definition) if isinstance(definition, Function) else ServiceTarget(definition),
        )

    def answers(self, system: str, replies: Sequence[tuple[Query, SystemResponse]]) -> list[Answer]:
        """A service can name no file of this machine but those in the folder `sources`."""
        own = self.definition
        place = Path(own.sources) if not isinstance(own, Pipeline) and own.sources else None
        folder = place if place and place.is_dir() else None
        foreign = isinstance(own, Service)
        rows = [_row(query, response, foreign and not folder) for query, response in replies]
        library = Library(folder, [], confined=foreign)
        if place and (names := {canonical_id(name) for row in rows for name in names_in(row)}):
            library.add_from_folder(names, but=()) if folder else library.add(place, names)
        base = 1 if isinstance(own, Pipeline) else own.citation_base
        return [assemble(row, None, folder or Path(), library, base, system, run=False) for row in rows]


def _row(query: Query, response: SystemResponse, no_files: bool) -> AnswerRow:
    sources = response.sources
    if sources and no_files:
        sources = [SourceRow(id=source.id or source.path) if source.path else source for source in sources]
    return AnswerRow.model_construct(
        answer=response.text, **dict(query.model_copy(update={"sources": sources}))
    )
