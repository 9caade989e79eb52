"""Keeps what a judge was trained on from passing for a test of it."""

from collections.abc import Sequence

from ragjury.annotation.calibration.training_leaks import mark
from ragjury.judges import Judge
from ragjury.judges.trained.adapted import AdaptedJudge, base_of
from ragjury.judges.trained.fine_tuned import TrainedJudge
from ragjury.records.criteria import parts_of_check
from ragjury.records.wording import count
from ragjury.training.mock_systems.labelled_checks import Specimen
from ragjury.training.seen_examples import read_seen


def unseen(specimens: Sequence[Specimen], judge: Judge, notes: list[str]) -> Sequence[Specimen]:
    """Those that are a fair test of this judge. All are of one kind of check."""
    if not specimens:
        return specimens
    check, base = specimens[0].check, base_of(judge)
    if isinstance(judge, AdaptedJudge) and check.kind in judge.heads:
        notes.append(
            "This judge was adapted to people's labels. Each check is answered by a head that saw no label "
            "on its claim. But if these are those labels, they also decided that the heads were kept, which "
            "flatters the judge a little."
        )
    folder = base.folders.get(check.kind) if isinstance(base, TrainedJudge) else None
    if folder is None:
        return specimens
    seen = read_seen(folder)
    if seen is None:
        notes.append(
            "This trained judge has no record of its examples. If any of these rows trained it, or chose "
            "when it stopped, the figures flatter it."
        )
        return specimens
    fair = [own for own in specimens if mark(parts_of_check(own.check)[1]) not in seen.queries]
    if left_out := len(specimens) - len(fair):
        notes.append(
            f"Left out: {count(left_out, 'check')} whose query trained this judge, or chose when it stopped."
        )
    if known := sum(any(mark(source.text) in seen.passages for source in own.check.evidence) for own in fair):
        notes.append(
            f"The judge was trained on the passages of {count(known, 'check')}, with other queries. That is "
            "a fair test for these documents, but not for new ones."
        )
    return fair
