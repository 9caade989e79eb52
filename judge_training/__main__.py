"""Rebuilds the default judge's adapters: `python -m judge_training [prepare|fit] [--leave-out SET,...]`.

`prepare` needs the data sets, and writes samples to the cache. `fit` needs only those, and wants a GPU.
With `--leave-out`, the named sets are measured instead of trained on, and nothing is saved.
"""

import argparse
import pickle
from pathlib import Path

from judge_training import fit
from judge_training.files import CACHE, DATA
from judge_training.mix import all_examples, draw_mix
from judge_training.preparation import Preparer
from ragjury.judges import pinned_models

BASES = {"english": pinned_models.ENGLISH, "multilingual": pinned_models.MULTILINGUAL}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m judge_training", description=__doc__)
    parser.add_argument("step", nargs="?", choices=["prepare", "fit"])
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--leave-out", type=lambda names: set(names.split(",")), default=set())
    options = parser.parse_args()
    if options.step != "fit":
        examples, preparer = all_examples(options.data), Preparer()
        CACHE.mkdir(exist_ok=True)
        for name, base in BASES.items():
            samples = preparer.samples(draw_mix(examples, english=name == "english"), base)
            _samples_file(name).write_bytes(pickle.dumps(samples))
            print(f"{name}: {sum(len(sample.cases) for sample in samples)} claims in {len(samples)} samples")
    if options.step != "prepare":
        for name, base in BASES.items():
            samples = fit.labelled_by(pinned_models.ENGLISH, pickle.loads(_samples_file(name).read_bytes()))
            file = pinned_models.ADAPTERS / f"{name}.safetensors"
            fit.build(base, samples, options.leave_out, None if options.leave_out else file)


def _samples_file(name: str) -> Path:
    return CACHE / f"{name}.samples"


if __name__ == "__main__":
    main()
