"""Measures the local judge of battles against people's votes, on topics and sets that it has not seen.

    python -m benchmarks.arena_judge            the figures in docs/measurements.md
    python -m benchmarks.arena_judge --dev      only the topics that may be looked at to choose traits
    python -m benchmarks.arena_judge --fit      write the shipped weights, from every vote
    python -m benchmarks.arena_judge --speed    time `arena judge` on LLMFAO's answers

In MTRAG, a rater's vote goes to the answer with the higher sum of that rater's three ratings.
The data is not shipped with ragjury; docs/measurements.md credits it.
"""

import argparse
import json
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import kendalltau
from sklearn.linear_model import LogisticRegression

from benchmarks.arena_data import DATA, Contest, crowdrag25, llmfao
from ragjury import Project
from ragjury.claims import parse_text
from ragjury.judges.battles.answer_traits import TRAITS, traits_of
from ragjury.judges.battles.local import differences
from ragjury.records import Answer, Reference, Source, Vote, digest
from ragjury.stats.intervals import mean_interval

Floats = NDArray[np.float64]

# Logits that a trait is worth at the least, whatever the votes say. They have few faults of these kinds, and
# without a floor a list of long words could beat a right answer.
FLOORS = {
    "empty": -2.0,
    "evasion": -0.5,
    "repetition": -1.0,
    "wrong_language": -1.5,
    "ungrounded": -1.0,
    "miscited": -0.5,
    "reference_recall": 2.0,
}
# Nor may any other weight cross zero where that would reward a fault.
FAULTS = ("unfinished", "copying", "padding")
MERITS = ("query_coverage", "lead", "source_coverage", "sources_cited")
# Each data set weighs as much as so many independent votes, against a prior of one logit's spread.
_VOTES_PER_SET = 400
_FOLDS = 13


@dataclass(frozen=True)
class Votes:
    """People's votes in one data set, with the `gaps` between the two answers' traits, and their `topics`."""

    contest: Contest
    gaps: Floats
    shares: Floats
    topics: NDArray[np.str_]

    @classmethod
    def of(cls, contest: Contest, citation_base: int = 1) -> "Votes":
        answers = [_answer(row, citation_base) for row in contest.answers]
        traits = {(a.system, a.query_id): traits_of(a, a.query) for a in answers}
        groups = {a.query_id: a.group or a.query_id for a in answers}
        gaps = [
            differences(traits[v.first, v.query_id], traits[v.second, v.query_id]) for v in contest.people
        ]
        return cls(
            contest,
            np.array([list(gap.values()) for gap in gaps]),
            np.array([vote.share for vote in contest.people]),
            np.array([groups[vote.query_id] for vote in contest.people]),
        )

    def only(self, kept: NDArray[np.bool_]) -> "Votes":
        people = [vote for vote, keep in zip(self.contest.people, kept, strict=True) if keep]
        contest = Contest(self.contest.answers, people, self.contest.judges)
        return Votes(contest, self.gaps[kept], self.shares[kept], self.topics[kept])

    @property
    def turns(self) -> NDArray[np.int_]:
        """Each vote's topic as a number, in an order that nobody chose."""
        order = {topic: turn for turn, topic in enumerate(sorted(set(self.topics.tolist()), key=digest))}
        return np.array([order[topic] for topic in self.topics.tolist()])


