"""Counts the claims that are garbled or no claims, in a sample of 200 from real answers.

    python -m benchmarks.claim_quality                  # a few seconds
    python -m benchmarks.claim_quality --against DIR    # also a copy of another commit, unpacked in DIR
    python -m benchmarks.claim_quality --unlabelled     # show the sampled claims that have no label

Each set's documents are halved by hash. The rules were written with one half in view, and the sample
is the claims of the other half that have the lowest hashes. `claim_quality.json` has a label for each
hash (model-labelled), and no text. A claim is
- garbled if it is ungrammatical where its sentence is not, says what its sentence does not, or has lost
  a subject, a limit or a lead-in that it needs. A pronoun that the answer wrote is no fault;
- no claim if it is a heading, a courtesy, a refusal, a remark about the sources or a marker.
"""

import argparse
import gzip
import hashlib
import json
import os
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
LABELS = Path(__file__).with_suffix(".json")
# Once a sample has been used to mend the rules, its answers go under "seen", and this is raised.
DRAW = 3
ANSWERS_PER_SET = 80

# The other commit runs this, so it uses only what both have.
_DECOMPOSE = """
import json, sys
from ragjury.claims import decompose, parse_text
found = []
for answer in json.load(sys.stdin):
    sentences = parse_text(answer["text"], [str(n) for n in range(1, 30)]).sentences
    claims = decompose(sentences, answer["query"], answer["history"])
    said = [sentence.text for sentence in sentences]
    found.append([[c.text, said[max(0, c.sentences[0] - 1) : c.sentences[0] + 1]] for c in claims])
json.dump(found, sys.stdout)
"""


@dataclass(frozen=True)
class RealAnswer:
    document: str
    query: str
    text: str
    history: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Sampled:
    """`context` is the claim's sentence and the one before it."""

    key: str
    source: str
    query: str
    context: Sequence[str]
    claim: str


def rows(path: Path) -> Iterator[dict[str, Any]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def mtrag(data: Path) -> Iterator[RealAnswer]:
    whole = json.loads((data / "mtrag/human_eval.json").read_text(encoding="utf-8"))
    turns = {task["task_id"]: [(t["speaker"], t["text"]) for t in task["input"]] for task in whole["tasks"]}
    for row in whole["evaluations"]:
        *history, (_, query) = turns[row["task_id"]]
        if row["model_id"] != "reference":
            yield RealAnswer(row["task_id"].partition("<")[0], query, row["model_response"], tuple(history))


def expertqa(data: Path) -> Iterator[RealAnswer]:
    for row in rows(data / "expertqa/expertqa.jsonl"):
        for answer in row["answers"].values():
            yield RealAnswer(row["question"], row["question"], answer["answer_string"])


def ragtruth(data: Path) -> Iterator[RealAnswer]:
    for row in rows(data / "labelled/ragtruth_answers.jsonl.gz"):
        yield RealAnswer(row["doc_id"], row.get("query") or "", row["claim"])


def crowdrag(data: Path) -> Iterator[RealAnswer]:
    for row in rows(data / "crowdrag25/responses.jsonl"):
        if row["kind"] != "human":
            yield RealAnswer(row["topic"], row.get("query") or "", row["text"])


def memerag(language: str) -> Callable[[Path], Iterator[RealAnswer]]:
    def read(data: Path) -> Iterator[RealAnswer]:
        for row in rows(data / f"memerag/{language}.jsonl"):
            yield RealAnswer(
                str(row["query_id"]), row["query"], " ".join(s["sentence"] for s in row["answer"])
            )

    return read


def citecheck(data: Path) -> Iterator[RealAnswer]:
    for row in rows(data / "labelled/citecheck_zh.jsonl.gz"):
        yield RealAnswer(row["query"], row["query"], row["claim"])


# Each set with the number of claims taken from it.
SETS = {
    "mtrag": (mtrag, 25),
    "ExpertQA": (expertqa, 25),
    "RAGTruth": (ragtruth, 25),
    "CrowdRAG": (crowdrag, 25),
    "MEMERAG de": (memerag("de"), 35),
    "MEMERAG fr": (memerag("fr"), 35),
    "CiteCheck zh": (citecheck, 30),
}


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:12]


def is_held_out(answer: RealAnswer) -> bool:
    return int(digest(answer.document), 16) % 2 == 1


def claims_of(answers: Sequence[RealAnswer], commit: Path | None) -> list[list[tuple[str, list[str]]]]:
    environment = os.environ | ({"PYTHONPATH": str(commit / "engine")} if commit else {})
    reply = subprocess.run(
        [sys.executable, "-c", _DECOMPOSE],
        input=json.dumps([asdict(answer) for answer in answers]),
        stdout=subprocess.PIPE,
        text=True,
        env=environment,
        check=True,
    )
    return json.loads(reply.stdout)


def sample(data: Path, seen: Container[str], commit: Path | None = None) -> list[Sampled]:
    """A claim that two commits both make has one hash, so their samples share most of it."""
    chosen = []
    for source, (read, _) in SETS.items():
        unseen = (a for a in read(data) if is_held_out(a) and digest(a.query, a.text) not in seen)
        drawn = sorted(unseen, key=lambda answer: digest(DRAW, answer.query, answer.text))
        chosen += [(source, answer) for answer in drawn[:ANSWERS_PER_SET]]
    claims = [
        Sampled(digest(DRAW, answer.query, answer.text, claim), source, answer.query, context, claim)
        for (source, answer), found in zip(chosen, claims_of([a for _, a in chosen], commit), strict=True)
        for claim, context in found
    ]
    claims.sort(key=lambda claim: claim.key)
    return [c for source, (_, size) in SETS.items() for c in [c for c in claims if c.source == source][:size]]


def report(name: str, claims: Sequence[Sampled], labels: dict[str, str]) -> None:
    counts = Counter(labels.get(claim.key, "unlabelled") for claim in claims)
    bad = Counter(claim.source for claim in claims if labels.get(claim.key) in ("garbled", "no claim"))
    share = f"{bad.total() / max(1, len(claims) - counts['unlabelled']):.1%}"
    kinds = ", ".join(f"{counts[kind]} {kind}" for kind in ("garbled", "no claim", "unlabelled"))
    print(f"{name}: {share} of {len(claims)} claims ({kinds})")
    print("  " + ", ".join(f"{source} {bad[source]}/{size}" for source, (_, size) in SETS.items()))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--data", type=Path, default=DATA, help="the folder that holds the data sets")
    parser.add_argument("--against", type=Path, help="a folder that holds another commit")
    parser.add_argument("--unlabelled", action="store_true", help="show the claims that have no label")
    options = parser.parse_args()
    stored = json.loads(LABELS.read_text(encoding="utf-8"))
    labels = {key: label for label, keys in stored["labels"].items() for key in keys}
    samples = {"now": sample(options.data, stored["seen"])}
    if options.against:
        samples[options.against.name] = sample(options.data, stored["seen"], options.against)
    for name, claims in samples.items():
        report(name, claims, labels)
    if options.unlabelled:
        waiting = {c.key: c for claims in samples.values() for c in claims if c.key not in labels}
        for _, claim in sorted(waiting.items()):
            print(json.dumps(asdict(claim), ensure_ascii=False))


if __name__ == "__main__":
    main()
