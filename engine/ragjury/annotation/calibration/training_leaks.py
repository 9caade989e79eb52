"""Finds labels that calibrate a judge whose training has met their queries."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping

from ragjury.annotation.calibration.label_sample import LabelledSample
from ragjury.judges.trained.adapted import MARK
from ragjury.records import Label, digest
from ragjury.records.criteria import parts_of_check
from ragjury.records.wording import count
from ragjury.store import Transaction
from ragjury.text.words import words

_SETTING = "trained_on:"


def mark(text: str) -> str:
    """Case, spacing and punctuation make no other text of it."""
    return digest(words(text))[:12]


def record_training(transaction: Transaction, signature: str, queries: Mapping[str, Iterable[str]]) -> None:
    """Keep the marks of a judge's queries by kind of check, since its verdicts outlive its folder."""
    if transaction.setting(_key(signature)) is None:
        marks = {kind: sorted(own) for kind, own in queries.items()}
        transaction.set_setting(_key(signature), json.dumps(marks))


def leaked(transaction: Transaction, signature: str, labels: Iterable[Label]) -> set[str]:
    """The labelled checks whose query trained this judge, or chose when it stopped."""
    stored = json.loads(transaction.setting(_key(signature)) or "{}")
    seen = {kind: set(marks) for kind, marks in stored.items()}
    return {
        label.check_id
        for label in labels
        if label.subject.kind in seen and mark(parts_of_check(label.subject)[1]) in seen[label.subject.kind]
    }


def _key(signature: str) -> str:
    """An adapted judge has met the queries that trained the judge under it."""
    return _SETTING + signature.partition(MARK)[0]


def leak_notes(checks: Collection[str], surveys: Iterable[LabelledSample]) -> Iterator[str]:
    """A full set of labels leaves the judge no part in the score."""
    sampled = (survey for survey in surveys if survey.usable and not survey.complete)
    used = {(own.population.metric, check) for own in sampled for check in own.values if check in checks}
    for metric, labels in sorted(Counter(metric for metric, _ in used).items()):
        yield (
            f"The calibration of {metric} rests on {count(labels, 'label')} whose query trained the judge, "
            "or chose when it stopped. If these very labels did, the score is biased and its interval too "
            "narrow. Calibrate with other labels, or score with another judge."
        )
