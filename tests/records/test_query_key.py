import pytest

from ragjury.records.queries import Asked, pair_queries, query_key


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("When did it open?", "when did  it open"),
        ("What's Paris like?", "What’s Paris like ?"),
        ("What's Paris like?", "What´s\u00a0Paris like"),
        ("Où est le café ?", "OU\u0300 EST LE CAFE\u0301"),
        ("Die Straße?", "die STRASSE"),
        ("埃菲尔铁塔有多高？", "埃菲尔铁塔 有多高?"),
        ("¿Qué es «COVID-19»?", "qué es covid 19"),
        ("In 1989, 5 died. Why?", "In 1989 5 died - why"),
        ("Is −5 odd?", "is -5 odd"),
        ("What is 7 - 2?", "what is 7-2"),
        ("What is C++?", "what is c++"),
        ("The U.S. e-mail law", "the US email law"),
    ],
)
def test_the_same_question_typed_another_way_has_the_same_key(one, other):
    assert query_key(one) == query_key(other)


@pytest.mark.parametrize(
    "questions",
    [
        ["What is C++?", "What is C#?", "What is C?", "What is C*?"],
        ["Is 3.5 odd?", "Is 35 odd?", "Is 3 5 odd?", "Is 3/5 odd?", "Is 3-5 odd?", "Is .35 odd?"],
        ["Is -5 odd?", "Is 5 odd?", "Is 5% odd?", "Is $5 odd?", "Is €5 odd?"],
        ["Is a < b?", "Is a > b?", "Is a = b?", "Is a != b?"],
        ["What is 10²?", "What is 102?"],
        ["What is (2+3)*4?", "What is 2+3*4?"],
        ["Who takes O- blood?", "Who takes O+ blood?", "Who takes O blood?"],
        ["काम क्या है?", "कम क्या है?"],
        ["?", "!", ""],
    ],
)
def test_marks_that_change_the_question_change_the_key(questions):
    assert len({query_key(question) for question in questions}) == len(questions)


def test_earlier_turns_are_part_of_the_question():
    tower, bridge = [("user", "Tell me of the tower.")], [("user", "Tell me of the bridge.")]
    assert len({query_key("How old is it?", turns) for turns in (tower, bridge, ())}) == 3
    assert query_key("How old is it?", tower) == query_key(
        "how old is it", [("user", "tell me of the tower")]
    )
    assert query_key("  ", tower) == ""


TOWER, BRIDGE = (("user", "The tower."),), (("user", "The bridge."),)


@pytest.mark.parametrize(
    ("one", "other", "partners"),
    [
        ([("1", "A?"), ("2", "B?")], [("1", "b"), ("2", "C?")], ["2", None]),
        ([("1", "Sum up."), ("2", "Sum up.")], [("2", "Sum up."), ("1", "sum up")], ["2", "1"]),
        (
            [("1", "Sum up."), ("2", "Sum up.")],
            [("x", "sum up"), ("y", "sum up"), ("z", "sum up")],
            [*"12", None],
        ),
        ([("1", "A?"), ("2", "")], [("2", ""), ("1", ""), ("3", "")], ["2", "1", None]),
        ([("1", "Age?", TOWER), ("2", "Age?", BRIDGE)], [("1", "Age?", BRIDGE)], ["2"]),
        ([("1", "Age?", TOWER), ("2", "Age?", BRIDGE)], [("2", "Age?"), ("3", "Age?")], ["2", None]),
        (
            [("1", "Age?", (*TOWER, ("assistant", "Tall.")))],
            [("9", "Age?", (*TOWER, ("assistant", "Iron.")))],
            ["1"],
        ),
    ],
    ids=["shifted", "twice", "in order", "no question", "other turns", "turns left out", "own replies"],
)
def test_which_answers_are_to_the_same_query(one, other, partners):
    listed = [(name, *row) for name, own in (("one", one), ("other", other)) for row in own]
    rows = [Asked(id, *row) for id, row in enumerate(listed)]
    pairs = pair_queries(rows)
    ids = {pairs.of(row): row.query_id for row in rows if row.system == "one"}
    assert [ids.get(pairs.of(row)) for row in rows if row.system == "other"] == partners
