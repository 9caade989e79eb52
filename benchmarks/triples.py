"""Loads real questions, passages and answers with labels for ARES's three criteria.

Each set has a development part, for design choices, and a reported part; the two share no question.
The data is not shipped with ragjury. docs/measurements.md credits it.

An MTRAG answer is faithful if most raters gave faithfulness 4 of 4, and relevant if most gave
appropriateness 3 or more; ties are left out. Passages are relevant if the turn is answerable, and not if it
is so only in part.
"""

import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import bm25s

from judge_training.files import DATA
from ragjury.records import Criterion, Triple

Part = Literal["development", "reported"]
Origin = Literal["gold", "rated", "random", "near"]

# ARES uses no shorter passage. It also keeps length from telling BioASQ's true texts from the others.
FEWEST_WORDS = 50
DEVELOPMENT_CONVERSATIONS = 5
EARLIER_TURNS = 4
# The rating that a criterion rests on, and the least of its four grades that counts as yes. "Mostly
# faithful" goes beyond the passages somewhere, while "mostly appropriate" does address the query.
RATINGS: dict[Criterion, tuple[str, int]] = {
    "answer_faithfulness": ("faithfulness", 4),
    "answer_relevance": ("appropriateness", 3),
}


@dataclass(frozen=True)
class Labelled:
    """A triple and where its label is from: a question's `gold` text, or what people `rated`.

    A `random` or `near` one is a constructed negative, which nobody read. Triples of one `group`,
    a question or a conversation, are not independent.
    """

    triple: Triple
    origin: Origin
    group: str

    @property
    def constructed(self) -> bool:
        return self.origin in ("random", "near")


def medical(part: Part, data: Path = DATA) -> list[Labelled]:
    """Context relevance: each question with its true text, a random one and a near miss, in that order.

    BioASQ is for development, and PubMedQA is reported; each takes its negatives from its own texts.
    The near miss is the closest text by BM25 that is not one of the question's gold texts. A BioASQ
    question has several of those, mostly snippets: the longest stands for them.
    """
    name = "bioasq" if part == "development" else "pubmedqa"
    with (data / f"medical/corpus/{name}.jsonl").open(encoding="utf-8") as lines:
        texts = {row["PMID"]: row["content"] for row in map(json.loads, lines)}
    texts = {pmid: text for pmid, text in sorted(texts.items()) if len(text.split()) >= FEWEST_WORDS}
    pmids = list(texts)
    index = bm25s.BM25()
    index.index(_words(list(texts.values())), show_progress=False)
    found = []
    for id, row in json.loads((data / "medical/benchmark.json").read_text(encoding="utf-8"))[name].items():
        if not (gold := [pmid for pmid in row["PMID"] if pmid in texts]):
            continue
        scores = index.get_scores(_words([row["question"]])[0])
        others = [place for place, pmid in enumerate(pmids) if pmid not in gold]
        near = max(others, key=scores.__getitem__)
        chosen: dict[Origin, int] = {
            "gold": max(gold, key=lambda pmid: len(texts[pmid])),
            "random": pmids[random.Random(id).choice([place for place in others if place != near])],
            "near": pmids[near],
        }
        for origin, pmid in chosen.items():
            labels: dict[Criterion, bool] = {"context_relevance": origin == "gold"}
            found.append(Labelled(Triple(row["question"], texts[pmid], "", labels, str(pmid)), origin, id))
    return found


def mtrag(part: Part, criterion: Criterion, data: Path = DATA) -> list[Labelled]:
    """MTRAG's turns that have passages, joined into one, with people's label for `criterion`.

    An answer gets the label that most of its raters' grades give by `RATINGS`, and is left out on a
    tie. Context relevance has one triple a turn: yes if it is answerable, and no if only in part.
    """
    found = []
    for task, triple, evaluations in _turns(part, data):
        labelled = [(triple, task["Answerability"] == ["ANSWERABLE"])]
        if criterion in RATINGS:
            labelled = [
                (replace(triple, answer=evaluation["model_response"]), majority)
                for evaluation in evaluations
                if (majority := _majority(evaluation, *RATINGS[criterion])) is not None
            ]
        found += [
            Labelled(replace(own, labels={criterion: label}), "rated", _conversation(task))
            for own, label in labelled
        ]
    return found


def mtrag_swapped(part: Part, data: Path = DATA) -> list[Labelled]:
    """Answer relevance as ARES tests it: each answer that people passed, then constructed negatives.

    They keep the query and the passages. The `random` one has an answer from another conversation, and
    the `near` one an answer to another turn of the same, on passages that the two do not share.
    """
    passed = [row for row in mtrag(part, "answer_relevance", data) if row.triple.labels["answer_relevance"]]
    cited = {triple.passage: _cited(task) for task, triple, _ in _turns(part, data)}
    rng = random.Random(part)
    found = []
    for row in passed:
        apart = [other for other in passed if not cited[other.triple.passage] & cited[row.triple.passage]]
        donors: dict[Origin, list[Labelled]] = {
            "random": [other for other in apart if other.group != row.group],
            "near": [other for other in apart if other.group == row.group],
        }
        found.append(row)
        for origin, others in donors.items():
            if others:
                answer = rng.choice(others).triple.answer
                swapped = replace(row.triple, answer=answer, labels={"answer_relevance": False})
                found.append(Labelled(swapped, origin, row.group))
    return found


def _turns(part: Part, data: Path) -> Iterator[tuple[Any, Triple, list[Any]]]:
    """Each turn with passages, as its task, a triple with no answer, and its systems' rated answers."""
    whole = json.loads((data / "mtrag/human_eval.json").read_text(encoding="utf-8"))
    texts = {document["document_id"]: document["text"] for document in whole["documents"]}
    development = sorted({_conversation(task) for task in whole["tasks"]})[:DEVELOPMENT_CONVERSATIONS]
    for task in whole["tasks"]:
        if task["contexts"] and (_conversation(task) in development) == (part == "development"):
            *earlier, last = task["input"]
            turns = tuple(
                f"{'user' if turn['speaker'] == 'user' else 'assistant'}: {' '.join(turn['text'].split())}"
                for turn in earlier[-EARLIER_TURNS:]
            )
            passage = "\n\n".join(texts[context["document_id"]] for context in task["contexts"])
            triple = Triple(last["text"], passage, document=_conversation(task), turns=turns)
            yield task, triple, [row for row in whole["evaluations"] if row["task_id"] == task["task_id"]]


def _majority(evaluation: Any, rating: str, least: int) -> bool | None:
    votes = [int(given["value"]) >= least for given in evaluation["annotations"][rating].values()]
    return None if 2 * sum(votes) == len(votes) else 2 * sum(votes) > len(votes)


def _conversation(task: Any) -> str:
    return str(task["task_id"]).partition("<::>")[0]


def _cited(task: Any) -> set[str]:
    return {context["document_id"] for context in task["contexts"]}


def _words(texts: Sequence[str]) -> list[list[str]]:
    words: list[list[str]] = bm25s.tokenize(list(texts), return_ids=False, show_progress=False)
    return words
