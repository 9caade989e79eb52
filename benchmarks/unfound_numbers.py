"""Counts the claims that the check of numbers and names rejects, and the wrong numbers that find a step.

    python -m benchmarks.unfound_numbers      # under a minute; it loads no model

Documents are split by hash. Those that the judge holds out are not read. The rules were written with half
of the rest in view, and this reads the other half.
"""

import argparse
import random
import time
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from judge_training.examples import Example
from judge_training.labelled import SETS
from ragjury.judges.numbers import work_out
from ragjury.judges.numbers.figures import COUNTABLE, figures
from ragjury.judges.support.identifiers import unfound_identifiers
from ragjury.records import Source, digest
from ragjury.text.statements import Statement, statements

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
NAMES = ("ragtruth_qa", "ragtruth_summary", "ragtruth_data2txt", "citecheck_zh", "summedits", "factcg_doc")
FIRST_UNSEEN = 65


@cache
def read(evidence: tuple[str, ...]) -> list[Statement]:
    return [s for i, text in enumerate(evidence) for s in statements(Source.from_text(str(i), text))]


def with_wrong_number(
    claim: str, evidence: Sequence[Statement], rng: random.Random
) -> tuple[str, str] | None:
    """Return the claim with a whole number changed by 15% or more to one that the evidence lacks."""
    whole = [
        figure
        for figure in figures(claim)
        if figure.kind == "amount" and claim[slice(*figure.numeral)].isdigit() and figure.value > COUNTABLE
    ]
    if not whole:
        return None
    figure = rng.choice(whole)
    wrong = round(figure.value * rng.choice([rng.uniform(0.4, 0.85), rng.uniform(1.2, 2.5)]))
    if wrong <= COUNTABLE or any(wrong in given.values for s in evidence for given in figures(s.text)):
        return None
    return f"{claim[: figure.numeral[0]]}{wrong}{claim[figure.numeral[1] :]}", str(wrong)


def measure(name: str, examples: Sequence[Example]) -> str:
    counts: Counter[str] = Counter()
    rng, seconds = random.Random(0), 0.0
    for example in examples:
        evidence, side = read(example.evidence), "true" if example.support else "false"
        start = time.process_time()
        working = work_out(example.claim, evidence, example.query)
        seconds += time.process_time() - start
        counts[side] += 1
        counts[f"{side} by number"] += bool(working.unfound or working.wrong)
        counts[f"{side} by name"] += bool(unfound_identifiers(example.claim, example.evidence))
        counts["steps"] += bool(working.steps)
        if example.support and (changed := with_wrong_number(example.claim, evidence, rng)):
            steps = work_out(changed[0], evidence, example.query).steps
            counts["changed"] += 1
            counts["chance"] += any(changed[1] in step.reason for step in steps)
    cells = (
        name,
        *(f"{counts[f'{side} by number']} of {counts[side]}" for side in ("true", "false")),
        f"{counts['true by name']}, {counts['false by name']}",
        f"{counts['steps'] / len(examples):.1%}",
        f"{counts['chance']} of {counts['changed']}",
        f"{1000 * seconds / len(examples):.2f}",
    )
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, default=DATA)
    data = parser.parse_args().data
    print("| Set | Supported, vetoed | Unsupported, vetoed | By a name | With a step | By chance | ms |")
    print("|---" * 7 + "|")
    for name in NAMES:
        examples = SETS[name].load(data)
        print(measure(name, [e for e in examples if int(digest(e.document)[:8], 16) % 100 >= FIRST_UNSEEN]))


if __name__ == "__main__":
    main()