def mtrag(data: Path = DATA) -> Contest:
    """Two systems on turns of 20 conversations. A rater's vote goes to the answer that they rated higher.

    Of the three sets, only this has references. Its third system is the reference itself, and is left out.
    """
    given = json.loads((data / "mtrag" / "human_eval.json").read_text(encoding="utf-8"))
    texts = {row["document_id"]: row["text"] for row in given["documents"]}
    tasks = {row["task_id"]: row for row in given["tasks"]}
    answers, rated = [], defaultdict(list)
    for row in given["evaluations"]:
        if row["model_id"] == "reference":
            continue
        task, totals = tasks[row["task_id"]], defaultdict(list)
        answers.append(
            {
                "system": row["model_id"],
                "query_id": row["task_id"],
                "group": row["task_id"].partition("<")[0],
                "query": task["input"][-1]["text"],
                "answer": row["model_response"],
                "sources": [
                    {"id": c["document_id"], "text": texts[c["document_id"]]} for c in task["contexts"]
                ],
                "reference": task["targets"][0]["text"],
            }
        )
        for scale in ("faithfulness", "appropriateness", "completeness"):
            for rater, rating in row["annotations"][scale].items():
                totals[rater].append(int(rating["value"]))
        rated[row["task_id"]].append((answers[-1], {k: sum(v) for k, v in totals.items() if len(v) == 3}))
    people = [
        Vote(a["system"], b["system"], (1 + np.sign(x[k] - y[k])) / 2, id, texts=(a["answer"], b["answer"]))
        for id, own in rated.items()
        for (a, x), (b, y) in combinations(own, 2)
        for k in sorted(x.keys() & y.keys())
    ]
    return Contest(answers, people, {})


def fit(sets: Sequence[Votes]) -> Floats:
    """The likeliest weights. A tie is half a win for each side."""
    gaps, shares = np.vstack([s.gaps for s in sets]), np.concatenate([s.shares for s in sets])
    weights = np.concatenate([np.full(len(s.shares), _VOTES_PER_SET / len(s.shares)) for s in sets])
    prior = np.array([FLOORS.get(name, 0.0) for name in TRAITS])

    def loss(w: Floats) -> tuple[float, Floats]:
        logits = gaps @ w
        value = weights @ (np.logaddexp(0, logits) - shares * logits) + (w - prior) @ (w - prior) / 2
        return value, gaps.T @ (weights * (expit(logits) - shares)) + w - prior

    bounds = [
        (least if least > 0 or name in MERITS else None, least if least < 0 or name in FAULTS else None)
        for name, least in zip(TRAITS, prior, strict=True)
    ]
    return minimize(loss, prior, jac=True, bounds=bounds, method="L-BFGS-B").x


def held_out(votes: Votes, others: Sequence[Votes]) -> Floats:
    """Each vote's prediction by weights that saw no vote on its topic."""
    folds, predicted = votes.turns % _FOLDS, np.zeros(len(votes.shares))
    for fold in set(folds.tolist()):
        predicted[folds == fold] = expit(
            votes.gaps[folds == fold] @ fit([votes.only(folds != fold), *others])
        )
    return predicted


def longer(votes: Votes) -> Floats:
    lengths = np.array([[len(text.strip()) for text in vote.texts or ()] for vote in votes.contest.people])
    return (1 + np.sign(lengths[:, 0] - lengths[:, 1])) / 2


def model(votes: Votes, name: str) -> Floats:
    """A model's published vote on each pair, averaged over the orders that it saw; NaN where it has none."""
    given = defaultdict(list)
    for vote in votes.contest.judges[name]:
        if vote.share is not None:
            given[vote.query_id, vote.first, vote.second].append(vote.share)
            given[vote.query_id, vote.second, vote.first].append(1 - vote.share)
    return np.array(
        [np.mean(given.get((v.query_id, v.first, v.second), np.nan)) for v in votes.contest.people]
    )


def agreement(votes: Votes, predicted: Floats) -> str:
    """As the product reports it: on the votes for one side, with the judge's ties as half."""
    decided = votes.shares != 0.5
    matches = (1 + np.sign(predicted - 0.5) * np.sign(votes.shares - 0.5))[decided] / 2
    found = mean_interval(matches, votes.topics[decided])
    return f"{found.value:.3f} [{found.low:.2f}, {found.high:.2f}]"


