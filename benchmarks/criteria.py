"""Fits the constants with which local judges answer ARES's criteria. docs/measurements.md holds the figures.

python -m benchmarks.criteria [context] [answers] [faithfulness] [--more N]

Only development data is read: BioASQ, ExpertQA, CrowdRAG-25, and the first five of mtRAG's conversations.
Each figure is cross-validated, with the queries of a fold left out of its fit.

A near miss is the text of another query that shares most words with this one, so some near misses do answer
it.
"""

import argparse
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from sklearn.model_selection import GroupKFold

from benchmarks import baselines, labelled, mtrag
from benchmarks.recorded import RecordedRanker
from judge_training.files import DATA, read_json, read_lines
from ragjury.judges import pinned_models
from ragjury.judges.compound import resolve
from ragjury.judges.faithfulness import all_hold, claims_of
from ragjury.judges.relevance import on_topic
from ragjury.judges.relevance.answers_query import Answering, Text, log_odds, wordings
from ragjury.records import Check, Source, Verdict, digest
from ragjury.records.criteria import criterion_check

# How many queries of each set the shipped constants rest on. `--more` adds to each.
QUERIES: dict[Text, dict[str, int]] = {
    "passages": {"BioASQ": 60},
    "answer": {"BioASQ": 60, "mtRAG": 25, "CrowdRAG": 15, "ExpertQA": 15},
}
RATED_ANSWERS = 28
CONVERSATIONS, FOLDS = 5, 5
JUDGE, EMBEDDER = baselines.JUDGE, baselines.EMBEDDER

# The judge's probability for each claim of an answer, how far people found it faithful, and its group.
Rated = tuple[list[float], float, str]


@dataclass(frozen=True)
class Query:
    """The queries of one `family` are on one subject, so that each one's texts nearly miss the others."""

    set: str
    text: str
    passages: tuple[str, ...]
    answer: str
    turns: tuple[str, ...] = ()
    family: str = ""


@dataclass(frozen=True)
class Pair:
    query: Query
    texts: tuple[str, ...]
    kind: str

    @property
    def check(self) -> Check:
        sources = [Source.from_text("", text) for text in self.texts]
        return criterion_check("context_relevance", self.query.text, "", sources, self.query.turns)


def fit_answering(text: Text, data: Path, more: int) -> None:
    """A query's own text is a yes. Another query's closest text, and a random one, are each half a no."""
    sets = (_bioasq(data), _conversations(data), _crowdrag(data), _expertqa(data))
    pairs = [pair for queries in sets for pair in _pairs(queries, text, more)]
    judge = Answering(EMBEDDER, RecordedRanker(pinned_models.RANKER, max, passage_first=False))
    read = [(p, [judge.clues(q, p.check.evidence)[0] for q in wordings(p.check)]) for p in pairs]
    read = [(pair, own) for pair, own in read if all(len(clues) == 3 for clues in own)]
    labels = np.array([pair.kind == "own" for pair, _ in read])
    weights = np.where(labels, 1.0, 0.5)
    # A follow-up's own words may say nothing of its subject, so only first turns are fitted.
    first = np.array([len(own) == 1 for _, own in read])
    clues = np.array([own[0] for _, own in read])

    def fitted(width: int, rows: Any) -> tuple[float, ...]:
        """Near misses are chosen for their shared words, which must not come to count against a text."""
        kept = np.ones(width, bool)
        while True:
            given = clues[rows, :width] * kept
            model = LogisticRegression(C=30).fit(given, labels[rows], sample_weight=weights[rows])
            if model.coef_.min() >= 0:
                return tuple(round(float(w), 2) for w in (*model.intercept_, *model.coef_[0]))
            kept[model.coef_.argmin()] = False

    print(f"\n{text}: {len(read)} pairs;", {width: fitted(width, first) for width in (3, 2, 1)})
    odds = {width: np.zeros((len(read), 2)) for width in (3, 2)}
    for rest, fold in GroupKFold(FOLDS).split(clues, groups=[pair.query.text for pair, _ in read]):
        for width, found in odds.items():
            own = fitted(width, rest[first[rest]])
            for i in fold:
                each = [log_odds(own, reading[:width]) for reading in read[i][1]]
                found[i] = each[0], max(each)
    share = min(
        np.linspace(0, 1, 11),
        key=lambda s: (expit(odds[3][~first] @ [1 - s, s]) - labels[~first]) ** 2 @ weights[~first],
    )
    print(f"earlier turn: {share:.1f}, on {(~first).sum()} pairs")
    likeness = [on_topic.judge_relevance(pair.check, EMBEDDER, 0.5).probability for pair, _ in read]
    chances = {"likeness": np.array(likeness)} | {
        name: expit(odds[width] @ [1 - share, share]) for name, width in (("no ranker", 2), ("ours", 3))
    }
    print("| Set | Judge | Own: yes | Near miss: yes | Random: yes | AUC, own against near miss |")
    kinds, names = (
        np.array([f(pair) for pair, _ in read]) for f in (lambda p: p.kind, lambda p: p.query.set)
    )
    for name in [*dict.fromkeys(names), "all"]:
        rows = (names == name) | (name == "all")
        for method, chance in chances.items():
            rates = [f"{(chance[rows & (kinds == k)] >= 0.5).mean():.2f}" for k in ("own", "near", "random")]
            hard = rows & (kinds != "random")
            auc = roc_auc_score(labels[hard], chance[hard])
            print(f"| {name} | {method} | {' | '.join(rates)} | {auc:.2f} |")


