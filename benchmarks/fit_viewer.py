"""Chooses the picture model's two thresholds on the development claims, and compares models.

python -m benchmarks.fit_viewer [--model NAME] [--data DIR]
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from benchmarks.media import Example, examples
from benchmarks.recorded import RecordedEmbedder, RecordedVision
from judge_training.files import DATA
from ragjury.judges import pinned_models
from ragjury.judges.media import frame_selection
from ragjury.judges.media.local_viewer import LocalViewer, beyond_sight
from ragjury.media import frames_and_ocr
from ragjury.media.probe import probe
from ragjury.models import find_checkpoint
from ragjury.records import Source

_STEPS = np.arange(-3, 4.1, 0.5)


def best_odds(viewer: LocalViewer, example: Example) -> float:
    media = probe(example.file)
    source = Source.from_media("", media).indexed(frames_and_ocr.look(media, lambda _: None))
    shots = frame_selection.candidates(example.claim, frame_selection.shots_of([source]), [], None)
    files = [shot.file for shot in shots]
    return max(viewer.odds(example.claim, [files[i] for i in viewer.closest(example.claim, files)]))


def threshold(labels: Sequence[bool], odds: Sequence[float]) -> float:
    """The strictest of the best steps, since a false claim accepted is the worse mistake."""
    scores = np.array([balanced_accuracy_score(labels, np.array(odds) >= step) for step in _STEPS])
    print(
        "balanced accuracy:",
        ", ".join(f"{score:.2f} at {step}" for score, step in zip(scores, _STEPS, strict=True)),
    )
    return float(_STEPS[np.isclose(scores, scores.max())].max())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", help="another model of the SmolVLM family")
    parser.add_argument("--data", type=Path, default=DATA)
    options = parser.parse_args()
    checkpoint = find_checkpoint(options.model) if options.model else pinned_models.VISION
    viewer = LocalViewer(RecordedVision(checkpoint), RecordedEmbedder(pinned_models.EMBEDDER))
    claims = examples(options.data, dev=True)

    seen = [example for example in claims if example.modality == "frame"]
    labels, odds = [example.label for example in seen], [best_odds(viewer, example) for example in seen]
    print(f"{checkpoint}: AUC {roc_auc_score(labels, odds):.3f} on {len(seen)} claims")
    print(f"LEAST_YES = {threshold(labels, odds)}")

    # The strictest whole number that turns away no true claim about a picture.
    least = np.floor(min(viewer.style(example.claim) for example in seen if example.label))
    unseen = [example.claim for example in claims if example.modality == "unseen"]
    stopped = sum(beyond_sight(claim) or viewer.style(claim) < least for claim in unseen)
    print(
        f"LEAST_PICTORIAL = {least}; {stopped} of {len(unseen)} claims that no picture shows are turned away"
    )


if __name__ == "__main__":
    main()
