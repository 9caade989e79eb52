"""Whose imported labels are, whether they count, and taking an import back."""

import json
import shutil

import pytest
from typer.testing import CliRunner

from ragjury import InputError, Project
from ragjury.cli.commands import app
from tests.annotation.world import annotate, event, gate_rows, score_of, truth
from tests.fakes import write_jsonl

CLAIMS = [claim for row in gate_rows(30) for claim in row["claims"]]


@pytest.fixture
def scored(load, project, judge):
    load(*gate_rows(30))
    project.score("info_p", judge=judge)
    return project


def label_file(path, label=None, claims=CLAIMS[:4]):
    return write_jsonl(path, [{"claim": claim, "label": label or truth(claim)} for claim in claims])


def people(project):
    return {one.name: one.labels for one in project.labels.agreement().annotators}


def pack_labels(project, path, count=20):
    """What a pack's page downloads."""
    rows = [
        event(task, None) | {"label": truth(task.claim), "annotator": "bo", "origin": "pack"}
        for task in project.labels.take("bo", count=count).tasks
    ]
    return write_jsonl(path, [{key: cell for key, cell in row.items() if key != "choice"} for row in rows])


@pytest.mark.parametrize(
    ("name", "label"), [("ben.jsonl", "no"), ("ben/ana.jsonl", "no"), ("ben.jsonl", "yes")]
)
def test_a_second_nameless_file_on_the_same_checks_needs_a_name(scored, tmp_path, name, label):
    scored.labels.import_files(label_file(tmp_path / "ana.jsonl", "yes"))
    second = label_file(tmp_path / name, label)
    with pytest.raises(InputError, match=r"line 1: .* from ana.jsonl.*--annotator"):
        scored.labels.import_files(second)
    scored.labels.import_files(second, annotator="ben")
    assert people(scored) == {"ben": 4, "imported": 4}


def test_a_nameless_file_can_be_corrected_and_continued(scored, tmp_path):
    scored.labels.import_files(label_file(tmp_path / "ana.jsonl", "yes"))
    assert scored.labels.import_files(label_file(tmp_path / "ana.jsonl", "no")).stored == 4
    scored.labels.import_files(label_file(tmp_path / "more.jsonl", "no", CLAIMS[4:6]))
    assert people(scored) == {"imported": 6}


@pytest.mark.parametrize("names", [(None, "Bo Berg"), ("Bo Berg", None), ("Bo Berg", "B. Berg")])
def test_a_packs_labels_under_another_name_are_recognised(scored, tmp_path, names):
    scored.labels.start_session("info_p", labels=20, seed=1)
    whole = pack_labels(scored, tmp_path / "whole.jsonl")
    half = tmp_path / "half.jsonl"
    half.write_text("".join(whole.read_text().splitlines(keepends=True)[:12]))
    scored.labels.import_files(half, annotator=names[0])
    done = scored.labels.import_files(whole, annotator=names[1])
    assert people(scored) == {names[0] or "bo": 20}
    assert done.stored == 8 and "keep that name" in done.notes[0]


def test_labels_whose_draw_the_project_lacks_are_said_to_count_for_nothing(scored, tmp_path):
    copy = Project(shutil.copytree(scored.path, tmp_path / "copy"))
    scored.labels.start_session("info_p", labels=20, seed=1)
    file = pack_labels(scored, tmp_path / "bo.jsonl")
    assert "does not have the draw that asked them: 20" in "".join(copy.labels.import_files(file).notes)
    assert any("a draw that this project does not have" in note for note in copy.report().notes)
    assert scored.labels.import_files(file).notes == ()
    scored.labels.export(tmp_path / "all.csv")
    assert copy.labels.import_files(tmp_path / "all.csv").notes == ()
    assert score_of(copy) == score_of(scored)


def test_taking_an_import_back_restores_the_labels_and_the_sample_that_it_replaced(scored, tmp_path):
    desk, sampled = scored.labels, CLAIMS[::7]
    unlabelled = scored.report("info_p")
    first = desk.import_files(label_file(tmp_path / "a.jsonl", None, sampled), random_sample=True)
    calibrated, wrong = scored.report("info_p"), label_file(tmp_path / "a.jsonl", "no", sampled)
    assert len(desk.import_files(wrong, dry_run=True).losses) == 2 and scored.report("info_p") == calibrated
    desk.import_files(wrong)
    assert score_of(scored).basis == "judge"
    assert "brings back 18 earlier labels" in desk.undo_import(dry_run=True).message
    assert [record.labels for record in desk.imports()] == [18, 18]
    desk.undo_import()
    assert scored.report("info_p") == calibrated
    assert "The sample of sys for info_p goes" in desk.undo_import(first.id).message
    assert (scored.report("info_p"), people(scored), desk.imports()) == (unlabelled, {}, [])
    with scored.folder.database.read() as transaction:
        assert transaction.rows("SELECT count(*) FROM labels") == [(36,)]


def test_an_import_that_was_taken_back_frees_its_checks_and_can_be_made_again(scored, tmp_path):
    scored.labels.start_session("info_p", labels=20, overlap=0, seed=1)
    file = pack_labels(scored, tmp_path / "bo.jsonl", 12)
    scored.labels.take("bo", count=0)
    scored.labels.undo_import(scored.labels.import_files(file, annotator="typo").id)
    assert scored.labels.sessions()[0].labelled == 0
    assert scored.labels.import_files(file).stored == 12
    assert len(annotate(scored)) == 8 and people(scored) == {"ann": 8, "bo": 12}


def test_the_command_line_takes_an_import_back_only_when_told_to(scored, tmp_path):
    def run(*words):
        return CliRunner().invoke(app, ["labels", *map(str, words), "--project", str(scored.path)])

    assert "labels undo 1" in run("import", label_file(tmp_path / "ana.jsonl")).output
    assert [one["labels"] for one in json.loads(run("imports", "--json").stdout)["imports"]] == [4]
    asked = run("undo")
    assert asked.exit_code == 2 and "removes 4 labels" in asked.output and people(scored)
    assert run("undo", 7, "--yes").exit_code == 2
    assert run("undo", 1, "--yes").exit_code == 0 and not people(scored)


def test_a_label_under_a_used_event_id_is_not_said_to_be_saved(scored):
    session = scored.labels.start_session("info_p", labels=5).id
    one, other = scored.labels.take("ann", count=2).tasks
    first = event(one, "supported")
    assert scored.labels.submit("ann", session, [first, first]).rejected == {}
    assert scored.labels.submit("ann", session, [first | {"check_id": other.check_id}]).saved == ()


@pytest.mark.parametrize("name", ["owner", " OWNER ", "\uff4fwner", "own\u200ber", "imported"])
def test_a_login_cannot_take_a_name_that_other_labels_are_stored_under(scored, name):
    with pytest.raises(InputError, match="cannot be a login"):
        scored.labels.logins.add(name)
