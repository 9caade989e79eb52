"""Measures the default judge against people's labels, beside plain NLI.

    python -m benchmarks.judge [PART...] [--data DIR] [--no-baseline]

No figure uses weights that were fitted on its own data: each WikiVideo topic, and each other set,
is judged by weights fitted without it.
"""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import fmean

import numpy as np
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from benchmarks import labelled
from benchmarks.changes import changes
from benchmarks.fit_judge import SUPPORTED_SHARE, Row, fit, training_rows
from benchmarks.labelled import Article, Example, support_check
from benchmarks.recorded import recorded_panel
from ragjury.claims import decompose, parse_text
from ragjury.judges import Judge
from ragjury.judges.classifier import ClassifierJudge
from ragjury.judges.clues import Panel
from ragjury.judges.default import DefaultJudge
from ragjury.records import Check, Verdict

_CHANGES_PER_KIND = 60


@dataclass(frozen=True)
class Contender:
    """`judge_for` returns a judge that has seen nothing of the group named."""

    name: str
    judge_for: Callable[[str], Judge]

    def verdicts(self, examples: Sequence[Example]) -> list[Verdict]:
        found: dict[int, Verdict] = {}
        for group in dict.fromkeys(example.group for example in examples):
            members = [i for i, example in enumerate(examples) if example.group == group]
            found.update(
                zip(members, self.judge_for(group).judge([examples[i].check for i in members]), strict=True)
            )
        return [found[i] for i in range(len(examples))]

    def share_supported(self, checks: Sequence[Check], group: str) -> float:
        return fmean(bool(verdict.supported) for verdict in self.judge_for(group).judge(checks))


def contenders(data: Path) -> list[Contender]:
    panel = recorded_panel()
    plain = ClassifierJudge(panel.multilingual, panel.embedder, split=lambda claim: [claim])
    return [
        default_contender(panel, training_rows(data, panel)),
        Contender("plain NLI", lambda _group: plain),
    ]


def default_contender(panel: Panel, rows: Sequence[Row]) -> Contender:
    return Contender("default", cache(lambda group: DefaultJudge(panel, fit(rows, without=group))))


def agreement(title: str, examples: Sequence[Example], judges: Sequence[Contender]) -> None:
    """Print balanced accuracy with its standard error, AUC and calibration. A failed check counts as a no."""
    labels = np.array([example.label for example in examples])
    for contender in judges:
        verdicts = contender.verdicts(examples)
        said = np.array([bool(verdict.supported) for verdict in verdicts])
        probabilities = np.array([verdict.probability or 0.0 for verdict in verdicts])
        error = (
            np.sqrt(sum(said[labels == label].var() / sum(labels == label) for label in (True, False))) / 2
        )
        _row(
            title,
            contender,
            f"n={len(examples):<5} balanced accuracy {balanced_accuracy_score(labels, said):.3f} ±{error:.3f}"
            f"  AUC {roc_auc_score(labels, probabilities):.3f}"
            f"  calibration error {calibration_error(probabilities, labels):.3f}"
            f"  failed {sum(verdict.status != 'ok' for verdict in verdicts)}",
        )


def calibration_error(probabilities: np.ndarray, labels: np.ndarray) -> float:
    """Return the mean gap between probability and share supported, in five bins, weighted as in the fit."""
    weights = np.where(labels, SUPPORTED_SHARE / labels.sum(), (1 - SUPPORTED_SHARE) / (~labels).sum())
    bins = np.minimum(probabilities * 5, 4).astype(int)
    return float(np.abs(np.bincount(bins, weights * (probabilities - labels))).sum())


def claims(data: Path, judges: Sequence[Contender]) -> None:
    examples = labelled.wikivideo(data)
    agreement("WikiVideo claims", examples, judges)
    agreement("  without the development topics", [e for e in examples if not e.development], judges)


