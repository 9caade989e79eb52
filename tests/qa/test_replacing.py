import threading

import pytest
from typer.testing import CliRunner

from ragjury import InputError, RagjuryError
from ragjury.cli.commands import app
from ragjury.qa.grid import Grid
from tests.fakes import write_jsonl
from tests.qa.world import RIVERS, questions
from tests.servers import error

RUN = "cot/scripted"


@pytest.fixture
def model(project, serve):
    """It has answered A to every question. What it `says` can be changed."""
    server = serve(lambda call: server.says(call))
    server.says = lambda call: "It is old.\nAnswer: A"
    server.grid = Grid(server.spec, methods="cot")
    project.qa.run(questions(), server.grid)
    return server


def letters(project, run=RUN):
    return "".join(project.qa.reply(run, "rivers", name).letter or "-" for name in RIVERS)


def test_stored_replies_outlast_a_new_beginning_that_is_refused(project, model):
    before = project.qa.report()
    model.says = lambda call: error(401, "Bad key.")
    with pytest.raises(RagjuryError, match=r"401|key"):
        project.qa.run(None, model.grid, replace=True)
    assert project.qa.report() == before
    assert project.overview().systems == {RUN: 6}


def test_old_replies_go_only_when_each_has_a_new_one(project, model):
    (note,) = project.qa.estimate(None, model.grid, replace=True).notes
    assert f"replaces 6 stored replies, of {RUN}" in note
    model.says = lambda call: error(400) if "river Arn" in call.prompt else "It is new.\nAnswer: B"
    summary = project.qa.run(None, model.grid, replace=True)
    assert (letters(project), letters(project, f"{RUN} (anew)")) == ("AAAAAA", "-BBBBB")
    assert "The stored replies stay" in summary.notes[0]

    model.says = lambda call: "It is new.\nAnswer: B"
    assert project.qa.run(None, model.grid, replace=True).made == 1
    assert (letters(project), [facts.run for facts in project.qa.report().setups]) == ("BBBBBB", [RUN])
    assert project.inspect(RUN, "rivers/Arn").answer.text == "south"


def test_a_cancelled_new_beginning_deletes_nothing(project, model):
    (cancel := threading.Event()).set()
    assert project.qa.run(None, model.grid, replace=True, cancel=cancel).cancelled
    assert letters(project) == "AAAAAA"


def test_replies_to_questions_that_are_not_asked_again_stay(project, model):
    model.says = lambda call: "Answer: B"
    project.qa.run(None, Grid(model.spec, methods="cot", limit=2), replace=True)
    assert sorted(letters(project)) == list("AAAABB")
    with pytest.raises(InputError, match="replies to 4 questions that this does not ask"):
        project.qa.run(None, Grid(model.spec, methods="cot", limit=2, max_tokens=9), replace=True)
    assert project.overview().systems == {RUN: 6}


def test_imported_replies_replace_a_run_only_if_they_cover_it(project):
    replies = [{"run": "theirs", "id": name, "reply": "A"} for name in RIVERS]
    project.qa.import_replies(questions(), replies)
    corrected = [replies[0] | {"reply": "B"}]
    with pytest.raises(InputError, match="replies to 5 questions that these lack"):
        project.qa.import_replies(None, corrected, replace=True)
    assert letters(project, "theirs") == "AAAAAA"
    assert "replaces 6 stored replies" in project.qa.preview_import(None, replies, replace=True)[0]
    project.qa.import_replies(None, corrected + replies[1:], replace=True)
    assert (letters(project, "theirs"), project.overview().systems) == ("BAAAAA", {"theirs": 6})
    assert project.inspect("theirs", "rivers/Arn").answer.text == "south"


def test_removing_a_run_spares_other_answers_under_its_name(project, load):
    project.qa.import_replies(questions(), [{"run": "theirs", "id": "Arn", "reply": "A"}], answers=False)
    load({"query": "Why?", "answer": "So."}, system="theirs")
    project.qa.remove("theirs")
    assert project.overview().systems == {"theirs": 1}


def test_a_changed_answer_key_is_announced(project, model, tmp_path):
    quiz = write_jsonl(tmp_path / "quiz.jsonl", [row | {"answer": "B"} for row in questions()])
    line = ["qa", "run", quiz, "--project", project.path, "--model", model.spec, "--methods", "cot"]
    said = " ".join(CliRunner().invoke(app, [*map(str, line), "--estimate"]).stdout.split())
    assert 'right option of 2 stored questions, for every run: "Arn" from A to B' in said


def test_a_sample_is_not_missing_the_questions_that_it_never_asked(project, serve):
    project.qa.import_replies(questions(), [{"run": "cot/theirs", "id": "Arn", "reply": "A or B"}])
    project.qa.run(None, Grid(serve(lambda call: "Answer: A").spec, methods="cot", limit=2))
    report = project.qa.report()
    assert "--parser published" in " ".join(report.notes)
    assert {row.run: row.missing - row.unasked for row in report.runs} == {"cot/theirs": 5, RUN: 0}