def fit_faithfulness(data: Path, more: int) -> None:
    _fit_lenience("ExpertQA", _expert_ratings(data, RATED_ANSWERS + more))
    if more:
        _fit_lenience("mtRAG", _conversation_ratings(data, more))


def _expert_ratings(data: Path, count: int) -> list[Rated]:
    """An answer is faithful if the experts found each cited sentence completely supported."""
    rated: list[Rated] = []
    unseen = {example.query for example in labelled.held_out("expertqa", data)}
    for question, answer in sorted(baselines._expert_answers(data), key=lambda pair: digest(pair[0])):
        labels = ("Complete", "Incomplete", "Partial")
        claims = [c for c in answer["claims"] if c["support"] in labels and baselines._passages(c)]
        if claims and question.strip() in unseen and len(rated) < count:
            checks = [
                labelled.support_check(_unmarked(c["claim_string"]), baselines._passages(c)) for c in claims
            ]
            chances = [v.probability for v in JUDGE.judge(checks) if v.probability is not None]
            rated.append((chances, all(c["support"] == "Complete" for c in claims), question))
    return rated


def _conversation_ratings(data: Path, count: int) -> list[Rated]:
    """The target is the share of people who gave an answer's faithfulness the top rating."""
    rated: list[Rated] = []
    for row in sorted(_mtrag(data), key=lambda row: digest(row["answer"])):
        sources = [Source.from_text("", text) for text in row["sources"]]
        check = criterion_check("answer_faithfulness", row["query"], row["answer"], sources, _turns(row))
        if sources and claims_of(check) and len(rated) < count:
            rated.append((_claim_chances(check), row["top"], row["group"]))
    return rated


def _fit_lenience(name: str, rated: Sequence[Rated]) -> None:
    votes, groups = (np.array([float(one[1]) for one in rated]), np.array([one[2] for one in rated]))
    options = np.linspace(0, 1, 21)
    chances = np.array([[all_hold(own, lenience) for own, *_ in rated] for lenience in options])
    errors = (chances - votes) ** 2
    print(f"\n{name}: {len(rated)} answers; lenience {options[errors.mean(axis=1).argmin()]:.2f}")
    left_out = [chances[errors[:, groups != g].mean(axis=1).argmin(), i] for i, g in enumerate(groups)]
    long = np.array([len(own) for own, *_ in rated]) >= 5
    print(f"people: {votes.mean():.2f}; on the {long.sum()} with 5 claims or more: {votes[long].mean():.2f}")
    print("| Rule | Brier | AUC | Balanced accuracy | Mean | Mean, long answers |")
    for rule, chance in (
        ("product", chances[0]),
        ("weakest claim", np.array([min(own) for own, *_ in rated])),
        ("ours", np.array(left_out)),
    ):
        figures = (
            ((chance - votes) ** 2).mean(),
            roc_auc_score(votes > 0.5, chance),
            balanced_accuracy_score(votes > 0.5, chance >= 0.5),
            chance.mean(),
            chance[long].mean(),
        )
        print(f"| {rule} | {' | '.join(f'{figure:.2f}' for figure in figures)} |")


