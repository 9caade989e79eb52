"""Ranks nine mock systems that are built from real medical questions, as ARES's paper does.

    python -m benchmarks.mock_systems [--judge SPEC] [--development] [--seeds 200] [--data DIR]

Every question's true abstract is a positive. Every other question gives a random abstract as a negative,
and the rest a near miss. The verdicts are kept in benchmarks/.cache, so a second run loads no model.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

from benchmarks import triples
from benchmarks.recorded import CACHE
from judge_training.files import DATA
from ragjury import Project
from ragjury.cli.console import progress_display
from ragjury.training.mock_systems.results import MockTest

LABELS = 300
# 300 labels are a tenth of such a system.
LARGE = 3000
TAU, COVERAGE = 0.9, 0.93


def table(labelled: Sequence[triples.Labelled]) -> list[dict[str, object]]:
    """The rows of an ARES file."""
    questions = dict.fromkeys(row.group for row in labelled)
    negative = {question: ("random", "near")[number % 2] for number, question in enumerate(questions)}
    return [
        {
            "Query": row.triple.query,
            "Document": row.triple.passage,
            "Context_Relevance_Label": int(row.origin == "gold"),
        }
        for row in labelled
        if row.origin in ("gold", negative[row.group])
    ]


def show(title: str, test: MockTest) -> None:
    print(f"\n{title}\n")
    print("| Method | Labels in all | Tau | Worst tenth | Coverage | Width |\n|---|---|---|---|---|---|")
    for row in test.rankings:
        if row.tau is not None:
            tau = f"{row.tau:.3f} ± {row.tau_error or 0:.3f} | {row.tau_low:.2f}"
            print(f"| {row.title} | {row.labels:,} | {tau} | {row.coverage:.1%} | {row.width:.3f} |")
    own = test.rankings[0]
    met = (own.tau or 0) >= TAU and (own.coverage or 0) >= COVERAGE
    least = min(system.coverage["calibrated"] for system in test.systems)
    print(f"\nTau of {TAU} and coverage of {COVERAGE:.0%}: {'met' if met else 'MISSED'}.", end=" ")
    print(f"The system that was covered least often: {least:.1%}.", *test.notes, sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--judge", default="default")
    parser.add_argument("--development", action="store_true", help="BioASQ in place of PubMedQA")
    parser.add_argument("--seeds", type=int, default=200)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--project", type=Path, default=CACHE.parent / "mock_systems")
    given = parser.parse_args()
    rows = table(triples.medical("development" if given.development else "reported", given.data))
    training = Project(given.project).training
    for title, size in (("As in the paper", None), (f"Independent systems of {LARGE:,} rows", LARGE)):
        with progress_display() as progress:
            test = training.mock_systems(
                rows, judge=given.judge, labels=LABELS, seeds=given.seeds, size=size, progress=progress
            )
        show(title, test)
    print(f"\nJudge: {test.signature}")
    for supply in test.supplies:
        right = "" if supply.accuracy is None else f", right on {supply.accuracy:.1%}"
        print(f"{supply.title}: {supply.checks} checks, {supply.failed} failed{right}")


if __name__ == "__main__":
    main()
