"""Scores the 15 WikiVideo answers from the command line, and measures memory, time and a rerun.

    python -m benchmarks.scoring [--data DIR] [--project DIR] [--peer N]

The peer is transformers' `pipeline` over each claim and its whole article. It is run on N of the claims that
people labelled in the same answers, and its time is scaled to the checks that ragjury judged.
"""

import argparse
import tempfile
import time
from pathlib import Path

from sklearn.metrics import balanced_accuracy_score

from benchmarks import labelled
from benchmarks.speed import Peer
from benchmarks.versions import WORKING_TREE
from judge_training.files import DATA
from judge_training.wikivideo import wikivideo
from ragjury import Project
from ragjury.judges import pinned_models


def peer(data: Path, count: int) -> tuple[float, float]:
    """Its seconds for a claim, loading apart, and its balanced accuracy."""
    examples, pipeline = labelled.balanced(wikivideo(data), count // 2), Peer(pinned_models.MULTILINGUAL)
    start = time.perf_counter()
    said = pipeline.supported([(e.evidence[0], e.claim) for e in examples])
    seconds = (time.perf_counter() - start) / len(examples)
    return seconds, balanced_accuracy_score([labelled.is_supported(e) for e in examples], said)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure a scoring run on WikiVideo.")
    parser.add_argument("--data", type=Path, default=DATA, help="the folder of labelled sets")
    parser.add_argument("--project", type=Path, help="a new folder in which to keep the project")
    parser.add_argument("--peer", type=int, default=150, help="the claims to run the peer on")
    options = parser.parse_args()
    files = options.data / "wikivideo"
    with tempfile.TemporaryDirectory() as scratch:
        command = [
            "score",
            *sorted(files.glob("predictions/*.json")),
            "--references",
            files / "references.json",
        ]
        command += ["--project", options.project or scratch]
        first, again = WORKING_TREE.run(*command), WORKING_TREE.run(*command)
        judged = sum(cost.checks for cost in Project(options.project or scratch).judges.costs().values())
    means = [row for row in first.output["systems"] if "f1" not in row["metric"]]
    print(f"{sum(row['scored'] for row in means)} terms scored, {sum(row['failed'] for row in means)} failed")
    print(f"first run  {first.seconds:6.1f} s  {first.gigabytes:.2f} GB")
    ratio = first.seconds / again.seconds
    print(f"rerun      {again.seconds:6.1f} s  {again.gigabytes:.2f} GB  {ratio:.0f}x as fast")
    print(f"same report: {again.output == first.output}")
    each, accuracy = peer(options.data, options.peer)
    seconds = each * judged
    print(f"pipeline   {seconds:6.1f} s for {judged} checks  {seconds / first.seconds:.1f}x as slow")
    print(f"its balanced accuracy on {options.peer} claims: {accuracy:.3f}")


if __name__ == "__main__":
    main()