def _claim_chances(check: Check) -> list[float]:
    best: dict[str, float] = {}

    def answer(parts: list[Check]) -> list[Verdict]:
        verdicts = JUDGE.judge(parts)
        for part, verdict in zip(parts, verdicts, strict=True):
            if verdict.probability is not None and (verdict.supported or part.claim not in best):
                best[part.claim] = verdict.probability
        return verdicts

    resolve([check], answer)
    return list(best.values())


def _pairs(queries: Sequence[Query], text: Text, more: int) -> Iterator[Pair]:
    own = [query.passages if text == "passages" else (query.answer,) for query in queries]
    count = QUERIES[text].get(queries[0].set, 0) + more
    words = TfidfVectorizer(sublinear_tf=True, stop_words="english")
    held = words.fit_transform(" ".join(texts) for texts in own)
    for i in sorted(range(len(queries)), key=lambda i: digest(queries[i].text))[:count]:
        query = queries[i]
        likeness = (held @ words.transform([query.text]).T).toarray().ravel()
        others = [j for j, other in enumerate(queries) if set(other.passages).isdisjoint(query.passages)]
        near = max(others, key=lambda j: (queries[j].family == query.family, likeness[j]))
        far = min(others, key=lambda j: (queries[j].family == query.family, digest(i, j)))
        yield from (Pair(query, own[j], kind) for j, kind in ((i, "own"), (near, "near"), (far, "random")))


def _bioasq(data: Path) -> list[Query]:
    """The answer is the last sentence of a question's first snippets."""
    snippets = {row["id"]: row["content"] for row in read_lines(data / "medical/corpus/bioasq.jsonl")}
    queries = []
    for row in read_json(data / "medical/benchmark.json")["bioasq"].values():
        if own := [snippets[name] for pmid in row["PMID"] if (name := f"pmid_{pmid}") in snippets]:
            queries.append(Query("BioASQ", row["question"], (own[0],), re.split(r"(?<=\.) ", own[0])[-1]))
    return queries


def _expertqa(data: Path) -> list[Query]:
    queries = {}
    for question, answer in baselines._expert_answers(data):
        cited = (p for c in answer["claims"] if c["support"] == "Complete" for p in baselines._passages(c))
        if passages := tuple(dict.fromkeys(cited))[:1]:
            queries[question] = Query("ExpertQA", question, passages, _unmarked(answer["answer_string"]))
    return list(queries.values())


def _crowdrag(data: Path) -> list[Query]:
    answers = {row["topic"]: row["text"] for row in read_lines(data / "crowdrag25/responses.jsonl")}
    return [
        Query("CrowdRAG", row["query"], tuple(row["references_texts"][:1]), _unmarked(answers[row["topic"]]))
        for row in read_lines(data / "crowdrag25/retrieval.jsonl")
    ]


def _conversations(data: Path) -> list[Query]:
    return [
        Query("mtRAG", row["query"], tuple(row["sources"]), row["answer"], _turns(row), row["group"])
        for row in _mtrag(data)
        if row["system"] == "reference" and row["answerable"]
    ]


def _mtrag(data: Path) -> list[dict[str, Any]]:
    whole = read_json(data / "mtrag/human_eval.json")
    answerable = {task["task_id"]: task["Answerability"] == ["ANSWERABLE"] for task in whole["tasks"]}
    rows = mtrag.answers(data)
    development = sorted({row["group"] for row in rows})[:CONVERSATIONS]
    return [
        row
        | {
            "answerable": answerable[row["query_id"]],
            "top": mean(vote["value"] == "4" for vote in given["annotations"]["faithfulness"].values()),
        }
        for row, given in zip(rows, whole["evaluations"], strict=True)
        if row["group"] in development
    ]


def _turns(row: dict[str, Any]) -> tuple[str, ...]:
    return tuple(f"{turn['role']}: {' '.join(turn['text'].split())}" for turn in row["history"][-4:])


def _unmarked(text: str) -> str:
    return re.sub(r"\s*\[[\d, ]+\]", "", text)


def main() -> None:
    parts: dict[str, Callable[[Path, int], None]] = {
        "context": partial(fit_answering, "passages"),
        "answers": partial(fit_answering, "answer"),
        "faithfulness": fit_faithfulness,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--more", type=int, default=0, help="further queries from every set")
    options = parser.parse_args()
    if unknown := set(options.parts) - parts.keys():
        parser.error(f"there is no part {min(unknown)}")
    for name in options.parts or parts:
        parts[name](options.data, options.more)


if __name__ == "__main__":
    main()
