"""Compares ways of making claims with the claims that WikiVideo and Factcheck-Bench supply.

    python -m benchmarks.decomposition            # no model, a few seconds
    python -m benchmarks.decomposition --models   # also a small generator, and entailment

The rules were written with three WikiVideo topics and every other Factcheck-Bench response in
view. Only the remainder is measured here.
"""

import argparse
import json
import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from judge_training.files import DATA
from judge_training.wikivideo import SYSTEMS
from ragjury.claims import DECOMPOSER, decompose
from ragjury.claims.english.lexicon import lemmas
from ragjury.records import Sentence
from ragjury.text.english_words import words

TOPICS = ("2025_Canadian_federal_election", "Blue_Ghost_Mission_1")
GENERATOR = "google/flan-t5-base"
ENTAILMENT = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
SAMPLE = 30
PROMPT = """Split the sentence into short sentences that each state one fact.

Sentence: The old mill, built in 1820, grinds wheat and rye.
Facts: The old mill was built in 1820. The old mill grinds wheat. The old mill grinds rye.

Sentence: Ana Ruiz, a painter, was born in Vigo in 1950 and later moved to Lyon.
Facts: Ana Ruiz is a painter. Ana Ruiz was born in Vigo. Ana Ruiz was born in 1950. Ana Ruiz moved to Lyon.

Sentence: {}
Facts:"""
FUNCTION_WORDS = words(
    """a an the this that these those it its he his she her they their them there be have do and or but as
    of in on at by to for from with which who whom where while also both well however additionally
    furthermore moreover s"""
)


@dataclass(frozen=True)
class Case:
    """A sentence, the text before it and its query, and the claims that the data set gives for it."""

    sentence: str
    before: tuple[str, ...]
    query: str
    given: tuple[str, ...]


Method = Callable[[Case], Sequence[str]]


def wikivideo(data: Path) -> dict[str, list[Case]]:
    folder = data / "wikivideo"
    references = json.loads((folder / "references.json").read_text(encoding="utf-8"))
    systems = [json.loads((folder / f"predictions/{s}.json").read_text(encoding="utf-8")) for s in SYSTEMS]
    answers = [system[topic] for system in systems for topic in TOPICS]
    articles = [references[topic] for topic in TOPICS]
    return {
        "WikiVideo answers": [case for a in answers for case in _cases(a["sentences"], a["claims"])],
        "WikiVideo references": [
            case for a in articles for case in _cases(a["original_article"], a["claims"])
        ],
    }


def factcheck(data: Path) -> list[Case]:
    cases = []
    for line in (data / "factcheck_bench/responses.jsonl").read_text(encoding="utf-8").splitlines()[1::2]:
        row = json.loads(line)
        sentences = list(row["sentences"].values())
        cases += _cases([s["text"] for s in sentences], [s["claims"] for s in sentences], row["prompt"])
    return cases


def _cases(sentences: list[str], claims: list[list[str]], query: str = "") -> list[Case]:
    pairs = enumerate(zip(sentences, claims, strict=True))
    # WikiVideo's `original_article` repeats its sentences; each counts once.
    first = ((i, text, given) for i, (text, given) in pairs if given and text not in sentences[:i])
    return [Case(text, tuple(sentences[:i]), query, tuple(given)) for i, text, given in first]


def by_rules(case: Case) -> list[str]:
    claims = decompose([Sentence(text) for text in (*case.before, case.sentence)], case.query)
    return [claim.text for claim in claims if len(case.before) in claim.sentences]


def by_generator(cases: Sequence[Case]) -> Method:
    """Ask the generator about all the cases in one batch, and return a look-up of its replies."""
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(GENERATOR)
    prompts = tokenizer([PROMPT.format(case.sentence) for case in cases], padding=True, return_tensors="pt")
    replies = AutoModelForSeq2SeqLM.from_pretrained(GENERATOR).generate(**prompts, max_new_tokens=96)
    texts = dict(zip(cases, tokenizer.batch_decode(replies, skip_special_tokens=True), strict=True))
    return lambda case: list(dict.fromkeys(re.split(r"(?<=[a-z\d)]\.) (?=[A-Z])", texts[case])))


def load_entailment() -> Callable[[Case, str], bool]:
    """The premise is the sentence and the one before it, which a resolved pronoun may need."""
    from transformers import pipeline

    classify = pipeline("text-classification", model=ENTAILMENT, dtype="float32")

    def entails(case: Case, claim: str) -> bool:
        premise = " ".join([*case.before[-1:], case.sentence])
        return bool(classify([{"text": premise, "text_pair": claim}])[0]["label"] == "entailment")

    return entails


def content_words(text: str) -> set[str]:
    found = re.findall(r"\w+", text.lower())
    stems = {lemmas(word).get("VERB", lemmas(word).get("NOUN", (word,)))[0] for word in found}
    return stems - FUNCTION_WORDS


def soft_match(claims: Sequence[str], others: Sequence[str]) -> list[float]:
    """Return, for each claim, its best F1 of content words with any of `others`."""
    sets = [content_words(other) for other in others]
    return [
        max((2 * len(own & other) / max(1, len(own) + len(other)) for other in sets), default=0.0)
        for own in map(content_words, claims)
    ]


def measure(cases: Sequence[Case], outputs: Sequence[Sequence[str]]) -> dict[str, float]:
    """`dropped` is over each sentence's content words; `added`, over those of its claims."""
    precision: list[float] = []
    recall: list[float] = []
    dropped: list[float] = []
    added: list[float] = []
    for case, claims in zip(cases, outputs, strict=True):
        precision += soft_match(claims, case.given)
        recall += soft_match(case.given, claims)
        used = content_words(" ".join(claims))
        available = content_words(" ".join([case.query, *case.before, case.sentence]))
        dropped += [word not in used for word in content_words(case.sentence)]
        added += [word not in available for word in used]
    columns = {"precision": precision, "recall": recall, "dropped": dropped, "added": added}
    return {"claims": mean(map(len, outputs))} | {name: mean(values) for name, values in columns.items()}


def report(
    title: str,
    cases: Sequence[Case],
    methods: dict[str, Method],
    entails: Callable[[Case, str], bool] | None = None,
) -> None:
    print(f"\n{title}: {len(cases)} sentences")
    for name, method in methods.items():
        outputs = [method(case) for case in cases]
        line = "  ".join(f"{column} {value:.3f}" for column, value in measure(cases, outputs).items())
        if entails:
            verdicts = [entails(case, c) for case, claims in zip(cases, outputs, strict=True) for c in claims]
            line += f"  entailed {sum(verdicts)}/{len(verdicts)}"
        print(f"  {name:10} {line}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--data", type=Path, default=DATA, help="the folder that holds the data sets")
    parser.add_argument(
        "--models", action="store_true", help="also run the generator and the entailment model"
    )
    options = parser.parse_args()
    sets = wikivideo(options.data) | {"Factcheck-Bench": factcheck(options.data)}
    methods: dict[str, Method] = {
        "given": lambda case: case.given,
        "sentences": lambda case: [case.sentence],
        DECOMPOSER: by_rules,
    }
    for title, cases in sets.items():
        report(title, cases, methods)
    if options.models:
        sample = random.Random(0).sample([case for cases in sets.values() for case in cases], SAMPLE)
        report(
            "Sample of all three", sample, methods | {"generator": by_generator(sample)}, load_entailment()
        )


if __name__ == "__main__":
    main()
