"""Opens a grid's corpora, searches them for its questions, and stores where the gold documents came."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ragjury.imports.document_corpus import CorpusSpec, index_folder
from ragjury.qa import run_import
from ragjury.qa.grid import Grid
from ragjury.qa.question_snippets import QuestionSnippets
from ragjury.qa.retriever_recall import Recall, recalls
from ragjury.records import InputError, Watcher
from ragjury.records.choices import Question
from ragjury.records.remedies import Remedy
from ragjury.records.tabular import Tabular
from ragjury.retrieval.search import Retriever
from ragjury.scoring.project_folder import ProjectFolder
from ragjury.store import Database, qa_questions

Corpora = Mapping[str, QuestionSnippets]


@dataclass(frozen=True)
class IndexFacts:
    """An approximate index finds the share `recall` of exact search's first 32. An exact one has None."""

    corpus: str
    retriever: str
    snippets: int
    recall: float | None


@dataclass(frozen=True)
class RetrievalReport(Tabular):
    """The indexes lie in `folder`, which is safe to delete."""

    recall: tuple[Recall, ...]
    indexes: tuple[IndexFacts, ...]
    folder: str
    notes: tuple[str, ...]


def measure_retrieval(
    folder: ProjectFolder, grid: Grid, asked: list[Question], notes: list[str], watch: Watcher
) -> RetrievalReport:
    corpora = open_corpora(folder, grid, asked, notes, watch)
    if not (found := retrieve(folder.database, corpora, [1], watch)):
        notes.append(
            'No corpus holds a document that a question names in "PMID" or "gold", so recall is unknown.'
        )
    indexes = [
        IndexFacts(name, member.name, len(own.search.corpus), own.search.recall(member))
        for name, own in corpora.items()
        for member in dict.fromkeys(m for retriever in own.retrievers.values() for m in retriever.members)
    ]
    return RetrievalReport(found, tuple(indexes), str(index_folder()), tuple(notes))


def open_corpora(
    folder: ProjectFolder, grid: Grid, asked: list[Question], notes: list[str], watch: Watcher
) -> Corpora:
    """Store the questions, and read each corpus."""
    specs, retrievers = corpora_of(grid), retrievers_of(grid)
    with folder.create().database.write() as transaction:
        notes += run_import.keep_questions(transaction, asked)
    searches = {name: spec.open(folder.speech_options(), watch) for name, spec in specs.items()}
    notes += dict.fromkeys(note for search in searches.values() for note in search.corpus.notes)
    return {name: QuestionSnippets(search, retrievers, asked) for name, search in searches.items()}


def retrieve(
    database: Database, corpora: Corpora, counts: Sequence[int], watch: Watcher
) -> tuple[Recall, ...]:
    finds = {}
    for name, corpus in corpora.items():
        own = corpus.retrieve(counts, watch)
        with database.write() as transaction:
            for retriever, found in own.items():
                qa_questions.save_finds(transaction, name, retriever, found)
                finds[name, retriever] = found
    return recalls(finds)


def corpora_of(grid: Grid) -> dict[str, CorpusSpec]:
    specs = list(dict.fromkeys(map(CorpusSpec.parse, grid.corpora if grid.retrieves else ())))
    require_distinct([spec.name for spec in specs], "corpora", f"Name each, as in {Remedy.NAMED_CORPUS}.")
    return {spec.name: spec for spec in specs}


def retrievers_of(grid: Grid) -> dict[str, Retriever]:
    retrievers = list(dict.fromkeys(map(Retriever.named, grid.retrievers)))
    require_distinct([retriever.name for retriever in retrievers], "retrievers", "Rename one's folder.")
    return {retriever.name: retriever for retriever in retrievers}


def require_distinct(names: list[str], what: str, advice: str) -> None:
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f'Two {what} are called "{twice[0]}". {advice}')
