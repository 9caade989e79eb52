import pytest

from ragjury import InputError
from ragjury.formats.qa.benchmark import read_questions
from ragjury.formats.tables.cell_literals import read_cell


@pytest.mark.parametrize(
    "table",
    [
        "Question,A,B,C,Answer,PMID\nOne?,x,y,,b,PMID:1;2\nTwo?,x,y,z,C,\n",
        "question;opa;opb;opc;cop;gold\nOne?;x;y;;2;1,2\nTwo?;x;y;z;3;\n",
        "question,option_1,option_2,option_3,correct answer,gold\nOne?,x,y,,y,1|2\nTwo?,x,y,z,z,\n",
        "question,choices,answer,PMID\nOne?,['x' 'y'],B,\"[1, 2]\"\nTwo?,\"['A. x', 'B. y', 'C. z']\",C,\n",
        '{"question": "One?", "choices": {"text": ["x", "y"]}, "answerKey": "B", "gold": [1, 2]}\n'
        '{"question": "Two?", "options": {"a": "x", "b": "y", "c": "z"}, "answer": "(c)"}\n',
    ],
)
def test_tables_of_questions(tmp_path, table):
    (tmp_path / "quiz.txt").write_text(table)
    one, two = read_questions(tmp_path / "quiz.txt", [])
    assert (one.key, one.options, one.answer, one.gold) == (
        ("quiz", "1"),
        {"A": "x", "B": "y"},
        "B",
        ("1", "2"),
    )
    assert (two.options["C"], two.answer, two.gold) == ("z", "C", ())


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("question,A,B,answer\nOne?,x,y,C\n", 'line 2: the answer "C" is none of its options'),
        ("question,A,B,answer\nOne?,x,y,1\n", "from 0 or from 1"),
        ("question,A,B,answer\nOne?,x,y,0\nTwo?,x,y,2\n", "line 3: the answer 2 is past"),
        ("question,A,answer\nOne?,x,A\n", "two options or more"),
        (
            "id,question,A,B,answer\n1,One?,x,y,A\n1,Two?,x,y,A\n",
            'line 3: the id "1" is already that of line 2',
        ),
        ('{"s": {"q7": {"question": "One?", "options": {"A": "x", "B": "y"}}}}', 'id "q7".*no "answer"'),
    ],
)
def test_bad_questions_are_named(tmp_path, table, cause):
    file = tmp_path / ("quiz.json" if table.startswith("{") else "quiz.csv")
    file.write_text(table)
    with pytest.raises(InputError, match=cause):
        read_questions(file, [])


def test_numbers_as_answers_are_positions_or_labels_before_they_are_texts():
    def answers(*rows):
        return [question.answer for question in read_questions([{"question": "?"} | row for row in rows], [])]

    numbers = ["1", "2", "3", "4"]
    assert answers({"choices": numbers, "answer_idx": 2}, {"choices": numbers, "answer_idx": 0}) == ["C", "A"]
    assert answers({"choices": {"text": ["2", "3", "4", "5"], "label": numbers}, "answerKey": "2"}) == ["B"]
    assert answers({"choices": ["10", "20"], "answer": 20}) == ["B"]
    with pytest.raises(InputError, match="texts, or their positions"):
        answers({"choices": numbers, "answer": 2})


@pytest.mark.parametrize(
    ("cell", "options"),
    [
        ("['x', nan, 'y']", {"A": "x", "C": "y"}),
        ("{'text': array(['x', 'y'], dtype=object)}", {"A": "x", "B": "y"}),
        ("[\"it's 'so' 'odd'\", 'y']", {"A": "it's 'so' 'odd'", "B": "y"}),
        ("[-1, 2.5]", {"A": "-1", "B": "2.5"}),
        ("[True, False]", {"A": "True", "B": "False"}),
        ("{1: 'x', 2: 'y'}", {"A": "x", "B": "y"}),
    ],
)
def test_options_in_one_cell(cell, options):
    assert read_questions([{"question": "?", "options": cell, "answer": "A"}], [])[0].options == options


def test_a_list_in_a_cell_reads_as_it_does_in_any_other_table():
    def gold(cell):
        return read_questions([{"question": "?", "A": "x", "B": "y", "answer": "A", "Gold": cell}], [])[
            0
        ].gold

    assert read_cell("['a', nan]").value == ["a", None] and gold("['a', nan]") == ("a",)
    assert gold("[101 102]") == gold("[101.0, nan, 102.0]") == ("101", "102")
    with pytest.raises(InputError, match='"Gold" starts like a list, but is cut off'):
        gold("['a', 'b")
