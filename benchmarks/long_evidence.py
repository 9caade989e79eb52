"""Hides short texts in long sources, and measures whether and how fast the default judge finds them.

    python -m benchmarks.long_evidence [--data DIR]

The sources are PubMed abstracts run together, and the claims are the paraphrases in everyday.json.
"""

import argparse
import time
from pathlib import Path

from benchmarks.labelled import everyday, is_supported, support_check
from judge_training.files import DATA, read_lines
from ragjury.judges import load_judge

_BOOK = 900_000
# How many sources there are, and the characters in each.
_SIZES = ((1, 0), (1, 100_000), (1, _BOOK), (3, _BOOK), (4, _BOOK))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA, help="the folder of labelled sets")
    data = parser.parse_args().data
    files = sorted((data / "medical/corpus").iterdir())
    filler = "\n\n".join(row["content"] for file in files for row in read_lines(file))
    examples = [example for example in everyday(data) if is_supported(example)]
    hidden = list(dict.fromkeys(example.evidence[0] for example in examples))
    print("| Sources | Characters | Supported | First claim | Each further claim |\n|---|---|---|---|---|")
    for count, size in _SIZES:
        judge = load_judge()
        judge.judge([support_check("It is loaded.", ["It is loaded."])])
        judge.embedder.embed(["It is loaded."])  # type: ignore[union-attr]
        books = [filler[i * size : (i + 1) * size].split("\n\n") for i in range(count)]
        for i, text in enumerate(hidden):
            book = books[i % count]
            book.insert(len(book) * i // len(hidden), text)
        sources = ["\n\n".join(book) for book in books]
        checks = [support_check(e.claim, sources if size else e.evidence) for e in examples]
        start = time.perf_counter()
        verdicts = judge.judge(checks[:1])
        first = time.perf_counter()
        verdicts += judge.judge(checks[1:])
        further = (time.perf_counter() - first) / (len(checks) - 1)
        supported = f"{sum(bool(verdict.supported) for verdict in verdicts)} of {len(checks)}"
        length = f"{count * size:,}" if size else "its own text"
        print(f"| {count} | {length} | {supported} | {first - start:.1f} s | {further:.2f} s |", flush=True)


if __name__ == "__main__":
    main()
