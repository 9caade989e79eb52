"""GPT-4's released MIRAGE replies: both parsers' accuracy, the time to score them, and a check of the parser.

    python -m benchmarks.qa BENCHMARK PREDICTIONS

PREDICTIONS is the unpacked folder. `qa_checked.jsonl` holds model-labelled readings of 200 replies, drawn at
random where the parsers differ, from the half of the files that was not looked at to write the strict one.
"""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from ragjury import score_choices
from ragjury.formats.qa.benchmark import read_questions
from ragjury.formats.qa.predictions import read_predictions
from ragjury.qa.choices.published_parser import read_as_published
from ragjury.qa.choices.strict_parser import read_choice

ROUNDS = 9
PEER = """
import json, pathlib, sys
json.loads(pathlib.Path(sys.argv[1]).read_bytes())
for file in pathlib.Path(sys.argv[2]).rglob("*.json"):
    json.loads(file.read_bytes())
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark")
    parser.add_argument("predictions")
    files = list(vars(parser.parse_args()).values())
    for name in ("published", "strict"):
        rows = score_choices(*files, parser=name).runs
        for run in dict.fromkeys(row.run for row in rows):
            print(name, run, *(f"{r.set} {100 * (r.accuracy or 0):.2f}" for r in rows if r.run == run))
    check(*files)
    command = [sys.executable, "-m", "ragjury", "qa", "score", *files, "--json"]
    compare(
        "The whole command",
        lambda: run_quietly(command),
        lambda: run_quietly([sys.executable, "-c", PEER, *files]),
    )
    sys.argv[1:] = files
    compare("In one process", lambda: score_choices(*files), lambda: exec(PEER))


def check(benchmark: str, predictions: str) -> None:
    questions = read_questions(benchmark, [])
    options = {question.key: question.options for question in questions}
    readings = {
        (run.partition("/")[0], *key): (
            read_choice(text, options[key]),
            read_as_published(text, options[key]),
        )
        for run, replies in read_predictions(predictions, questions, []).items()
        for key, text in replies.texts.items()
    }
    differ = [strict for strict, published in readings.values() if strict.letter != published.letter]
    print(f"The parsers differ on {len(differ)} of {len(readings)};", end=" ")
    print(f"the strict one finds another option in {sum(choice.letter is not None for choice in differ)}.")
    checked = list(map(json.loads, Path(__file__).with_name("qa_checked.jsonl").read_text().splitlines()))
    wrong = [row for row in checked if readings[row["run"], row["set"], row["id"]][0].letter != row["choice"]]
    print(f"It misreads {len(wrong)} of {len(checked)} checked replies.", *wrong)


def run_quietly(command: list[str]) -> None:
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)


def compare(title: str, ours: Callable[[], object], peer: Callable[[], object]) -> None:
    def seconds(work: Callable[[], object]) -> float:
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    own, other = map(median, zip(*((seconds(ours), seconds(peer)) for _ in range(ROUNDS)), strict=True))
    print(
        f"{title}: {own:.2f} s, {own / other:.2f} times the {other:.2f} s of reading and parsing the files."
    )


if __name__ == "__main__":
    main()
