"""The right option is the one that the benchmark's author meant, or the file is refused."""

import pytest

from ragjury import InputError, score_choices

VITAMIN = "1,Which vitamin prevents scurvy?,C,D,A,K,"
LETTERED = "id,question,A,B,C,D,answer"
NUMBERED = "id,question,option_1,option_2,option_3,option_4,answer"
FRANCE = "2,Capital of France?,Rome,Paris,Oslo,Bern,"


@pytest.fixture
def accuracy(tmp_path):
    def accuracy(questions, *replies):
        (tmp_path / "bench.csv").write_text("\n".join(questions))
        (tmp_path / "run.csv").write_text("\n".join(["id,reply", *replies]))
        return score_choices(tmp_path / "bench.csv", tmp_path / "run.csv").runs[0].of_all

    return accuracy


@pytest.mark.parametrize(
    "questions",
    [
        [NUMBERED, "1,Capital?,Rome,,Paris,Bern,C"],
        [NUMBERED, "1,Capital?,,Rome,Paris,,C"],
        [NUMBERED, "1,Capital?,Rome,,Paris,,3"],
        [NUMBERED, "1,Capital?,Rome,,Paris,,3.0"],
        [LETTERED, "1,Capital?,Rome,,Paris,,3"],
        ["id,question,options,answer", '1,Capital?,"[""Rome"", null, ""Paris"", NaN]",C'],
    ],
)
def test_an_empty_option_keeps_its_place(accuracy, questions):
    assert accuracy(questions, "1,The answer is Paris.") == accuracy(questions, "1,Answer: C") == 1


def test_a_key_that_points_at_an_empty_option_is_refused(accuracy):
    with pytest.raises(InputError, match=r"line 2.*option B, which is empty"):
        accuracy([NUMBERED, "1,Capital?,Rome,,Paris,Bern,B"], "1,B")


@pytest.mark.parametrize(
    ("questions", "right"),
    [
        ([LETTERED, VITAMIN + "C", FRANCE + "Paris"], "A"),
        ([LETTERED, VITAMIN + "C", FRANCE + "B"], "C"),
        ([LETTERED, VITAMIN + "A. C", FRANCE + "B"], "A"),
        ([LETTERED + "_key", VITAMIN + "C", FRANCE + "Paris"], "C"),
    ],
)
def test_a_key_that_is_a_letter_and_a_text_is_read_as_the_other_keys_are(accuracy, questions, right):
    assert accuracy(questions, f"1,Answer: {right}", "2,Answer: B") == 1


@pytest.mark.parametrize("others", [[], [FRANCE + "Paris", "3,Of Norway?,Rome,Paris,Oslo,Bern,C"]])
def test_such_a_key_is_refused_where_the_others_do_not_tell(accuracy, others):
    with pytest.raises(InputError, match="letter of option C, and the text of option A"):
        accuracy([LETTERED, VITAMIN + "C", *others], "1,A")


@pytest.mark.parametrize(("asked", "replied"), [("101", "101.0"), ("101.0", "101"), ("0101", "101.00")])
def test_an_id_that_became_a_float_finds_its_question(accuracy, asked, replied):
    assert accuracy([LETTERED, f"{asked},Capital?,Rome,Paris,Oslo,Bern,B"], f"{replied},B") == 1


def test_ids_that_only_look_like_one_number_stay_apart(accuracy):
    rows = [
        f"{id},Capital?,Rome,Paris,Oslo,Bern,{key}" for id, key in (("1", "A"), ("1.0", "B"), ("1.10", "C"))
    ]
    assert accuracy([LETTERED, *rows], "1,A", "1.0,B", "1.10,C", "1.1,D") == 1
