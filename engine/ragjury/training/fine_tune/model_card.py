"""The model card of a trained judge."""

import json
import re
from importlib.metadata import version

from ragjury.records import Criterion
from ragjury.training.fine_tune.results import Figures, TrainedCriterion

CALIBRATION_WARNING = (
    "Labels that trained a judge, or chose when it stopped, must not also calibrate it: the judge looks "
    "better on them than it is, which biases the corrected scores. Calibrate with other labels."
)

_QUESTIONS: dict[Criterion, str] = {
    "context_relevance": "whether a passage suffices to answer a query",
    "answer_faithfulness": "whether an answer keeps to a passage, and neither contradicts it nor adds to it",
    "answer_relevance": "whether an answer addresses a query, given a passage",
}
# The two texts of an input, and what ragjury does around them.
_INPUTS: dict[Criterion, tuple[str, str, str]] = {
    "context_relevance": (
        "the query",
        "the passage",
        "Evidence that does not fit is read in stretches, and the highest probability counts.",
    ),
    "answer_faithfulness": (
        "the sentences of the passage that bear on the claim",
        "one claim of the answer",
        "An answer is split into claims, and the lowest probability counts.",
    ),
    "answer_relevance": (
        "the query",
        "the answer | the sentence of the passage that it is drawn from",
        "If no sentence has half of the answer's words, the second text is the answer alone.",
    ),
}
_MARKUP = re.compile(r"[\\`*\[\]<>|!#&$]")


def write_card(judge: TrainedCriterion, base_is_folder: bool) -> str:
    settings, sizes, last = judge.settings, judge.sizes, judge.losses[-1]
    first, second, around = _INPUTS[judge.criterion]
    lineage = "" if base_is_folder else f"base_model: {json.dumps(settings.base)}\n"
    facts = "\n".join(f"| {_text(title)} | {_text(value)} |" for title, value in judge.facts.items())
    held = f"the file {_text(judge.held_out_by)}" if judge.held_out_by else "whole documents of the same set"
    kept = f"Those after step {judge.best_step:,}" if judge.best_step else "The starting weights"
    return f"""---
library_name: transformers
pipeline_tag: text-classification
{lineage}tags: [ragjury, {judge.criterion}]
---

# A judge of {judge.criterion.replace("_", " ")}

It says `yes` or `no` to {_QUESTIONS[judge.criterion]}. ragjury {version("ragjury")} trained it, by the \
method of ARES (arXiv 2311.09476). The licence of the base model applies.

## Use

In this folder:

    ragjury score --project DIR --metrics {judge.criterion} --judge .

Or with transformers alone, on a pair of texts:

```python
from transformers import pipeline

judge = pipeline("text-classification", model=".")
judge({{"text": "{first}", "text_pair": "{second}"}})
```

{around}

## What it was trained on

| | |
|---|---|
{facts}
| Trained on | {sizes.training[0]:,} examples of yes and {sizes.training[1]:,} of no |
| Held out | {sizes.held_out[0]:,} of yes and {sizes.held_out[1]:,} of no, from {held} |
| Left out | {sizes.left_out:,} that would put a document on both sides, or have nothing to judge |

## Settings

| | |
|---|---|
| Base model | {_text(settings.base)}, revision {settings.revision[:12]} |
| Layers trained | {"The upper half, and the head" if settings.upper_half else "All"} |
| Loss | Cross-entropy, with yes and no weighted alike |
| Optimiser | AdamW at {settings.learning_rate:g}, with linear warm-up and decay |
| Batch | {settings.batch} |
| Steps | {last.step:,} of at most {last.steps:,}; epochs: at most {settings.epochs} |
| Weights kept | {kept}, which had the lowest held-out loss |
| Seed | {settings.seed} |

## On the held-out examples

| | Loss | Balanced accuracy | AUC |
|---|---|---|---|
| Before training | {_figures(judge.before)} |
| This judge | {_figures(judge.after)} |

## Limits

- The held-out examples chose the weights, so these figures flatter the judge. Synthetic examples are \
also easier than a real system's answers. Measure it on people's labels with `ragjury judges compare`.
- It knows the language and the subject of its examples. Do not expect it to carry over to others.
- Its probabilities assume that yes and no are equally common.
- {CALIBRATION_WARNING}
"""


def _figures(figures: Figures) -> str:
    return f"{figures.loss:.3f} | {figures.balanced_accuracy:.3f} | {figures.auc:.3f}"


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.encode(errors="replace").decode().split()))
