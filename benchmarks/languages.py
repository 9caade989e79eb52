"""Measures language detection on real queries and answers, beside py3langid as it comes.

    python -m benchmarks.languages

MEMERAG is not shipped with ragjury. docs/measurements.md credits it.
"""

import json
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from statistics import fmean

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from benchmarks.arena_data import DATA
from ragjury.text.language import chances, language_of


def main() -> None:
    peer = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    chances("Loads the model.")
    detectors: dict[str, Callable[[str], str]] = {
        "ragjury": partial(language_of, extras={}),
        "py3langid": lambda text: peer.classify(text)[0],
    }
    for language in ("de", "en", "fr"):
        with (DATA / "memerag" / f"{language}.jsonl").open(encoding="utf-8") as file:
            rows = [json.loads(line) for line in file]
        _compare(f"MEMERAG {language} queries", [row["query"] for row in rows], language, detectors)
        answers = [" ".join(sentence["sentence"] for sentence in row["answer"]) for row in rows]
        ours = fmean(chances(answer, language).get(language, 0) for answer in answers)
        theirs = fmean(dict(peer.rank(answer))[language] for answer in answers)
        print(f"  mean probability of {language} in the answers: ragjury {ours:.3f}, py3langid {theirs:.3f}")
    medical = json.loads((DATA / "medical" / "benchmark.json").read_text(encoding="utf-8"))
    questions = [row["question"] for rows in medical.values() for row in rows.values()]
    _compare("Medical questions", questions, "en", detectors)


def _compare(
    name: str, texts: Sequence[str], language: str, detectors: dict[str, Callable[[str], str]]
) -> None:
    print(f"{name} ({len(texts)})")
    for detector, detect in detectors.items():
        began = time.process_time()
        found = Counter(map(detect, texts))
        each = (time.process_time() - began) / len(texts)
        right = found.pop(language, 0) / len(texts)
        print(f"  {detector}: {right:.2%} right, {1000 * each:.2f} ms each; else {found.most_common(4)}")


if __name__ == "__main__":
    main()
