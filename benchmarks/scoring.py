"""Scores the 15 WikiVideo answers from the command line, and measures memory, time and a rerun.

    python -m benchmarks.scoring [--data DIR] [--project DIR] [--peer N]

The peer is transformers' `pipeline` over each claim and its whole article. It is run on N of the claims that
people labelled in the same answers, and its time is scaled to the checks that ragjury judged.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from sklearn.metrics import balanced_accuracy_score

from benchmarks import labelled
from benchmarks.speed import Peer
from ragjury import Project
from ragjury.judges import catalog


def measure(*arguments: object) -> tuple[dict[str, Any], float, float]:
    """Run a command, and return its JSON, its seconds and its peak resident memory in GB."""
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as output:
        command = [sys.executable, "-m", "ragjury", *map(str, arguments), "--json"]
        process = psutil.Popen(command, stdout=output)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        output.seek(0)
        return json.load(output), time.perf_counter() - start, peak / 1e9


def peer(data: Path, count: int) -> tuple[float, float]:
    """Its seconds for a claim, loading apart, and its balanced accuracy."""
    examples, pipeline = labelled.sample(labelled.wikivideo(data), count // 2), Peer(catalog.MULTILINGUAL)
    start = time.perf_counter()
    said = pipeline.supported([(e.check.evidence[0].text, e.check.claim) for e in examples])
    seconds = (time.perf_counter() - start) / len(examples)
    return seconds, balanced_accuracy_score([e.label for e in examples], said)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure a scoring run on WikiVideo.")
    parser.add_argument("--data", type=Path, default=labelled.DATA, help="the folder of labelled sets")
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
        report, first, memory = measure(*command)
        again, second, memory_again = measure(*command)
        judged = sum(cost.checks for cost in Project(options.project or scratch).judges.costs().values())
    means = [row for row in report["systems"] if "f1" not in row["metric"]]
    print(f"{sum(row['scored'] for row in means)} terms scored, {sum(row['failed'] for row in means)} failed")
    print(f"first run  {first:6.1f} s  {memory:.2f} GB")
    print(f"rerun      {second:6.1f} s  {memory_again:.2f} GB  {first / second:.0f}x as fast")
    print(f"same report: {again == report}")
    each, accuracy = peer(options.data, options.peer)
    print(f"pipeline   {each * judged:6.1f} s for {judged} checks  {each * judged / first:.1f}x as slow")
    print(f"its balanced accuracy on {options.peer} claims: {accuracy:.3f}")


if __name__ == "__main__":
    main()
