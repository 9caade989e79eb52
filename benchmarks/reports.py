"""How often --fail-if-worse fails on simulated scores, and what a report on many answers costs.

python -m benchmarks.reports gates
python -m benchmarks.reports size [--answers N] [--project DIR]
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ragjury import Project
from ragjury.metrics import METRICS
from ragjury.records import Check, Verdict
from ragjury.reports.comparison_rule import fall_of
from ragjury.stats.intervals import difference_interval

CLAIMS, RUNS = 5, 2000


def gates() -> None:
    """A change touches each claim with a chance of 0.3, and draws it anew with less chance of support."""
    rng = np.random.default_rng(0)
    print("queries  true fall  interval alone  gate")
    for queries in (20, 100):
        for fall in (0, 0.05, 0.1, 0.15):
            ease = rng.uniform(0.5, 1, (RUNS, queries, 1))
            before, touched, anew = rng.random((3, RUNS, queries, CLAIMS))
            after = np.where(touched < 0.3, anew < ease - fall / 0.3, before < ease)
            clusters, real, failed = [str(query) for query in range(queries)], 0, 0
            for changes in after.mean(axis=2) - (before < ease).mean(axis=2):
                real += difference_interval(changes).high < 0
                failed += fall_of(changes.tolist(), clusters, 0.95) is not None
            print(f"{queries:7}  {fall:9.2f}  {real / RUNS:14.1%}  {failed / RUNS:.1%}")


class Coin:
    """Stands in for a judge: a report's cost does not depend on the verdicts being right."""

    signature, batch_size = "coin", 20_000

    def judge(self, checks: Sequence[Check]) -> list[Verdict]:
        return [Verdict(check.id, "ok", check.id[0] > "4", 0.5) for check in checks]


def size(folder: Path, answers: int) -> None:
    project = Project(folder)
    if not project.exists():
        folder.mkdir(parents=True, exist_ok=True)
        rows = (_answer(system, number) for system in ("old", "new") for number in range(answers // 2))
        (folder / "answers.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
        project.import_files(folder / "answers.jsonl")
    project.score([name for name in METRICS if name != "bertscore"], judge=Coin())
    command = [sys.executable, "-m", "ragjury", "report", "--project", str(folder), "--baseline", "old"]
    for kind in ("html", "csv", "parquet"):
        file, start = folder / f"report.{kind}", time.perf_counter()
        subprocess.run([*command, f"--{kind}", str(file)], check=True, capture_output=True)
        print(f"{kind:8} {time.perf_counter() - start:5.1f} s  {file.stat().st_size / 1e3:6.0f} kB")


def _answer(system: str, number: int) -> dict[str, object]:
    facts = [f"Gate {number} is {word}." for word in ("red", "tall", "old", "wide")]
    said = facts[:3] if system == "old" else facts[1:]
    return {
        "system": system,
        "query_id": f"q{number}",
        "query": f"What is gate {number} like?",
        "answer": " ".join(f"{fact} [1]" for fact in said),
        "reference": " ".join(facts[:3]),
        "sources": [{"id": "a", "text": " ".join(facts)}],
        "topic": f"topic {number % 10}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the gates, or a report on many answers.")
    parser.add_argument("what", choices=["gates", "size"])
    parser.add_argument("--answers", type=int, default=10_000)
    parser.add_argument("--project", type=Path, help="a folder in which to keep the project")
    options = parser.parse_args()
    if options.what == "gates":
        return gates()
    with tempfile.TemporaryDirectory() as scratch:
        size(options.project or Path(scratch), options.answers)


if __name__ == "__main__":
    main()
