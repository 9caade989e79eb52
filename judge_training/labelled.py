"""The sets whose claims are labelled as supported or not, and their split into training and held-out sides.

MEMERAG is not among them: its authors ask that nothing be trained on it.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from scipy.cluster.hierarchy import DisjointSet

from judge_training.examples import Example
from judge_training.files import read_lines, read_set
from judge_training.wikivideo import DEVELOPMENT_TOPICS, HELD_OUT_TOPICS, wikivideo
from ragjury.records import digest

_HELD_OUT_PERCENT = 30
_MARKER = re.compile(
    r"\s*\[\d+(?:[,;–-] ?\d+)*\]|\s*[(\[](?:(?:see|from|source:) )?passages? ?\d[^()\[\]]{0,40}[)\]]",
    re.IGNORECASE,
)
_BULLET = re.compile(r"^\s*(?:\d{1,2}[.)]|[-*•+])\s+")


@dataclass(frozen=True)
class LabelledSet:
    """A set's loader, and what the model card says of it."""

    load: Callable[[Path], Iterable[Example]]
    source: str
    licence: str
    labelled_by: str = "people"


def labelled(data: Path) -> Iterator[Example]:
    """Yield every example of every set, of both sides."""
    for labelled_set in SETS.values():
        yield from labelled_set.load(data)


def training_side(data: Path) -> list[Example]:
    return [example for example in labelled(data) if not is_held_out(example)]


def is_held_out(example: Example) -> bool:
    """Return whether the example's document is kept for measuring. Examples made from it go with it."""
    return is_held_out_document(example.document)


def is_held_out_document(document: str) -> bool:
    if document in DEVELOPMENT_TOPICS + HELD_OUT_TOPICS:
        return document in HELD_OUT_TOPICS
    return int(digest(document)[:8], 16) % 100 < _HELD_OUT_PERCENT


def without_markers(claim: str) -> str:
    """Return the claim without its citation markers and its bullet or list number."""
    return _BULLET.sub("", _MARKER.sub("", claim)).strip()


def _rows(name: str, data: Path) -> Iterator[Example]:
    for row in read_set(data, name):
        if row["evidence"] and not row.get("lead_in") and (claim := without_markers(row["claim"])):
            yield Example(
                claim,
                tuple(row["evidence"]),
                float(row["label"]),
                name,
                row["doc_id"],
                row["lang"],
                query=row.get("query", ""),
                contradicted=any("Conflict" in kind for kind in row["types"]) if row.get("types") else None,
            )


def _factcg(data: Path) -> list[Example]:
    """Its rows have an id for each claim, and several claims are made of one text."""
    return _with_shared_texts_joined(list(_rows("factcg_doc", data)))


def _wice(data: Path) -> list[Example]:
    """`bearing` is the smallest of the sets of sentences that people marked."""
    return _with_shared_texts_joined(
        [
            Example(
                without_markers(row["claim"]),
                ("\n\n".join(row["evidence"]),),
                float(row["label"] == "supported"),
                "wice",
                row["meta"]["id"],
                bearing=tuple(
                    row["evidence"][i]
                    for i in sorted(min(filter(None, row["supporting_sentences"]), key=len, default=[]))
                ),
            )
            for row in read_lines(data / "wice/claim_dev.jsonl")
        ]
    )


def _factcheck(data: Path) -> list[Example]:
    response_of = {
        claim: digest(row["prompt"])
        for row in read_lines(data / "factcheck_bench/responses.jsonl")
        for sentence in row["sentences"].values()
        for claim in sentence["claims"]
    }
    return _with_shared_texts_joined(
        [
            Example(
                without_markers(row["claim"]),
                (row["evidence"],),
                float(row["stance"] == "completely-support"),
                "factcheck_bench",
                response_of.get(row["claim"], digest(row["claim"])),
                contradicted=None if row["stance"] == "completely-support" else row["stance"] == "refute",
            )
            for row in read_lines(data / "factcheck_bench/claim_evidence_stance.jsonl")
            if row["evidence"].strip()
        ]
    )


def _expertqa(data: Path) -> list[Example]:
    """Only the sentences whose citations come with the text of a passage can be judged."""
    return _with_shared_texts_joined(
        [
            Example(
                without_markers(claim["claim_string"]),
                passages,
                float(claim["support"] == "Complete"),
                "expertqa",
                digest(row["question"]),
                query=row["question"].strip(),
            )
            for row in read_lines(data / "expertqa/expertqa.jsonl")
            for answer in row["answers"].values()
            for claim in answer["claims"]
            if claim["support"] in ("Complete", "Incomplete", "Partial")
            and (passages := tuple(filter(None, (c.partition("\n")[2].strip() for c in claim["evidence"]))))
        ]
    )


def _with_shared_texts_joined(examples: list[Example]) -> list[Example]:
    """Give documents that share a claim or a source the first of their ids, so that they stay on one side."""
    documents = DisjointSet(example.document for example in examples)
    first_seen: dict[str, str] = {}
    for example in examples:
        for text in (example.claim, *example.evidence):
            documents.merge(example.document, first_seen.setdefault(text, example.document))
    return [replace(example, document=min(documents.subset(example.document))) for example in examples]


SETS = {
    "ragtruth_qa": LabelledSet(partial(_rows, "ragtruth_qa"), "ParticleMedia/RAGTruth", "MIT"),
    "ragtruth_summary": LabelledSet(partial(_rows, "ragtruth_summary"), "ParticleMedia/RAGTruth", "MIT"),
    "ragtruth_data2txt": LabelledSet(partial(_rows, "ragtruth_data2txt"), "ParticleMedia/RAGTruth", "MIT"),
    "factcg_doc": LabelledSet(_factcg, "derenlei/FactCG", "MIT", "a model"),
    "summedits": LabelledSet(partial(_rows, "summedits"), "salesforce/factualNLG", "Apache-2.0"),
    "qafeedback_faith": LabelledSet(
        partial(_rows, "qafeedback_faith"), "allenai/FineGrainedRLHF", "Apache-2.0"
    ),
    "storysumm": LabelledSet(partial(_rows, "storysumm"), "melaniesubbiah/storysumm", "MIT"),
    "clapnq_faith": LabelledSet(partial(_rows, "clapnq_faith"), "IBM/InspectorRAGet", "Apache-2.0"),
    "citecheck_zh": LabelledSet(partial(_rows, "citecheck_zh"), "xzy-xzy/CiteCheck", "MIT", "not stated"),
    "wice": LabelledSet(_wice, "ryokamoi/wice", "ODC-BY, text CC BY-SA"),
    "factcheck_bench": LabelledSet(_factcheck, "yuxiaw/Factcheck-GPT", "Apache-2.0"),
    "expertqa": LabelledSet(_expertqa, "chaitanyamalaviya/ExpertQA", "MIT"),
    "wikivideo": LabelledSet(wikivideo, "alexmartin1722/mirage", "MIT"),
}
