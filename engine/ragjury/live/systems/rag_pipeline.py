"""The built-in RAG pipeline: retrieve from the user's documents, and have a model answer with citations."""

from dataclasses import dataclass
from pathlib import Path

from ragjury.formats.answers.native_rows import SourceRow
from ragjury.formats.queries import Query
from ragjury.formats.sources.captions import sidecars
from ragjury.imports.document_corpus import CorpusSpec
from ragjury.live.systems.definitions import Pipeline
from ragjury.live.systems.protocol import AskFailure, Listener, SystemResponse
from ragjury.media.files import kind_of
from ragjury.media.segment_index import SpeechOptions
from ragjury.models.llm.chat import Chat, ChatFailure, Message, Reply, prompt_tokens
from ragjury.records import Watcher
from ragjury.records.snippets import Snippet
from ragjury.retrieval.prompt_context import DOCUMENT_RULE, leading, numbered, within_context
from ragjury.retrieval.search import Retriever, Search

_ROLE = Message("system", f"You answer questions from the documents that you are given. {DOCUMENT_RULE}")
_TASK = (
    "Answer briefly, in the question's language, from the documents alone. End each sentence with the "
    "number of the document that it rests on, as in [1]. If they do not tell, say so."
)


@dataclass(frozen=True)
class AnswerWriter:
    """The half of the pipeline that needs no index."""

    chat: Chat
    max_tokens: int

    def answer(self, query: Query, found: list[Snippet], listen: Listener | None = None) -> SystemResponse:
        def reply(shown: list[Snippet]) -> Reply:
            messages = _messages(query, shown)
            return self.chat.complete(messages, self.max_tokens, listen=listen).require_text()

        try:
            said, shown = within_context(
                found, self.chat.limit - prompt_tokens(_messages(query, [])), leading, reply
            )
        except ChatFailure as failure:
            raise AskFailure("error", str(failure)) from None
        return SystemResponse(
            said.text, list(map(_source, shown)), said.usage.input_tokens, said.usage.output_tokens
        )


class PipelineTarget:
    """The chat's own settings rule its timeouts and retries."""

    def __init__(self, pipeline: Pipeline, chat: Chat, hearing: SpeechOptions) -> None:
        self.writer, self.workers = AnswerWriter(chat, pipeline.max_tokens), chat.workers
        self.paths: dict[str, str] = {}
        self._pipeline, self._hearing = pipeline, hearing
        self._retriever = Retriever.named(pipeline.retriever)
        self._search: Search | None = None

    def prepare(self, watch: Watcher) -> tuple[str, ...]:
        """Documents that have changed since the last time are read again."""
        search = CorpusSpec.parse(self._pipeline.documents).open(self._hearing, watch)
        if self._search is None or self._search.corpus != search.corpus:
            search.build(self._retriever, watch)
            self._search = search
        self.paths["corpus"] = search.corpus.digest
        return search.corpus.notes

    def ask(self, query: Query, timeout: float, listen: Listener | None = None) -> SystemResponse:
        return self.writer.answer(query, self.retrieve(query), listen)

    def retrieve(self, query: Query) -> list[Snippet]:
        if self._search is None:
            raise RuntimeError("The pipeline was not prepared.")
        return self._search.find(self._retriever, [query.query], self._pipeline.k)[0]


def _messages(query: Query, snippets: list[Snippet]) -> list[Message]:
    turns = [
        Message("user" if role.lower() in ("user", "human", "") else "assistant", t)
        for role, t in query.turns
    ]
    documents = numbered(snippets) or "No document matches.\n\n"
    return [_ROLE, *turns, Message("user", f"{documents}{_TASK}\n\nQuestion: {query.query}")]


def _source(snippet: Snippet) -> SourceRow:
    """A stretch of a recording stays a recording, so that it can be played. A page of a PDF is its text."""
    id = f"snippet {snippet.id}" if snippet.id.isdecimal() else snippet.id
    if snippet.file is None or kind_of(snippet.file) == "pdf":
        return SourceRow(id=id, text=snippet.contents)
    file, clip = Path(snippet.file), snippet.end is not None and snippet.end > (snippet.start or 0)
    beside = file.with_suffix(".txt")
    transcript = (
        str(beside) if kind_of(file.name) != "image" and beside.is_file() and not sidecars(file) else None
    )
    start, end = (snippet.start, snippet.end) if clip else (None, None)
    return SourceRow(id=id, path=snippet.file, transcript=transcript, start=start, end=end)
