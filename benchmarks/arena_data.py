"""Loads the sets in which people chose between two answers: LLMFAO and CrowdRAG-25.

They are not shipped with ragjury. docs/measurements.md credits each.
"""

import csv
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ragjury.records import Vote

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
_SHARES = {"left": 1.0, "right": 0.0, "tie": 0.5, "a": 1.0, "b": 0.0, "n": 0.5, None: None}


@dataclass(frozen=True)
class Contest:
    """`answers` are rows of ragjury's own format. Every vote has its query and its two texts.

    `judges` holds each model's votes. In CrowdRAG-25 a pair may be voted on in both orders.
    """

    answers: list[dict[str, Any]]
    people: list[Vote]
    judges: Mapping[str, list[Vote]]


def llmfao(data: Path = DATA) -> Contest:
    """59 systems on 13 prompts, with no sources. The judges are `gpt4` and `gpt3`."""
    folder = data / "llmfao"
    pairs = {str(row["id"]): row for row in _lines(folder / "pairs-crowd.jsonl")}

    def votes(name: str, rater: str) -> list[Vote]:
        with (folder / name).open(encoding="utf-8", newline="") as file:
            return [
                Vote(
                    row["left"],
                    row["right"],
                    _SHARES[row["winner"]],
                    query_id=row["prompt"],
                    human=not rater,
                    rater=rater,
                    query=pairs[row["id"]]["text"],
                    texts=(pairs[row["id"]]["result_x"], pairs[row["id"]]["result_y"]),
                )
                for row in csv.DictReader(file)
            ]

    people = votes("crowd-comparisons.csv", "")
    answers = {
        (system, vote.query_id): {
            "system": system,
            "query_id": vote.query_id,
            "query": vote.query,
            "answer": text,
        }
        for vote in people
        for system, text in zip((vote.first, vote.second), vote.texts or (), strict=True)
    }
    judges = {name: votes(f"{name}-crowd-comparisons.csv", name) for name in ("gpt4", "gpt3")}
    return Contest(list(answers.values()), people, judges)


def crowdrag25(data: Path = DATA) -> Contest:
    """Six systems on 65 topics, by overall quality. The judges are `combined` and `individual`.

    The answers' markers count sources from 0, so import them with `citation_base=0`.
    """
    folder = data / "crowdrag25"
    topics = {row["topic"]: row for row in _lines(folder / "retrieval.jsonl")}
    answers = {
        row["response"]: {
            "system": f"{row['kind']}-{row['style']}",
            "query_id": row["topic"],
            "query": topics[row["topic"]]["query"],
            "answer": row["text"],
            "sources": [
                {"id": id, "text": text}
                for id, text in zip(
                    topics[row["topic"]]["references_ids"],
                    topics[row["topic"]]["references_texts"],
                    strict=True,
                )
            ],
        }
        for row in _lines(folder / "responses.jsonl")
    }

    def vote(row: dict[str, Any], choice: str | None, rater: str) -> Vote:
        first, second = answers[row["response_a"]], answers[row["response_b"]]
        return Vote(
            first["system"],
            second["system"],
            _SHARES[choice and choice.lower()],
            query_id=row["query_id"],
            human=not rater,
            rater=rater,
            query=first["query"],
            texts=(first["answer"], second["answer"]),
        )

    rated, judged = _lines(folder / "ratings.jsonl"), _lines(folder / "llm_ratings.jsonl")
    people = [vote(row, choice, "") for row in rated for choice in row["quality_overall_vote"]]
    judges = {
        mode: [vote(row, row["quality_overall"], mode) for row in judged if row["inference"] == mode]
        for mode in ("combined", "individual")
    }
    return Contest(list(answers.values()), people, judges)


def _lines(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]
