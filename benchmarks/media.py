"""Measures verdicts on the real clips, end to end, against model-labelled claims.

    python -m benchmarks.media [PART...] [--dev] [--data DIR] [--whisper NAME] [--errors]

Each claim has its whole file as evidence, with every modality on and the speech recognised. The
reported claims are never used to choose a prompt or a threshold; those of `--dev` are.
"""

import argparse
import json
import resource
import time
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from scipy.stats import binomtest

import ragjury
from judge_training.files import DATA
from ragjury.judges import Judge, load_judge
from ragjury.scoring.standalone_verification import ClaimVerdict

TARGETS = {"speech": 0.90, "ocr": 0.90, "frame": 0.75}
_WITHIN_S = 3.0
# Sources whose modalities disagree on purpose: file, subtitles, claim.
_CONFLICTS = (
    ("rabbit_WRONG_voiceover.mp4", None, "A giant dog climbs out of a hole."),
    ("rabbit_WRONG_voiceover.mp4", None, "A giant rabbit climbs out of a hole."),
    ("rabbit_voiceover.webm", "rabbit.WRONG.vtt", "A fat dog climbs out of a hole in the ground."),
    (
        "w3c_keyboard_burned_captions.mp4",
        "w3c_keyboard.WRONG.vtt",
        "It is frustrating when your computer doesn't work.",
    ),
    (
        "w3c_keyboard_burned_captions.mp4",
        "w3c_keyboard.WRONG.vtt",
        "Not being able to use your computer because your mouse doesn't work is frustrating.",
    ),
)


@dataclass(frozen=True)
class Example:
    """`modality` is "unseen" for a claim that the file neither states nor could show."""

    modality: str
    file: Path
    claim: str
    label: bool
    second: float | None


def examples(data: Path, dev: bool) -> list[Example]:
    """A row with a `package` names one of the sample pictures that it installs."""
    file = Path(__file__).with_name("media_claims_dev.jsonl" if dev else "media_claims.jsonl")
    found = []
    for row in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
        package = find_spec(row["package"]) if "package" in row else None
        folder = Path(package.origin).parent if package and package.origin else data
        found.append(
            Example(
                row["modality"], folder / row["file"], row["claim"], bool(row["label"]), row.get("second")
            )
        )
    return found


def share(hits: Sequence[bool]) -> str:
    """With Wilson's 95% interval."""
    low, high = binomtest(sum(hits), len(hits)).proportion_ci(method="wilson")
    return f"{sum(hits) / len(hits):.3f} ({low:.2f} to {high:.2f}; {sum(hits)} of {len(hits)})"


def report(judged: Sequence[tuple[Example, ClaimVerdict]]) -> None:
    for modality, target in TARGETS.items():
        own = [(example, verdict) for example, verdict in judged if example.modality == modality]
        if own:
            # Half of each modality's claims are true, so accuracy is balanced. A failure counts as wrong.
            right = [verdict.supported is example.label for example, verdict in own]
            accepted = sum(verdict.supported is True and not example.label for example, verdict in own)
            print(f"{modality}: balanced accuracy {share(right)}, target {target}; {accepted} false accepted")
    timed = [
        abs(v.segments[0].start - e.second) <= _WITHIN_S
        for e, v in judged
        if e.second is not None and v.supported
    ]
    worded = [
        v
        for e, v in judged
        if e.modality in ("speech", "ocr") and not e.label and e.file.parent.name in ("video", "images")
    ]
    shares = {
        "moment within 3 s, target 0.9": timed,
        "false claims about words that a picture rescued": [v.modalities == ("frame",) for v in worded],
        "claims accepted that no picture could show": [
            bool(v.supported) for e, v in judged if e.modality == "unseen"
        ],
        "false conflicts, of true claims accepted": [
            bool(v.conflict) for e, v in judged if e.label and v.supported
        ],
        "failed": [v.status != "ok" for _, v in judged],
    }
    for name, hits in shares.items():
        if hits:
            print(f"{name}: {share(hits)}")


def show_errors(judged: Sequence[tuple[Example, ClaimVerdict]]) -> None:
    for example, verdict in judged:
        start = verdict.segments[0].start if verdict.segments else 0.0
        late = example.second is not None and abs(start - example.second) > _WITHIN_S
        if verdict.supported is not example.label or late or verdict.conflict:
            print(f"{example.modality} {example.label} at {example.second}: {example.claim}")
            print(f"    {verdict.probability or 0:.2f} {verdict.modalities} at {start:.1f} {verdict.detail}")
            print(f"    {[quote.text for quote in verdict.segments]}")


def conflicts(data: Path, judge: Judge) -> None:
    folder = data / "media" / "video"
    for file, subtitles, claim in _CONFLICTS:
        source = {"path": str(folder / file)} | ({"transcript": str(folder / subtitles)} if subtitles else {})
        (verdict,) = ragjury.verify(
            [{"claim": claim, "evidence": [source]}], judge=judge, transcribe=not subtitles
        ).verdicts
        print(f"conflict {'found' if verdict.conflict else 'MISSED'}: {claim} {verdict.modalities}")
        print(f"    {verdict.detail}")


def main(judge: Judge | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "parts", nargs="*", help="of speech, ocr, frame, unseen and conflicts; by default all"
    )
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--dev", action="store_true", help="use the development claims")
    parser.add_argument("--whisper", help="another speech model")
    parser.add_argument("--errors", action="store_true", help="list the claims judged wrongly")
    options = parser.parse_args()
    data, judge, began = options.data.resolve(), load_judge(judge), time.perf_counter()
    chosen = [e for e in examples(data, options.dev) if e.modality in (options.parts or [e.modality])]
    if chosen:
        rows = [{"claim": e.claim, "evidence": [{"path": str(e.file)}]} for e in chosen]
        judged = list(
            zip(
                chosen,
                ragjury.verify(rows, judge=judge, transcribe=True, whisper=options.whisper).verdicts,
                strict=True,
            )
        )
        if options.errors:
            show_errors(judged)
        report(judged)
    if "conflicts" in (options.parts or ["conflicts"]):
        conflicts(data, judge)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(
        f"{time.perf_counter() - began:.0f} s, {time.process_time():.0f} s of CPU, peak memory {peak:.1f} GiB"
    )


if __name__ == "__main__":
    main()
