"""Fixed samples of labelled claims, from documents that the default judge was not trained on.

The sets are not shipped with ragjury. docs/measurements.md credits each and describes the folder.

The data folder holds `labelled/NAME.jsonl.gz` (rows of `claim`, `evidence`, `label` and `doc_id`),
`wikivideo/human_claims/SYSTEM.SIDE.annotator_N.json`, `wice/claim_dev.jsonl`,
`factcheck_bench/claim_evidence_stance.jsonl`, `expertqa/expertqa.jsonl`, `memerag/{de,en,fr}.jsonl` and
`mtrag/human_eval.json`. Partial support counts as none.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from judge_training.changed_details import changes, claim_seeds
from judge_training.examples import Example
from judge_training.files import read_json, read_lines
from judge_training.labelled import SETS, is_held_out, without_markers
from ragjury.records import Check, Source, digest


@dataclass(frozen=True)
class Sample:
    title: str
    load: Callable[[Path], Iterable[Example]]
    per_label: int = 100

    def examples(self, data: Path) -> list[Example]:
        return balanced(self.load(data), self.per_label)


def is_supported(example: Example) -> bool:
    return (example.support or 0) > 0.5


def balanced(examples: Iterable[Example], per_label: int) -> list[Example]:
    """Draw the same examples on every machine, equally many of each label. Tied votes are left out."""
    distinct = {digest(e.claim, e.evidence): e for e in examples if e.support != 0.5}
    ordered = [distinct[key] for key in sorted(distinct)]
    sides = [[e for e in ordered if is_supported(e) == label] for label in (True, False)]
    count = min(per_label, *map(len, sides))
    return [example for side in sides for example in side[:count]]


def support_check(claim: str, texts: Iterable[str]) -> Check:
    return Check.support(claim, [Source.from_text(str(i), text) for i, text in enumerate(texts)], "together")


def held_out(name: str, data: Path) -> list[Example]:
    return [example for example in SETS[name].load(data) if is_held_out(example)]


def memerag(language: str, data: Path) -> Iterator[Example]:
    """Its authors ask that nothing be trained on this set, so all of it serves for measuring."""
    for row in read_lines(data / f"memerag/{language}.jsonl"):
        evidence = tuple(passage["text"] for passage in row["context"])
        for sentence in row["answer"]:
            if sentence["factuality"] in ("Supported", "Not Supported"):
                claim, support = without_markers(sentence["sentence"]), sentence["factuality"] == "Supported"
                yield Example(
                    claim, evidence, float(support), "memerag", row["query_id"], language, query=row["query"]
                )


def everyday(_data: Path) -> Iterator[Example]:
    """Yield the model-labelled cases in everyday.json: plain paraphrases and near misses."""
    for number, case in enumerate(read_json(Path(__file__).with_name("everyday.json"))):
        for label, support in (("supported", 1.0), ("unsupported", 0.0)):
            for claim in case[label]:
                yield Example(claim, (case["evidence"],), support, "everyday", str(number))


def changed(data: Path) -> Iterator[Example]:
    """Yield held-out claims with one detail changed, by the rules that also make examples for training."""
    examples = held_out("wikivideo", data) + held_out("factcheck_bench", data)
    for change in changes(list(claim_seeds(examples))):
        yield from (change.supported, change.unsupported)


def _held_out(name: str, title: str, per_label: int = 100) -> dict[str, Sample]:
    return {name: Sample(title, partial(held_out, name), per_label)}


SAMPLES = {
    **_held_out("ragtruth_qa", "RAGTruth QA"),
    **_held_out("ragtruth_summary", "RAGTruth summaries"),
    **_held_out("ragtruth_data2txt", "RAGTruth records"),
    "memerag_en": Sample("MEMERAG English", partial(memerag, "en")),
    "memerag_de": Sample("MEMERAG German", partial(memerag, "de")),
    "memerag_fr": Sample("MEMERAG French", partial(memerag, "fr")),
    **_held_out("citecheck_zh", "CiteCheck, Chinese"),
    **_held_out("wikivideo", "WikiVideo", 200),
    **_held_out("wice", "WiCE"),
    **_held_out("factcheck_bench", "Factcheck-Bench"),
    **_held_out("summedits", "SummEdits", 50),
    **_held_out("storysumm", "StorySumm", 50),
    **_held_out("expertqa", "ExpertQA", 50),
    "everyday": Sample("Everyday cases (model-labelled)", everyday, 50),
    "changed": Sample("One detail changed (by rule)", changed, 50),
}
