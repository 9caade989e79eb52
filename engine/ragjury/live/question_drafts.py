"""Has a model write questions about the user's documents, each with the answer that its passage gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from ragjury import jobs
from ragjury.question_writers.drafts import Draft, Outcome, Writer, stands_alone
from ragjury.question_writers.writer_job import WriterJob
from ragjury.records import InputError, Progress, Watcher, digest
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


def subjects(corpus: Corpus, wanted: int) -> list[Snippet]:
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


def draft(snippets: Sequence[Snippet], wanted: int, writer: Writer, watch: Watcher) -> list[DraftQuestion]:
    """One question from each snippet, and more only if there are too few snippets."""
    outcomes: dict[str, Outcome] = {}
    found: list[DraftQuestion] = []
    for start in range(0, len(snippets), _BATCH):
        step = Progress("Writing questions", min(len(found), wanted), wanted)
        texts = [snippet.contents for snippet in snippets[start : start + _BATCH]]
        written = jobs.results(WriterJob(writer, texts), partial(_showing, watch, step))
        outcomes |= {one.passage: one.outcome for one in written}
        if len(found := _sound(snippets, outcomes, each=1)) >= wanted:
            return found[:wanted]
    if found := _sound(snippets, outcomes, each=None):
        return found[:wanted]
    cause = next(
        (one for outcome in outcomes.values() for one in outcome if isinstance(one, str)), "too little text"
    )
    raise InputError(
        f"{writer.name} wrote no usable question: {cause.rstrip('.')}. Add documents, name an LLM "
        f"{Remedy.WITH_WRITER}, or write the questions yourself."
    )


def _showing(watch: Watcher, questions: Progress, _passages: Progress) -> None:
    watch(questions)


def _sound(
    snippets: Sequence[Snippet], outcomes: dict[str, Outcome], each: int | None
) -> list[DraftQuestion]:
    ranked = []
    for snippet in snippets:
        drafts = [
            one
            for one in outcomes.get(snippet.contents, ())
            if isinstance(one, Draft) and stands_alone(one.query)
        ]
        ranked += [
            (turn, DraftQuestion(one.query, one.answer, snippet.document))
            for turn, one in enumerate(drafts[:each])
        ]
    distinct: dict[str, DraftQuestion] = {}
    for _, question in sorted(ranked, key=lambda pair: pair[0]):
        distinct.setdefault(digest(words(question.question)), question)
    return list(distinct.values())
