"""Trains three judges on synthetic examples, and measures them on real data that they never saw.

    python -m benchmarks.training [STAGE...] [--data DIR] [--project DIR] [--passages 500] [--development]

The stages are `synthesize`, `fit` and `compare`. Each starts from what the one before left in the project.
docs/measurements.md holds the figures.

No passage is from an abstract that the comparison shows. Balanced accuracy is at each judge's own threshold.
Intervals resample questions or conversations, and leads are paired. Design choices are made with
`--development`, which reads other questions and conversations.
An MTRAG sample has as many of the rarer label as it can, up to half.
"""

import argparse
import json
import random
import resource
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata

from benchmarks import triples
from benchmarks.recorded import CACHE
from benchmarks.triples import Labelled
from judge_training.files import DATA
from ragjury import Project
from ragjury.cli.console import progress_display
from ragjury.judges import Judge, load_judge
from ragjury.judges.base import ask_directly
from ragjury.judges.trained.criterion_model import CriterionModel
from ragjury.judges.trained.fine_tuned import TrainedJudge
from ragjury.models import Checkpoint
from ragjury.records import Criterion

Floats = NDArray[np.float64]

RESAMPLES = 1000
# How many of each set are judged. The default judge takes seconds over one answer's faithfulness.
QUESTIONS, TURNS, FAITHFUL, RELEVANT, SWAPPED = 120, 40, 50, 100, 120


def synthesize(project: Project, given: argparse.Namespace) -> None:
    """No text that either part of the comparison shows is among the passages."""
    parts: tuple[triples.Part, ...] = ("development", "reported")
    tested = {row.triple.document for part in parts for row in triples.medical(part, given.data)}
    questions = json.loads((given.data / "medical/benchmark.json").read_text(encoding="utf-8"))["pubmedqa"]
    tested |= {str(pmid) for question in questions.values() for pmid in question["PMID"]}
    with (given.data / "medical/corpus/bioasq.jsonl").open(encoding="utf-8") as lines:
        rows = [row for row in map(json.loads, lines) if str(row["PMID"]) not in tested]
    with progress_display() as progress:
        made = project.training.synthesize(rows, passages=given.passages, seed=given.seed, progress=progress)
    print(
        f"{made.model} wrote {made.queries:,} queries for {made.passages:,} passages, and the filter removed "
        f"{made.filtered:,} ({made.filtered_share:.1%}). That gave {made.examples:,} examples."
    )


def fit(project: Project, given: argparse.Namespace) -> None:
    with progress_display() as progress:
        trained = project.training.fit(seed=given.seed, progress=progress)
    print("| Criterion | Examples | Step kept | Held-out loss | Balanced accuracy | Seconds | Examples/s |")
    print("|---" * 7 + "|")
    for judge in trained.judges:
        last, examples, before, after = judge.losses[-1], sum(judge.sizes.training), judge.before, judge.after
        print(
            f"| {judge.criterion} | {examples:,} | {judge.best_step} of {last.step} "
            f"| {before.loss:.3f} to {after.loss:.3f} "
            f"| {before.balanced_accuracy:.3f} to {after.balanced_accuracy:.3f} "
            f"| {last.seconds:.0f} | {examples * last.epoch / last.seconds:.1f} |"
        )
    print(*trained.notes, sep="\n")


def compare(project: Project, given: argparse.Namespace) -> None:
    """The base reads the very inputs that the trained judge does, so the two differ by training alone."""
    state = project.training.trained()
    if not state.judges:
        raise SystemExit(f"{project.path} has no trained judge. Run the stages synthesize and fit first.")
    trained = load_judge(str(state.folder))
    assert isinstance(trained, TrainedJudge)
    bases = {
        own.criterion: CriterionModel(Checkpoint(own.settings.base, own.settings.revision))
        for own in state.judges
    }
    judges: dict[str, Judge] = {"trained": trained, "default": trained.base}
    # A base with no head of its own, such as the paper's, is no judge until it is trained.
    if all(_has_head(model.checkpoint) for model in bases.values()):
        judges["its base"] = TrainedJudge(bases, trained.base)
    print("| Set | Judge | AUC | Balanced accuracy | Trained's lead in AUC | In balanced accuracy | s |")
    print("|---" * 7 + "|")
    for title, criterion, rows in sets("development" if given.development else "reported", given):
        if criterion in bases:
            measure(title, criterion, rows, judges, given.seed)


def sets(part: triples.Part, given: argparse.Namespace) -> Iterator[tuple[str, Criterion, list[Labelled]]]:
    rng, medical = random.Random(given.seed), triples.medical(part, given.data)
    groups = sorted({row.group for row in medical})
    asked = set(rng.sample(groups, min(len(groups), round(QUESTIONS * given.scale))))
    name = "BioASQ" if part == "development" else "PubMedQA"
    for origin, title in (("near", "near misses"), ("random", "random abstracts")):
        rows = [row for row in medical if row.group in asked and row.origin in ("gold", origin)]
        yield f"Context relevance: {name}, {title}", "context_relevance", rows
    rated: tuple[tuple[str, Criterion, list[Labelled] | None, int], ...] = (
        ("Context relevance: MTRAG, answerable", "context_relevance", None, TURNS),
        ("Answer faithfulness: MTRAG, rated", "answer_faithfulness", None, FAITHFUL),
        ("Answer relevance: MTRAG, rated", "answer_relevance", None, RELEVANT),
        (
            "Answer relevance: MTRAG, swapped",
            "answer_relevance",
            triples.mtrag_swapped(part, given.data),
            SWAPPED,
        ),
    )
    for title, criterion, own, size in rated:
        whole = own or triples.mtrag(part, criterion, given.data)
        yield title, criterion, _balanced(whole, criterion, round(size * given.scale), rng)


