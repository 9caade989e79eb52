import gzip
import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from scipy.stats import binomtest
from typer.testing import CliRunner

from ragjury import Grid, InputError, score_choices
from ragjury.cli.commands import app
from ragjury.qa import intervals
from ragjury.qa.questions import read_questions
from tests.fakes import write_jsonl

YES_NO = {"A": "yes", "B": "no"}
BENCHMARK = {
    "medmcqa": {
        f"000{n}": {"question": f"Is {n} odd?", "options": YES_NO, "answer": "BA"[n % 2]} for n in range(4)
    },
    "bioasq": {"0000": {"question": "Is it?", "options": YES_NO, "answer": "A", "PMID": [7]}},
}
COT, RAG = "cot/org/m", "rag_8/org/m/wiki/RRF-2"
REPLIES = {
    f"medmcqa/{COT}/dev_0000": ["B", "A"],
    f"medmcqa/{COT}/dev_0001": ["I cannot tell."],
    f"medmcqa/{COT}/dev_0002": [],
    f"bioasq/{COT}/test_0000": ["yes"],
    f"medmcqa/{RAG}/dev_0000": ["A"],
    f"medmcqa/{RAG}/dev_0001": ["A"],
    f"medmcqa/{RAG}/dev_0002": ["B"],
    f"medmcqa/{RAG}/dev_0003": ["A"],
}


@pytest.fixture
def files(tmp_path):
    (tmp_path / "benchmark.json").write_text(json.dumps(BENCHMARK))
    for name, replies in REPLIES.items():
        file = tmp_path / "prediction" / f"{name}.json"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(replies))
    return tmp_path / "benchmark.json", tmp_path / "prediction"


def by_run(scores):
    return {(row.run, row.set): row for row in scores.runs}


def test_unparsed_and_missing_replies_are_told_apart(files):
    scores = score_choices(*files)
    rows = by_run(scores)
    cot = rows[COT, "medmcqa"]
    assert (cot.accuracy, cot.of_all, cot.unparsed, cot.refusals, cot.errors, cot.missing) == (
        1 / 3,
        0.25,
        2,
        1,
        1,
        1,
    )
    assert rows[COT, "mean"].accuracy == pytest.approx((1 / 3 + 1) / 2)
    assert (rows[RAG, "bioasq"].accuracy, rows[RAG, "bioasq"].missing, rows[RAG, "mean"].sets) == (None, 1, 1)
    gain = scores.differences[0]
    assert (gain.run, gain.baseline, gain.questions, gain.fixed, gain.broken) == (RAG, COT, 3, 2, 1)
    assert score_choices(*files, baseline=RAG).differences[0].value == pytest.approx(-1 / 3)
    guessed = by_run(score_choices(*files, parser="published"))[COT, "medmcqa"]
    assert (guessed.right, guessed.lucky) == (2, 1)


def test_the_tree_is_read_from_above_below_and_an_archive(files, tmp_path):
    benchmark, tree = files
    whole = score_choices(benchmark, tree)
    for kind in ("zip", "gztar"):
        assert score_choices(benchmark, shutil.make_archive(tmp_path / "x" / kind, kind, tree)) == whole
    leaf = by_run(score_choices(benchmark, tree / "medmcqa" / RAG))
    assert leaf[RAG, "medmcqa"] == by_run(whole)[RAG, "medmcqa"]
    assert score_choices(benchmark, tmp_path).runs == whole.runs


def test_bad_files_are_named(files):
    benchmark, tree = files
    file = tree / "medmcqa" / COT / "dev_0003.json"
    file.write_text("")
    (file.parent / "dev_9.json").write_text('["A"]')
    notes = " ".join(score_choices(benchmark, tree).notes)
    assert "1 empty file" in notes and "dev_9.json" in notes
    for content, cause in (('["A', "not valid JSON"), ("7", "should be a list")):
        file.write_text(content)
        with pytest.raises(InputError, match=f"dev_0003.json: .*{cause}"):
            score_choices(benchmark, tree)
    with pytest.raises(InputError, match="no reply is to a question"):
        score_choices(benchmark, [{"id": "nope", "reply": "A"}])


