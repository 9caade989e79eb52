import json
import os
import resource
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from typer.testing import CliRunner

from ragjury import InputError, Project, StoreError
from ragjury.cli.commands import app
from ragjury.project import doctor
from ragjury.training.fine_tune.files import replacing
from tests.clips import write_clip, write_subtitles

ROW = {"query": "Open?", "answer": "The gate is open [1].", "sources": ["The gate is open."]}


@contextmanager
def full_disk(most):
    """No file can grow past so many bytes."""
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (most, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


def test_twenty_kills_lose_no_acknowledged_label_and_leave_a_project_that_opens(tmp_path):
    command = [sys.executable, "-m", "tests.store.killed", tmp_path]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    assert int(done.stdout) > 0


def test_a_backup_opens_as_a_project_and_can_hold_its_media(project, load, judge, tmp_path, subtitles_only):
    clip = write_clip(tmp_path / "gate.mp4", seconds=1)
    write_subtitles(tmp_path / "gate.vtt", (0, 1, "The gate is open."))
    load(ROW, ROW | {"query": "Shown?", "sources": [{"path": "gate.mp4"}]})
    report = project.score(["faithfulness"], judge=judge)
    (project.path / "training").mkdir()
    (project.path / "training" / "notes.json").write_text("{}")
    assert project.backup(tmp_path / "light").outside == (str(clip),)
    line = ["backup", str(tmp_path / "whole"), "--project", str(project.path), "--with-media", "--json"]
    assert json.loads(CliRunner().invoke(app, line).stdout)["outside"] == []
    for taken in (tmp_path / "whole", project.path / "inside"):
        with pytest.raises(InputError, match="Choose a"):
            project.backup(taken)

    shutil.rmtree(project.path)
    clip.unlink()
    copy = Project(tmp_path / "whole")
    assert copy.report(["faithfulness"]) == report and (copy.path / "training" / "notes.json").exists()
    assert not copy.inventory().faults and Project(tmp_path / "light").inventory().faults
    copy.import_files([ROW | {"answer": "It is shut."}], system="later")
    assert copy.inspect("later", report.answers[0].query_id).answer.text == "It is shut."
    assert copy.inspect("sys", report.answers[0].query_id).answer.text == ROW["answer"]


def test_a_killed_backup_hides_nothing_and_the_next_one_clears_what_it_left(project, load, tmp_path):
    load(ROW)
    script = (
        "import os, shutil, sys, ragjury; shutil.copytree = lambda *_, **__: os._exit(9); "
        "ragjury.Project(sys.argv[1]).backup(sys.argv[2])"
    )
    copies = tmp_path / "copies"
    subprocess.run([sys.executable, "-c", script, project.path, copies / "monday"], check=False)
    assert [place.name for place in copies.iterdir()] == ["monday.unfinished"]
    project.backup(copies / "tuesday")
    assert [place.name for place in copies.iterdir()] == ["tuesday"]


def test_a_backup_is_replaced_only_when_asked_and_once_the_new_one_is_whole(project, load, tmp_path):
    load(ROW)
    project.backup(copy := tmp_path / "copy")
    project.import_files([ROW], system="later")
    with pytest.raises(InputError, match="--overwrite"):
        project.backup(copy)
    (copy / "thesis.txt").write_text("Mine.")
    with pytest.raises(InputError, match=r"holds thesis\.txt"):
        project.backup(copy, overwrite=True)
    (copy / "thesis.txt").unlink()
    (project.path / "notes").symlink_to(tmp_path / "gone")
    with pytest.raises(StoreError):
        project.backup(copy, overwrite=True)
    assert list(Project(copy).overview().systems) == ["sys"]
    (project.path / "notes").unlink()
    project.backup(copy, overwrite=True)
    assert list(Project(copy).overview().systems) == ["sys", "later"]


def test_a_backup_leaves_out_a_checkpoint_that_is_being_saved(project, load, tmp_path):
    load(ROW)
    with replacing(project.path / "training" / "run" / "weights.safetensors") as draft:
        draft.write_bytes(b"half")
        project.backup(tmp_path / "copy")
    assert not list((tmp_path / "copy" / "training" / "run").iterdir())


def test_the_backup_of_a_read_only_project_can_be_written_throughout(project, load, tmp_path):
    load(ROW)
    places = ("training/judges", "training", ".")
    (project.path / places[0]).mkdir(parents=True)
    for place in places:
        (project.path / place).chmod(0o555)
    project.backup(tmp_path / "copy")
    assert all((tmp_path / "copy" / place).stat().st_mode & 0o200 for place in places)


def test_a_backup_names_the_file_that_it_cannot_copy_and_leaves_nothing(project, load, tmp_path):
    load({"answer": "The gate is red."})
    (project.path / "notes").symlink_to(tmp_path / "gone")
    with pytest.raises(StoreError, match=r"Cannot copy .*notes"):
        project.backup(tmp_path / "copies" / "monday")
    assert not list((tmp_path / "copies").iterdir())


def test_a_full_disk_is_explained_and_loses_nothing(project, load, tmp_path):
    load(ROW)
    many = [ROW | {"query": f"{number}?", "sources": [os.urandom(500).hex()]} for number in range(200)]
    with full_disk(50_000):
        with pytest.raises(StoreError, match="the disk has room"):
            project.import_files(many, system="many")
        with pytest.raises(StoreError, match="Free some space"):
            project.backup(tmp_path / "copy")
    assert project.overview().systems == {"sys": 1} and not list(tmp_path.glob("*copy*"))


def test_the_doctor_tells_what_is_there_absent_and_broken(project, load, monkeypatch):
    def examined(*flags):
        result = CliRunner().invoke(app, ["doctor", "--json", *flags])
        assert "sk-secret" not in result.stdout
        return result.exit_code, {row["name"]: row for row in json.loads(result.stdout)["diagnostics"]}

    load(ROW)
    monkeypatch.setattr(doctor, "_LEAST_FREE", 0)
    monkeypatch.setattr(doctor, "DEFAULT_MODEL", "nobody/nothing")
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    code, found = examined("--project", str(project.path))
    assert (code, found["device"]["state"], found["dense retrieval"]["state"]) == (0, "ok", "absent")
    assert (
        found["store"]["detail"] == "1 answer of 1 system" and "OPENAI_API_KEY" in found["LLM keys"]["detail"]
    )

    monkeypatch.setenv("RAGJURY_DEVICE", "abacus")
    monkeypatch.setenv("RAGJURY_CACHE", str(project.path / "project.duckdb" / "cache"))
    code, found = examined("--project", "nowhere")
    assert (code, {name for name, row in found.items() if row["state"] == "broken"}) == (
        1,
        {"device", "cache", "store"},
    )
