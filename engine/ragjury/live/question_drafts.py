"""Has a model write questions about the user's documents, each with the answer that its passage gives."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from itertools import count, takewhile
from pathlib import Path

from ragjury import jobs
from ragjury.formats.output_files import Output
from ragjury.formats.tables.safe_csv import QUESTION_COLUMNS, csv_bytes
from ragjury.question_writers.drafts import Outcome, Writer, Written, WrittenQuery, stands_alone
from ragjury.question_writers.writer_job import WriterJob
from ragjury.records import Cancelled, InputError, Progress, Watcher, digest
from ragjury.records.batches import batches
from ragjury.records.remedies import Remedy
from ragjury.records.snippets import Snippet
from ragjury.retrieval.corpus import Corpus
from ragjury.text.segments import size
from ragjury.text.words import words

DEFAULT_QUESTIONS = 30
# A small model gives a sound question for about every other snippet.
_SNIPPETS_PER_QUESTION = 4
_SHORTEST_SNIPPET = 60
_BATCH = 8


@dataclass(frozen=True)
class DraftQuestion:
    """A model wrote both the `question` and its `reference`, from a snippet of the document `origin`."""

    question: str
    reference: str
    origin: str


def _sample(corpus: Corpus, wanted: int) -> list[Snippet]:
    """A fixed random sample, in which each document has a turn before any has its second."""
    most = wanted * _SNIPPETS_PER_QUESTION
    step = max(1, len(corpus) // (10 * most))
    drawn = sorted(
        corpus.take(range(0, len(corpus), step)).values(), key=lambda snippet: digest(snippet.text)
    )
    turns: dict[str, int] = {}
    ranked = []
    for snippet in (snippet for snippet in drawn if size(snippet.text) >= _SHORTEST_SNIPPET):
        turns[snippet.document] = turns.get(snippet.document, 0) + 1
        ranked.append((turns[snippet.document], snippet))
    return [snippet for _, snippet in sorted(ranked, key=lambda pair: pair[0])[:most]]


class DraftJob(WriterJob):
    """Writes about the snippets in turn, until they have given the `wanted` questions."""

    def __init__(self, writer: Writer, snippets: Sequence[Snippet], wanted: int) -> None:
        super().__init__(writer, [snippet.contents for snippet in snippets])
        self._snippets, self._wanted = snippets, wanted
        self.outcomes: dict[str, Outcome] = {}

    def pending(self) -> Iterable[Sequence[str]]:
        return takewhile(lambda _: len(self.questions(1)) < self._wanted, batches(self._passages, _BATCH))

    def keep(self, written: Sequence[Written]) -> None:
        self.outcomes |= {one.passage: one.outcome for one in written}

    def questions(self, each: int | None = None) -> list[DraftQuestion]:
        """At most `each` from a snippet. Every snippet's first comes before any second."""
        ranked = []
        for snippet in self._snippets:
            outcome = self.outcomes.get(snippet.contents, ())
            drafts = [one for one in outcome if isinstance(one, WrittenQuery) and stands_alone(one.query)]
            ranked += [
                (turn, DraftQuestion(one.query, one.answer, snippet.document))
                for turn, one in enumerate(drafts[:each])
            ]
        distinct: dict[str, DraftQuestion] = {}
        for _, question in sorted(ranked, key=lambda pair: pair[0]):
            distinct.setdefault(digest(words(question.question)), question)
        return list(distinct.values())[: self._wanted]


def draft(corpus: Corpus, wanted: int, writer: Writer, watch: Watcher) -> list[DraftQuestion]:
    """After a cancel, the questions so far. It raises `Cancelled` only if there are none."""
    job = DraftJob(writer, _sample(corpus, wanted), wanted)
    try:
        jobs.results(
            job, lambda _: watch(Progress("Writing questions", len(job.questions(1)), wanted)), job.keep
        )
    except Cancelled:
        if not job.questions():
            raise
    if found := job.questions():
        return found
    cause = next(
        (one for outcome in job.outcomes.values() for one in outcome if isinstance(one, str)),
        "too little text",
    )
    raise InputError(
        f"{writer.name} wrote no usable question: {cause.rstrip('.')}. Add documents, name an LLM "
        f"{Remedy.WITH_WRITER}, or write the questions yourself."
    )


def write_for_review(questions: Sequence[DraftQuestion], folder: Path) -> Path:
    """To a new file."""
    file = next(free for n in count(1) if not (free := folder / f"questions-{n}.csv").exists())
    Output(file, "a draft of questions").write(csv_bytes(QUESTION_COLUMNS, map(asdict, questions)))
    return file
