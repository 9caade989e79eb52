from types import SimpleNamespace

from ragjury import Project
from ragjury.records import InputError
from ragjury.records.remedies import Remedy
from ragjury_gui.background_task import Task
from ragjury_gui.pages import judges
from ragjury_gui.script_api import expose
from ragjury_gui.sign_in import USER
from tests.gui.samples import TOWER
from tests.servers import ChatServer

OWNER = SimpleNamespace(scope={USER: SimpleNamespace(owner=True)}, headers={})


def test_one_function_gives_the_estimate_and_starts_once_its_address_is_shown(open_workspace, load):
    load(*TOWER)
    workspace = open_workspace()
    call = expose(judges.use_judge, workspace, for_annotators=False)
    with ChatServer() as server:
        asked = {"spec": server.spec, "decomposer": "rules", "rederive": False}
        estimate = call({"arguments": asked | {"estimate": True}}, OWNER)["value"]
        assert estimate.checks and workspace.run is None
        assert "would send text to" in call({"arguments": asked}, OWNER)["error"]
        assert not server.calls
        shown = [endpoint.address for endpoint in estimate.endpoints]
        assert call({"arguments": asked | {"shown": shown}}, OWNER) == {"value": None}
        workspace.run.wait()
    assert workspace.run.status.state == "done" and workspace.run.receipt.used.requests


def test_a_task_fails_in_the_words_of_the_pages(open_workspace):
    def work(*_):
        raise InputError(f"Import it {Remedy.WITH_REPLACE}.")

    workspace = open_workspace()
    workspace.start(Task("Failing", work))
    workspace.run.wait()
    assert workspace.run.status.error == 'Import it by ticking "Replace".'


def test_scoring_one_metric_first_changes_no_score(project, load, judge, tmp_path):
    load(*TOWER)
    project.backup(tmp_path / "copy")
    steps = []
    in_parts = project.score(judge=judge, first="info_r", progress=steps.append)
    assert list(dict.fromkeys(step.part for step in steps if step.part)) == [
        "1 of 2: InfoR",
        "2 of 2: the other metrics",
    ]
    assert in_parts.systems == Project(tmp_path / "copy").score(judge=judge).systems