def tau(votes: Votes, predicted: Floats) -> str:
    """Kendall's tau between the ratings from people's votes and from the judge's, on the same pairs."""
    people = votes.contest.people
    systems = np.array(sorted({system for vote in people for system in (vote.first, vote.second)}))
    if len(systems) < 3:
        return "-"
    signs = np.array([(systems == vote.first) * 1.0 - (systems == vote.second) for vote in people])

    def ratings(shares: Floats) -> Floats:
        rows, won = np.vstack([signs, signs]), np.repeat([1, 0], len(signs))
        solver = LogisticRegression(fit_intercept=False, C=100, tol=1e-8, max_iter=1000)
        return solver.fit(rows, won, np.concatenate([shares, 1 - shares])).coef_[0]

    return f"{kendalltau(ratings(votes.shares), ratings(predicted)).statistic:.2f}"


def report(sets: dict[str, Votes], dev: bool) -> None:
    print("| Votes | Judge | Agreement | Other half | Tau |\n|---|---|---|---|---|")
    for name, votes in sets.items():
        others = [other for other in sets.values() if other is not votes]
        judges = {
            "local, topic held out": held_out(votes, others),
            "local, data set held out": expit(votes.gaps @ fit(others)),
            "the longer answer": longer(votes),
        }
        judges |= {llm: model(votes, llm) for llm in ("gpt4", "combined") if llm in votes.contest.judges}
        everywhere = ~np.isnan(sum(judges.values(), np.zeros(len(votes.shares))))
        for kept in [everywhere] if everywhere.all() else [everywhere | True, everywhere]:
            some, unseen = votes.only(kept), ~_is_dev(votes)[kept]
            for judge, predicted in judges.items():
                if not np.isnan(own := predicted[kept]).any():
                    apart = "" if dev else agreement(some.only(unseen), own[unseen])
                    cells = (f"{name}, {kept.sum():,}", judge, agreement(some, own), apart, tau(some, own))
                    print(f"| {' | '.join(cells)} |")


def speed(contest: Contest) -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "answers.jsonl"
        file.write_text("".join(json.dumps(row) + "\n" for row in contest.answers), encoding="utf-8")
        project = Project(Path(folder) / "project")
        project.import_files(file)
        steps: dict[str, Callable[[], object]] = {
            "Pairing": project.arena.judge_estimate,
            "Judging": project.arena.judge,
            "Rerun": project.arena.judge,
        }
        for title, step in steps.items():
            began = time.process_time()
            step()
            print(f"{title}: {time.process_time() - began:.1f} s of CPU")
        print(project.arena.judge_summary())


def _is_dev(votes: Votes) -> NDArray[np.bool_]:
    return votes.turns % 2 == 0


def _answer(row: dict[str, Any], citation_base: int) -> Answer:
    sources = tuple(Source.from_text(source["id"], source["text"]) for source in row.get("sources", ()))
    parsed = parse_text(row["answer"], [source.id for source in sources], citation_base)
    return Answer(
        row["system"],
        row["query_id"],
        row["query"],
        row["answer"],
        parsed.sentences,
        sources=sources or None,
        reference=Reference(row["reference"]) if row.get("reference") else None,
        group=row.get("group"),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, default=DATA)
    for flag in ("--dev", "--fit", "--speed"):
        parser.add_argument(flag, action="store_true")
    given = parser.parse_args()
    if given.speed:
        return speed(llmfao(given.data))
    sets = {
        "CrowdRAG-25": Votes.of(crowdrag25(given.data), citation_base=0),
        "LLMFAO": Votes.of(llmfao(given.data)),
        "MTRAG": Votes.of(mtrag(given.data)),
    }
    if given.dev:
        sets = {name: votes.only(_is_dev(votes)) for name, votes in sets.items()}
    weights = {
        name: round(float(w), 3) + 0.0 for name, w in zip(TRAITS, fit(list(sets.values())), strict=True)
    }
    print(weights)
    if given.fit:
        shipped = Path(str(files("ragjury.judges.battles"))) / "weights.json"
        shipped.write_text(json.dumps(weights, indent=2) + "\n", encoding="utf-8")
    else:
        report(sets, given.dev)


if __name__ == "__main__":
    main()