def info_f1(data: Path, judges: Sequence[Contender]) -> None:
    articles = labelled.wikivideo_articles(data)
    ways: dict[str, Callable[[Article], tuple[list[Check], list[Check]]]] = {
        "claims given": lambda a: ([e.check for e in a.precision], [e.check for e in a.recall]),
        "raw text": lambda a: (_claim_checks(a.answer, a.reference), _claim_checks(a.reference, a.answer)),
        "sentences as claims": lambda a: (
            _sentence_checks(a.answer, a.reference),
            _sentence_checks(a.reference, a.answer),
        ),
    }
    people = np.array(
        [_f1(*(fmean(e.votes for e in side) for side in (a.precision, a.recall))) for a in articles]
    )
    unseen = np.array([a.topic not in labelled.DEVELOPMENT_TOPICS for a in articles])
    for way, checks_of in ways.items():
        for contender in judges:
            scores = [
                _f1(*(contender.share_supported(side, a.topic) for side in checks_of(a))) for a in articles
            ]
            errors = np.array(scores) - people
            _row(
                f"InfoF1, {way}",
                contender,
                f"n={len(articles):<5} mean absolute error {np.abs(errors).mean():.3f}"
                f"  bias {errors.mean():+.3f}"
                f"  unseen topics {np.abs(errors[unseen]).mean():.3f} (n={unseen.sum()})",
            )


def sets(data: Path, judges: Sequence[Contender]) -> None:
    agreement("WiCE", [e for e in labelled.wice(data) if not e.development], judges)
    agreement("Factcheck-Bench", [e for e in labelled.factcheck(data) if not e.development], judges)


def memerag(data: Path, judges: Sequence[Contender]) -> None:
    languages = {language: labelled.memerag(data, language) for language in ("de", "en", "fr")}
    agreement("MEMERAG", [example for examples in languages.values() for example in examples], judges)
    for language, examples in languages.items():
        agreement(f"  {language}", examples, judges)


def details(data: Path, judges: Sequence[Contender]) -> None:
    unseen = [e for e in labelled.wikivideo(data) + labelled.factcheck(data) if not e.development]
    made = changes(unseen, _CHANGES_PER_KIND)
    for kind in ("", "number", "date", "name", "negation"):
        chosen = [change for change in made if kind in ("", change.kind)]
        for contender in judges:
            changed = contender.verdicts([change.changed for change in chosen])
            originals = contender.verdicts([change.original for change in chosen])
            _row(
                f"  {kind}" if kind else "One detail changed",
                contender,
                f"n={len(chosen):<5} rejected {fmean(v.supported is False for v in changed):.3f}"
                f"  unchanged accepted {fmean(v.supported is True for v in originals):.3f}",
            )


def development(data: Path, judges: Sequence[Contender]) -> None:
    """Print the figures that design choices may look at."""
    for load in (labelled.wikivideo, labelled.factcheck, labelled.wice, labelled.expertqa, labelled.everyday):
        agreement(f"Development: {load.__name__}", [e for e in load(data) if e.development], judges)


def _claim_checks(text: str, evidence: str) -> list[Check]:
    sentences = parse_text(text).sentences
    return [support_check(c.text, [evidence], sentences[c.sentences[0]].text) for c in decompose(sentences)]


def _sentence_checks(text: str, evidence: str) -> list[Check]:
    return [support_check(sentence.text, [evidence]) for sentence in parse_text(text).sentences]


def _f1(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


def _row(title: str, contender: Contender, figures: str) -> None:
    print(f"{title:<34}{contender.name:<11}{figures}", flush=True)


def main() -> None:
    parts = {part.__name__: part for part in (claims, info_f1, sets, memerag, details, development)}
    parser = argparse.ArgumentParser(description="Measure the default judge against people's labels.")
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all but the last by default")
    parser.add_argument("--data", type=Path, default=labelled.DATA, help="the folder of labelled sets")
    parser.add_argument("--no-baseline", action="store_true", help="leave out plain NLI")
    options = parser.parse_args()
    if unknown := set(options.parts) - parts.keys():
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    if not options.data.is_dir():
        parser.error(f"{options.data} is not a folder. docs/judges.md says what it should hold.")
    judges = contenders(options.data)[: 1 if options.no_baseline else None]
    for name in options.parts or list(parts)[:-1]:
        parts[name](options.data, judges)


if __name__ == "__main__":
    main()
