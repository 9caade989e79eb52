"""WikiVideo's articles, with three people's votes on each claim."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

from judge_training.examples import Example
from judge_training.files import read_json

SYSTEMS = ("qwen3_llm_only", "qwen_72b_cag", "qwen_72b_rag")
DEVELOPMENT_TOPICS = ("Notre-Dame_fire", "2025_Canadian_federal_election")
HELD_OUT_TOPICS = (
    "Blue_Ghost_Mission_1",
    "Hurricane_Irma",
    "Launch_and_commissioning_of_the_James_Webb_Space_Telescope",
)


@dataclass(frozen=True)
class Article:
    """One system's answer, with its claims against the reference and the reverse."""

    topic: str
    answer: str
    reference: str
    precision: tuple[Example, ...]
    recall: tuple[Example, ...]


def articles(data: Path) -> Iterator[Article]:
    folder = data / "wikivideo/human_claims"
    for system in SYSTEMS:
        answers, references = (
            [read_json(file) for file in sorted(folder.glob(f"{system}.{side}.*.json"))]
            for side in ("prediction", "reference")
        )
        for topic in answers[0]:
            answer, reference = answers[0][topic]["prediction"], references[0][topic]["reference"]
            precision = _voted(topic, reference, [annotator[topic]["claims"] for annotator in answers])
            recall = _voted(topic, answer, [{"": annotator[topic]["claims"]} for annotator in references])
            yield Article(topic, answer, reference, tuple(precision), tuple(recall))


def wikivideo(data: Path) -> Iterator[Example]:
    for article in articles(data):
        yield from article.precision + article.recall


def _voted(topic: str, evidence: str, annotators: list[dict[str, list[dict[str, Any]]]]) -> Iterator[Example]:
    for sentence in annotators[0]:
        for rows in zip(*(annotator[sentence] for annotator in annotators), strict=True):
            if votes := [float(row["judgment"]) for row in rows if row["judgment"] is not None]:
                yield Example(rows[0]["claim"], (evidence,), mean(votes), "wikivideo", topic)
