import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from ragjury.cli import app
from tests.annotation.exchange.test_offline_pack import contents
from tests.annotation.stored_votes import given_by
from tests.annotation.studio import annotation, save, task, tasks_in
from tests.annotation.world import gate_rows, score_of, truth
from tests.fakes import write_jsonl


@pytest.fixture
def run(load, project, judge, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    load(*gate_rows(15))
    project.score("info_p", judge=judge)

    def run(line):
        arguments = ["labels", *line.split(), "--project", str(project.path)]
        return CliRunner().invoke(app, arguments, catch_exceptions=False)

    return run


def test_from_a_session_through_a_pack_to_an_export(run, project):
    assert "There are no labels yet" in run("status").stdout
    assert (
        "Session 1 asks 30 checks, 6 of them" in run("start --metric info_p --labels 30 --overlap 0.2").stdout
    )
    assert "written to bo.html for Bo: 20." in run("pack bo.html --annotator Bo").stdout
    made = json.loads(run("pack cy.html --annotator Cy --count 4 --session 1 --json").stdout)
    assert (made["annotator"], made["checks"]) == ("Cy", 4)

    rows = [
        {"check_id": task["check_id"], "event_id": f"e{number}", "label": truth(task["claim"])}
        | {"annotator": "Bo", "origin": "pack", "seconds": 4}
        for number, task in enumerate(contents(Path("bo.html"))["tasks"])
    ]
    write_jsonl(Path("back.jsonl"), rows)
    assert "Labels read: 20. New or changed: 20." in run("import back.jsonl").stdout
    assert json.loads(run("import back.jsonl --json").stdout)["stored"] == 0
    assert score_of(project).basis == "calibrated"

    assert "20 of 30 checks labelled" in run("status").stdout
    (annotator,) = json.loads(run("status --json").stdout)["annotators"]
    assert (annotator["name"], annotator["labels"], annotator["seconds"]) == ("Bo", 20, 4)
    assert "written to out.csv: 20." in run("export out.csv").stdout
    assert json.loads(run("export own.jsonl --annotator bo --json").stdout) == {"labels": 20}
    assert json.loads(run("import out.csv --json").stdout)["stored"] == 0

    assert "tasks.xml" in run("pack tasks.json --count 1").stdout
    save(Path(), [task(data, annotation(1, "supported")) for data in tasks_in(Path("tasks.json"))])
    assert "New or changed: 1." in run("import export.json --annotator Di").stdout
    assert len(given_by(project.labels, "Di", 1)) == 1


def test_bad_input_is_named_and_exits_with_2(run):
    for line, cause in [
        ("pack bo.html --annotator Bo", "No annotation session is open"),
        ("pack bo.html", "Give their name"),
        ("start --metric bleu", 'no metric "bleu"'),
        ("start --metric info_p --system other", 'no system "other"'),
        ("import gone.csv", "gone.csv"),
        ("export labels.txt", "End the name in .csv or .jsonl"),
    ]:
        result = run(f"{line} --json")
        assert result.exit_code == 2
        assert cause in json.loads(result.stdout)["error"]
