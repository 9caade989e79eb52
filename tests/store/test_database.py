import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import pytest

from ragjury import Project, StoreError
from ragjury.formats.answers.reader import read_answers
from ragjury.store import Database, answers, connections, database
from tests.fakes import write_jsonl

ROW = {"answer": "The gate is open [1].", "sources": ["The gate is open."]}


@pytest.mark.parametrize("at_once", [1, 10**6])
def test_answers_come_back_whole(tmp_path, monkeypatch, at_once):
    monkeypatch.setattr(database, "_JSON_AT_ONCE", at_once)
    rows = [
        {"answer": "", "sources": [], "claims": []},
        {
            **ROW,
            "query": "Open?",
            "group": "g",
            "history": [{"role": "user", "content": "Hello"}],
            "sources": ["The gate is open.", {"id": "b", "path": "gone.txt"}],
            "claims": [{"text": "It is open", "weight": 0.5}],
            "reference_claims": [{"text": "Open", "sources": ["b"]}],
        },
    ]
    read = read_answers([write_jsonl(tmp_path / "s.jsonl", rows)]).answers
    store = Database.create(tmp_path)
    with store.write() as transaction:
        answers.add(transaction, read)
    with store.read() as transaction:
        assert tuple(answers.load(transaction, [1, 2]).values()) == read


def test_a_failed_transaction_leaves_nothing(tmp_path):
    store = Database.create(tmp_path)
    with pytest.raises(ZeroDivisionError), store.write() as transaction:
        transaction.set_setting("half", "done")
        raise ZeroDivisionError
    with store.read() as transaction:
        assert transaction.setting("half") is None


def next_version(monkeypatch, sql):
    version, migration = database.FORMAT_VERSION + 1, database.migration
    monkeypatch.setattr(database, "FORMAT_VERSION", version)
    monkeypatch.setattr(database, "migration", lambda n: sql if n == version else migration(n))


def test_an_older_project_is_migrated_and_backed_up(load, project, judge, monkeypatch):
    load(ROW)
    before = project.score(judge=judge)
    with monkeypatch.context() as newer:
        next_version(newer, "ALTER TABLE answers ADD COLUMN added INTEGER")
        assert Project(project.path).report() == before
    with pytest.raises(StoreError, match="from a newer ragjury"):
        Project(project.path).report()
    (project.path / f"project.v{database.FORMAT_VERSION}.duckdb").replace(project.path / "project.duckdb")
    assert Project(project.path).report() == before


def test_an_upgrade_keeps_the_copy_that_an_earlier_one_made(load, project, monkeypatch):
    load(ROW)
    name = f"project.v{database.FORMAT_VERSION}"
    (project.path / f"{name}.duckdb").write_text("the only copy of last year")
    next_version(monkeypatch, "SELECT 1")
    Project(project.path).report()
    assert (project.path / f"{name}.duckdb").read_bytes() == b"the only copy of last year"
    assert (project.path / f"{name}-2.duckdb").exists()


def test_a_failed_migration_changes_nothing(load, project, monkeypatch):
    load(ROW)
    with monkeypatch.context() as newer:
        next_version(newer, "DELETE FROM answers; SELECT error('broken')")
        with pytest.raises(StoreError, match="unchanged"):
            Project(project.path).report()
    assert Project(project.path).overview().systems == {"sys": 1}


def test_foreign_files_are_refused_and_left_alone(tmp_path):
    path = tmp_path / "project.duckdb"
    path.write_text("not a database")
    with pytest.raises(StoreError, match="cannot be opened"):
        Project(tmp_path).create()
    assert path.read_text() == "not a database"
    path.unlink()
    duckdb.connect(path).close()
    with pytest.raises(StoreError, match="not a ragjury project"):
        Project(tmp_path).create()


def test_processes_and_threads_take_turns(tmp_path, project):
    file = write_jsonl(tmp_path / "s.jsonl", [ROW])
    script = (
        "import sys; from ragjury import Project\n"
        "for n in range(5): Project(sys.argv[1]).import_files(sys.argv[2], system=f'{sys.argv[3]}{n}')"
    )
    others = [subprocess.Popen([sys.executable, "-c", script, project.path, file, name]) for name in "ab"]

    def work(number):
        project.import_files(file, system=f"thread{number}")
        while any(other.poll() is None for other in others):
            project.report()

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work, range(3)))
    assert [other.wait() for other in others] == [0, 0]
    assert len(project.overview().systems) == 13


def test_a_file_held_by_another_program_is_explained(project, monkeypatch):
    project.create()
    script = "import duckdb, sys; held = duckdb.connect(sys.argv[1]); print(flush=True); sys.stdin.read()"
    command = [sys.executable, "-c", script, project.path / "project.duckdb"]
    monkeypatch.setattr(connections, "LOCK_PATIENCE_S", 0.1)
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        with pytest.raises(StoreError, match="held by another program"):
            project.report()


def test_a_frozen_project_of_format_1_opens_whole_and_takes_more(project, judge):
    project.path.mkdir()
    with duckdb.connect(project.path / "project.duckdb") as frozen:
        frozen.execute(Path(__file__).with_name("format-1.sql").read_text(encoding="utf-8"))
    scores = {(row.system, row.metric): (row.basis, row.value) for row in project.report().systems}
    assert [scores[key] for key in (("old", "info_p"), ("old", "info_r"))] == [("human", 1), ("judge", 0.5)]
    assert project.inspect("old", "gate").claims[0].findings["info_p"].supported is False
    assert [row.system for row in project.arena.rank().ratings] == ["new", "old"]
    assert (project.path / "project.v1.duckdb").exists()

    project.score(["info_f1"], judge=judge)
    assert judge.asked == []
    project.live.run(["When does the gate open?"], "live", lambda question: "At nine.")
    assert project.overview().systems == {"old": 2, "new": 2, "live@1": 1} and project.qa.report().runs == ()