def measure(
    title: str, criterion: Criterion, rows: Sequence[Labelled], judges: dict[str, Judge], seed: int
) -> None:
    """Intervals are from one bootstrap over questions or conversations, which all the judges share."""
    verdicts, seconds = {}, {}
    for name, judge in judges.items():
        began = time.perf_counter()
        verdicts[name] = ask_directly(judge, [row.triple.check(criterion) for row in rows])
        seconds[name] = time.perf_counter() - began
    kept = [i for i in range(len(rows)) if all(own[i].status == "ok" for own in verdicts.values())]
    labels = np.array([rows[i].triple.labels[criterion] for i in kept])
    title += f" ({labels.sum()} yes, {(~labels).sum()} no, {len(rows) - len(kept)} failed)"
    if len(set(labels)) < 2:
        print(f"| {title} | Both labels are needed. |")
        return
    draws = [np.arange(len(kept)), *_resamples([rows[i].group for i in kept], labels, seed)]
    figures = {}
    for name, own in verdicts.items():
        chances = np.array([own[i].probability for i in kept])
        said = np.array([own[i].supported for i in kept])
        figures[name] = np.array([_figures(labels[d], chances[d], said[d]) for d in draws])
    for name, own_figures in figures.items():
        leads = ["", ""] if name == "trained" else _cells(figures["trained"] - own_figures, "+")
        cells = (
            title if name == "trained" else "",
            name,
            *_cells(own_figures),
            *leads,
            f"{seconds[name]:.0f}",
        )
        print(f"| {' | '.join(cells)} |", flush=True)


def _has_head(base: Checkpoint) -> bool:
    return any(name.endswith("ForSequenceClassification") for name in base.config().get("architectures", ()))


def _balanced(
    rows: Sequence[Labelled], criterion: Criterion, size: int, rng: random.Random
) -> list[Labelled]:
    """Half of each label where there are enough. Neither measure depends on the labels' shares."""
    sides = ([row for row in rows if row.triple.labels[criterion] == label] for label in (True, False))
    rare, common = sorted(sides, key=len)
    chosen = rng.sample(rare, min(len(rare), size // 2))
    return chosen + rng.sample(common, min(len(common), size - len(chosen)))


def _resamples(groups: Sequence[str], labels: NDArray[np.bool_], seed: int) -> list[NDArray[np.intp]]:
    """A resample that has only one label has no AUC, and is left out."""
    members = [np.flatnonzero(np.array(groups) == group) for group in sorted(set(groups))]
    picks = np.random.default_rng(seed).integers(len(members), size=(RESAMPLES, len(members)))
    draws = (np.concatenate([members[i] for i in pick]) for pick in picks)
    return [draw for draw in draws if 0 < labels[draw].sum() < len(draw)]


def _figures(labels: NDArray[np.bool_], chances: Floats, said: NDArray[np.bool_]) -> tuple[float, float]:
    """AUC, from the mean rank of the yeses, and balanced accuracy."""
    auc = (rankdata(chances)[labels].mean() - (labels.sum() + 1) / 2) / (~labels).sum()
    return auc, (said[labels].mean() + 1 - said[~labels].mean()) / 2


def _cells(figures: Floats, sign: str = "") -> list[str]:
    """The first row is the sample itself, and the others are its resamples."""
    spans = zip(figures[0], *np.quantile(figures[1:], [0.025, 0.975], axis=0), strict=True)
    return [f"{value:{sign}.3f} [{low:{sign}.2f}, {high:{sign}.2f}]" for value, low, high in spans]


def main() -> None:
    stages: dict[str, Callable[[Project, argparse.Namespace], None]] = {
        stage.__name__: stage for stage in (synthesize, fit, compare)
    }
    parser = argparse.ArgumentParser(description="Train three judges, and measure them on real data.")
    parser.add_argument("stages", nargs="*", help=f"any of {', '.join(stages)}; all by default")
    parser.add_argument("--data", type=Path, default=DATA, help="the folder of labelled sets")
    parser.add_argument("--project", type=Path, default=CACHE.parent / "training")
    parser.add_argument("--passages", type=int, default=500)
    parser.add_argument("--development", action="store_true", help="compare on the development parts")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the sizes of the samples")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    if unknown := set(given.stages) - stages.keys():
        parser.error(f"no such stage: {', '.join(sorted(unknown))}")
    if not given.data.is_dir():
        parser.error(f"{given.data} is not a folder. docs/measurements.md says what it should hold.")
    for name in given.stages or stages:
        began = time.perf_counter()
        stages[name](Project(given.project), given)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        minutes = (time.perf_counter() - began) / 60
        print(f"{name}: {minutes:.1f} minutes, peak memory so far {peak:.1f} GiB\n", flush=True)


if __name__ == "__main__":
    main()
