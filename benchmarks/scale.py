"""Imports, scores and reports on many answers, each step in a process of its own, with a scripted judge.

    python -m benchmarks.scale [ANSWERS ...] [--folder DIR]

Every answer makes 20 checks of its own. Its claims are supplied: splitting them takes the same time for
each answer, which would hide how the rest grows.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from benchmarks.reports import Coin
from ragjury import Project

METRICS = "info_f1,cite_p_collection"
_TRAITS = ("red", "tall", "old", "wide", "locked", "rusty", "heavy", "famous")


class Scripted(Coin):
    batch_size = 1024


def answer(system: str, number: int) -> dict[str, object]:
    facts = [f"Gate {number} of the {system} wall is {trait}." for trait in _TRAITS]
    return {
        "system": system,
        "query_id": f"q{number}",
        "query": f"What is gate {number} like?",
        "answer": " ".join(f"{fact} [1]" for fact in facts[:7]),
        "claims": [{"text": fact, "citations": ["a"]} for fact in facts[:7]],
        "reference": " ".join(facts[2:]),
        "reference_claims": facts[2:],
        "sources": [{"id": "a", "text": " ".join(facts)}],
    }


def label(project: Project) -> None:
    """The page fetches checks ahead and saves behind, so neither is the time from a key to the next item."""
    session, fetching, saving = project.labels.start_session("info_f1", labels=50).id, [], []
    for _ in range(10):
        start = time.perf_counter()
        (task,) = project.labels.take("annotator", session, count=1).tasks
        fetching.append(time.perf_counter() - start)
        event = {"event_id": task.check_id, "check_id": task.check_id, "choice": "supported"}
        assert project.labels.submit("annotator", session, [event]).saved
        saving.append(time.perf_counter() - start - fetching[-1])
    print(
        f"Fetching a check: {1000 * median(fetching):.0f} ms. Saving a label: {1000 * median(saving):.0f} ms."
    )


STEPS: dict[str, Callable[[Project], object]] = {
    "import": lambda project: project.import_files(project.path.with_suffix(".jsonl")),
    "score": lambda project: project.score(METRICS, judge=Scripted()),
    "report": lambda project: project.report(METRICS),
    "label": label,
}


def measure(folder: Path, step: str) -> tuple[float, float]:
    """Seconds, and peak memory in GB."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", __spec__.name, "--step", step, "--folder", folder])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{step} failed.")
    return time.perf_counter() - start, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("answers", nargs="*", type=int, default=[10_000, 100_000])
    parser.add_argument("--folder", type=Path, help="where to keep the projects")
    parser.add_argument("--step", choices=STEPS, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.step:
        STEPS[options.step](Project(options.folder))
        return
    first: dict[str, float] = {}
    with tempfile.TemporaryDirectory() as scratch:
        for count in options.answers:
            folder = Path(options.folder or scratch) / str(count)
            folder.parent.mkdir(parents=True, exist_ok=True)
            with folder.with_suffix(".jsonl").open("w") as file:
                for system in ("east", "west"):
                    file.writelines(f"{json.dumps(answer(system, n))}\n" for n in range(count // 2))
            for step in STEPS:
                seconds, memory = measure(folder, step)
                growth = seconds / first.setdefault(step, seconds)
                print(
                    f"{count:7} answers  {step:7} {seconds:7.1f} s  {growth:5.1f}x  {memory:.2f} GB",
                    flush=True,
                )


if __name__ == "__main__":
    main()