def test_rows_of_replies(files, tmp_path):
    rows = [
        {"id": 1, "reply": None, "error": "timeout"},
        {"id": 1, "reply": "yes", "answer": "B"},
        {"id": "0002", "reply": None, "error": "timeout"},
        {"id": "0000", "set": "medmcqa", "reply": {"answer_choice": "B"}},
    ]
    row = score_choices(files[0], write_jsonl(tmp_path / "mine.jsonl", rows)).runs[0]
    assert (row.run, row.right, row.replies, row.missing, row.failed) == ("mine", 2, 2, 2, 1)
    with pytest.raises(InputError, match='line 5: the run "mine" already has a reply'):
        score_choices(files[0], write_jsonl(tmp_path / "mine.jsonl", [*rows, rows[1]]))
    with pytest.raises(InputError, match='in the sets "bioasq" and "medmcqa"'):
        score_choices(files[0], [{"id": "0000", "reply": "A"}])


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


def test_the_right_answers_never_pass_for_replies(files):
    assert score_choices(files[0], [{"id": "0001", "answer": "A", "pred": "B"}]).runs[0].right == 0
    with pytest.raises(InputError, match="no column is clearly the model's"):
        score_choices(files[0], [{"id": "0001", "answer": "A", "mine": "B"}])
    shutil.copytree(files[1] / "medmcqa", files[1] / "older" / "medmcqa")
    with pytest.raises(InputError, match="both hold the run cot/org/m"):
        score_choices(*files)


def test_a_limit_draws_a_sample_that_grows():
    rows = [{"question": f"{n}?", "options": YES_NO, "answer": "AB"[n >= 50]} for n in range(100)]
    few, more = (Grid(limit=limit).choose(read_questions(rows, [])) for limit in (20, 30))
    assert {question.answer for question in few} == {"A", "B"}
    assert len(more) == 30 and all(question in more for question in few)


def test_intervals_are_wilsons_and_cover():
    for right, asked in ((0, 5), (3, 7), (500, 500)):
        expected = binomtest(right, asked).proportion_ci(method="wilson")
        assert intervals.accuracy([(right, asked)])[1:] == pytest.approx(tuple(expected), abs=1e-9)
    assert intervals.change([[0] * 10]).high > 0.2
    rng, means, gains = np.random.default_rng(0), 0, 0
    for _ in range(1000):
        span = intervals.accuracy([(rng.binomial(30, 0.9), 30), (rng.binomial(200, 0.5), 200)])
        means += span.low <= 0.7 <= span.high
        span = intervals.change(
            [rng.choice([-1, 0, 1], size, p=[0.05, 0.8, 0.15]).tolist() for size in (30, 99)]
        )
        gains += span.low <= 0.1 <= span.high
    assert 930 <= means <= 985 and 930 <= gains <= 985


def test_the_command_keeps_its_contract_and_loads_nothing_heavy(files):
    script = (
        "import sys; from ragjury.cli.commands import app\n"
        "app(sys.argv[1:], standalone_mode=False)\n"
        "assert not {'numpy', 'torch', 'duckdb'} & set(sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, "qa", "score", *files, "--json"], capture_output=True
    )
    assert done.returncode == 0, done.stderr
    assert {"run", "set", "accuracy", "low", "high", "unparsed", "missing"} <= set(
        json.loads(done.stdout)["runs"][0]
    )
    assert "mean of 1" in CliRunner().invoke(app, ["qa", "score", *map(str, files)]).output
    refused = CliRunner().invoke(app, ["qa", "score", str(files[0]), "nowhere.jsonl"])
    assert refused.exit_code == 2 and "no such file" in refused.output


def test_the_papers_gpt_4_rows(shared):
    files = shared("medical/benchmark.json"), shared("medical/gpt-4-predictions.tar.gz")
    rows = score_choices(*files, parser="published").runs
    sets = ("mmlu", "medqa", "medmcqa", "pubmedqa", "bioasq", "mean")
    assert [f"{100 * row.accuracy:.2f}" for name in sets for row in rows if row.set == name] == [
        *(
            "89.44",
            "87.24",
            "83.97",
            "82.80",
            "69.88",
            "66.65",
            "39.60",
            "70.60",
            "84.30",
            "92.56",
            "73.44",
            "79.97",
        )
    ]
    assert sum(row.lucky for row in rows if row.set == "mean") == 278


def test_a_damaged_gzip_of_questions_is_bad_input(tmp_path):
    path = tmp_path / "benchmark.json.gz"
    path.write_bytes(gzip.compress(b"{}")[:10] + b"\xff" * 20)
    with pytest.raises(InputError, match=r"benchmark\.json\.gz"):
        read_questions(path, [])
