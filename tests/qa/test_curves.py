import numpy as np
import pytest

from ragjury.qa.curves import RunOutcomes, positions, scalings
from ragjury.qa.retriever_recall import recalls
from ragjury.records.choices import ChosenOption, GradedAttempt, Setup


def run(k, rights, gold=lambda number: None):
    keys = [("s", str(number)) for number in range(len(rights))]
    marks = {key: GradedAttempt(ChosenOption("A"), k, k, gold(number)) for number, key in enumerate(keys)}
    return RunOutcomes(Setup("rag", "m", "c", "r", k), marks, dict(zip(keys, rights, strict=True)))


def test_the_fit_is_least_squares_in_log_k_on_the_shared_questions():
    shares = {1: 20, 2: 45, 8: 50, 32: 80}
    runs = [run(k, [n < right for n in range(100 + k)]) for k, right in shares.items()]
    scaling = scalings(runs)[0]
    logs, values = np.log2(list(shares)), np.array(list(shares.values())) / 101
    assert (scaling.slope.value, scaling.intercept) == pytest.approx(tuple(np.polyfit(logs, values, 1)))
    assert scaling.r_squared == pytest.approx(np.corrcoef(logs, values)[0, 1] ** 2)
    assert 0 < scaling.slope.low < scaling.slope.value < scaling.slope.high


def test_positions_are_binned_and_questions_without_gold_left_out():
    one = run(32, [n < 9 for n in range(40)], gold=lambda number: number if 1 <= number <= 32 else None)
    found = positions([one], {key for key in one.rights if int(key[1]) < 36})[0]
    assert [(p.first, p.last, p.questions, p.value) for p in found.points] == [
        *((1, 1, 1, 1), (2, 8, 7, 1), (9, 16, 8, 0), (17, 24, 8, 0), (25, 32, 8, 0))
    ]
    assert (found.absent.questions, found.absent.value) == (4, 0.25)


def test_recall_counts_questions_and_documents():
    finds = {("s", "1"): (2, [1, 9]), ("s", "2"): (4, [2]), ("s", "3"): (0, []), ("other", "1"): (0, [])}
    row, mean = recalls({("c", "r"): finds})
    assert (row.set, mean.set, row.absent, row.reciprocal_rank) == ("s", "mean", 1, 0.5)
    assert (row.at[1].k, row.at[1].found, row.at[1].documents) == (2, 2 / 3, 0.25)
