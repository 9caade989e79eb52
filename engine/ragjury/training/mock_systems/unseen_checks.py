"""Keeps what a judge was trained on from passing for a test of it."""

from collections.abc import Sequence

from ragjury.annotation.calibration.training_leaks import mark
from ragjury.judges import Judge
from ragjury.records.criteria import parts_of_check
from ragjury.records.wording import count
from ragjury.training.mock_systems.labelled_checks import LabelledCheck
from ragjury.training.seen_examples import read_seen


def unseen(labelled_rows: Sequence[LabelledCheck], judge: Judge, notes: list[str]) -> Sequence[LabelledCheck]:
    """Those that are a fair test of this judge. All are of one kind of check."""
    if not labelled_rows:
        return labelled_rows
    kind = labelled_rows[0].check.kind
    if kind in judge.adapted_kinds:
        notes.append(
            "This judge was adapted to people's labels. Each check is answered by a head that saw no label "
            "on its claim. But if these are those labels, they also decided that the heads were kept, which "
            "flatters the judge a little."
        )
    folder = judge.trained_folders.get(kind)
    if folder is None:
        return labelled_rows
    seen = read_seen(folder)
    if seen is None:
        notes.append(
            "This trained judge has no record of its examples. If any of these rows trained it, or chose "
            "when it stopped, the figures flatter it."
        )
        return labelled_rows
    fair = [own for own in labelled_rows if mark(parts_of_check(own.check)[1]) not in seen.queries]
    if left_out := len(labelled_rows) - len(fair):
        notes.append(
            f"Left out: {count(left_out, 'check')} whose query trained this judge, or chose when it stopped."
        )
    if known := sum(any(mark(source.text) in seen.passages for source in own.check.evidence) for own in fair):
        notes.append(
            f"The judge was trained on the passages of {count(known, 'check')}, with other queries. That is "
            "a fair test for these documents, but not for new ones."
        )
    return fair
