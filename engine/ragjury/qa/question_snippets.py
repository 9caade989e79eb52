"""The snippets for each question of a grid. Only a question's own text reaches a retriever."""

from collections.abc import Mapping, Sequence

from ragjury.records import Watcher
from ragjury.records.choices import Key, Question, Setup
from ragjury.records.snippets import Snippet
from ragjury.retrieval.rank_fusion import fusion_depth
from ragjury.retrieval.search import Retriever, Search
from ragjury.store.qa_questions import Finds

RECALL_DEPTH = 100


class QuestionSnippets:
    """One corpus, searched once for all the questions, whatever the models and the values of k."""

    def __init__(
        self, search: Search, retrievers: Mapping[str, Retriever], questions: Sequence[Question]
    ) -> None:
        self.search, self.retrievers, self._questions = search, retrievers, questions
        self._rankings: dict[tuple[Retriever, int], dict[Key, list[int]]] = {}
        self._gold: dict[str, set[int]] = {}

    def retrieve(self, counts: Sequence[int], watch: Watcher) -> dict[str, dict[Key, Finds]]:
        """Search, and tell where each retriever, and each member of a fusion, put the gold documents."""
        texts, keys = [q.text for q in self._questions], [q.key for q in self._questions]
        self._gold = self.search.corpus.locate({name for q in self._questions for name in q.gold})
        parts = dict.fromkeys(part for retriever in self.retrievers.values() for part in retriever.parts())
        # The deepest search comes first, so that the others are cut from it.
        for count in sorted({*counts, 1}, reverse=True):
            for part in parts if count == 1 else self.retrievers.values():
                if (part, fusion_depth(count)) not in self._rankings:
                    ranked = self.search.rank(part, texts, count, watch)
                    self._rankings[part, fusion_depth(count)] = dict(zip(keys, ranked, strict=True))
        return {part.name: self._finds(self._rankings[part, RECALL_DEPTH]) for part in parts}

    def snippets(self, setup: Setup, question: Question) -> list[Snippet]:
        ranking = self._rankings[self.retrievers[setup.retriever], fusion_depth(setup.k)][question.key]
        if setup.method != "moved":
            return self.search.snippets([ranking], setup.k)[0]
        gold = {position for name in question.gold for position in self._gold[name]}
        best = next((position for position in ranking if position in gold), min(gold))
        others = [position for position in ranking if position not in gold]
        moved, *rest = self.search.snippets([[best, *others]], setup.k)[0]
        return [*rest[: setup.position - 1], moved, *rest[setup.position - 1 :]]

    def find(self, setup: Setup, queries: list[str]) -> list[list[Snippet]]:
        """The snippets for i-MedRAG's own queries."""
        return self.search.find(self.retrievers[setup.retriever], queries, setup.k)

    def can_move(self, setup: Setup, question: Question) -> bool:
        """It takes a gold snippet, and enough others to fill every position."""
        gold = {position for name in question.gold for position in self._gold[name]}
        ranking = self._rankings[self.retrievers[setup.retriever], fusion_depth(setup.k)][question.key]
        return bool(gold) and len(set(ranking) - gold) >= setup.k - 1

    def _finds(self, rankings: Mapping[Key, list[int]]) -> dict[Key, Finds]:
        finds: dict[Key, Finds] = {}
        for question in (question for question in self._questions if question.gold):
            ranks = {position: rank for rank, position in enumerate(rankings[question.key], 1)}
            held = [self._gold[name] for name in set(question.gold) if self._gold[name]]
            found = ([ranks[position] for position in own if position in ranks] for own in held)
            finds[question.key] = len(held), sorted(min(own) for own in found if own)
        return finds
