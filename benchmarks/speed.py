"""Times the judge's model beside transformers' `pipeline`, and compares the verdicts of its two precisions.

    python -m benchmarks.speed pairs [--pairs N] [--without-bf16]
    python -m benchmarks.speed verdicts

`--without-bf16` holds every library to AVX2, as on an older CPU, and leaves ragjury to choose its path.
"""

import argparse
import os
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any
from unittest.mock import patch

from sklearn.metrics import balanced_accuracy_score

from benchmarks import labelled
from judge_training.excerpts import excerpt
from judge_training.files import DATA
from judge_training.wikivideo import wikivideo
from ragjury.judges import load_judge, pinned_models
from ragjury.judges.base import BATCH_SIZE
from ragjury.models import Checkpoint, Pair, PairClassifier, understand_labels
from ragjury.models.devices import PRECISION_VARIABLE, choose_precision, import_torch
from ragjury.models.hub import quieten_libraries
from ragjury.records.batches import batches

_AVX2 = {"ONEDNN_MAX_CPU_ISA": "AVX2", "MKL_ENABLE_INSTRUCTIONS": "AVX2", "ATEN_CPU_CAPABILITY": "avx2"}
_PREMISE = 700
_WARM_UP = ("The tower opened in 1889.", "It opened.")


class Peer:
    """transformers' `pipeline` in float32, as it comes: one pair at a time, and never cut short."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        quieten_libraries()
        import_torch()
        import transformers

        transformers.logging.disable_progress_bar()
        self.run = transformers.pipeline("text-classification", str(checkpoint.folder()), dtype="float32")
        self._labels = understand_labels(checkpoint.name, checkpoint.config())

    def supported(self, pairs: Sequence[Pair]) -> list[bool]:
        asked = [{"text": premise, "text_pair": claim} for premise, claim in pairs]
        places = self.run.model.config.label2id
        rows = self.run(asked, top_k=None, function_to_apply="none")
        logits = [[own["score"] for own in sorted(row, key=lambda own: places[own["label"]])] for row in rows]
        return [self._labels.read(row).support > 0 for row in logits]


def pairs(data: Path, count: int) -> None:
    """The pairs are WikiVideo claims with the sentences that hold their words. The two take turns."""
    ours, peer = PairClassifier(pinned_models.MULTILINGUAL), Peer(pinned_models.MULTILINGUAL)
    examples = labelled.balanced(wikivideo(data), count // 2)
    asked = list(dict.fromkeys((excerpt(e.claim, e.evidence, _PREMISE)[0], e.claim) for e in examples))
    ours.read([_WARM_UP])
    peer.supported([_WARM_UP])
    same, own_seconds, peer_seconds = 0, 0.0, 0.0
    for batch in batches(asked, BATCH_SIZE):
        start = time.perf_counter()
        readings = ours.read(batch)
        middle = time.perf_counter()
        theirs = peer.supported(batch)
        own_seconds, peer_seconds = own_seconds + middle - start, peer_seconds + time.perf_counter() - middle
        same += sum((r.support > 0) == said for r, said in zip(readings, theirs, strict=True) if r)
    lengths = [len(peer.run.tokenizer(*pair)["input_ids"]) for pair in asked]
    precision = choose_precision()
    done, peak = _operations(peer.run.model.config, lengths) / own_seconds, _peak(precision)
    print(f"{len(asked)} pairs of {fmean(lengths):.0f} tokens, {precision}; {same} verdicts are the same")
    print(f"pipeline {len(asked) / peer_seconds:5.1f} pairs/s")
    print(f"ragjury  {len(asked) / own_seconds:5.1f} pairs/s  {peer_seconds / own_seconds:.1f}x")
    print(f"{done / 1e9:.0f} GFLOP/s, {done / peak:.0%} of the {peak / 1e9:.0f} of the best matrix product")


def _operations(config: Any, lengths: Sequence[int]) -> int:
    """Those of the linear layers that ragjury does compute: the last one has only its keys and values."""
    width = config.hidden_size
    layer = 4 * width**2 + 2 * width * config.intermediate_size
    return 2 * sum(lengths) * ((config.num_hidden_layers - 1) * layer + 2 * width**2)


def _peak(precision: str) -> float:
    """The best rate of a large product, by torch's usual route or by oneDNN's with packed weights."""
    torch = import_torch()
    rows, weight = (torch.randn(2048, 1536).to(getattr(torch, precision)) for _ in range(2))
    packed = torch.ops.mkldnn._reorder_linear_weight(weight, len(rows))
    seconds = []
    for _ in range(10):
        for product in (
            lambda: rows @ weight.T,
            lambda: torch.ops.mkldnn._linear_pointwise(rows, packed, None, "none", [], ""),
        ):
            start = time.perf_counter()
            product()
            seconds.append(time.perf_counter() - start)
    return 2 * 2048**2 * 1536 / min(seconds)


def verdicts(data: Path) -> None:
    """The whole default judge on WikiVideo's held-out claims."""
    examples, given = labelled.SAMPLES["wikivideo"].examples(data), {}
    checks = [labelled.support_check(example.claim, example.evidence) for example in examples]
    for precision in ("float32", "bfloat16"):
        with patch.dict(os.environ, {PRECISION_VARIABLE: precision}):
            given[precision] = load_judge().judge(checks)
        said = [bool(verdict.supported) for verdict in given[precision]]
        accuracy = balanced_accuracy_score([labelled.is_supported(example) for example in examples], said)
        print(f"{precision:9} balanced accuracy {accuracy:.3f}")
    both = list(zip(*given.values(), strict=True))
    gaps = [abs((one.probability or 0) - (other.probability or 0)) for one, other in both]
    print(
        f"{sum(one.supported == other.supported for one, other in both)} of {len(both)} verdicts are the same"
    )
    print(f"probabilities differ by {fmean(gaps):.4f} on average")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=("pairs", "verdicts"))
    parser.add_argument("--pairs", type=int, default=200)
    parser.add_argument("--without-bf16", action="store_true")
    parser.add_argument("--data", type=Path, default=DATA)
    options = parser.parse_args()
    if options.without_bf16:
        os.environ.update(_AVX2)
    if options.part == "pairs":
        pairs(options.data, options.pairs)
    else:
        verdicts(options.data)


if __name__ == "__main__":
    main()
