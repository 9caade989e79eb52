import gzip
import json
import shutil
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from ragjury import Grid, InputError, score_choices
from ragjury.cli.commands import app
from ragjury.formats.qa.benchmark import read_questions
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
