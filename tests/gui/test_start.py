import shutil
import signal
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pytest

from ragjury import Project
from ragjury_gui import listen_address

GUI = [sys.executable, "-m", "ragjury_gui"]


def test_help_loads_neither_gradio_nor_the_engine():
    ran = subprocess.run([GUI[0], "-X", "importtime", *GUI[1:], "--help"], capture_output=True, text=True)
    assert "--no-browser" in ran.stdout
    assert "argparse" in ran.stderr
    assert not {"gradio", "duckdb", "torch"} & set(ran.stderr.split())


def refusal(*flags):
    ran = subprocess.run([*GUI, "--no-browser", *flags], capture_output=True, text=True)
    assert ran.returncode == 2
    assert "Traceback" not in ran.stderr
    return ran.stderr


def test_a_port_in_use_is_refused_if_named_and_skipped_if_not(monkeypatch):
    with listen_address.listen("127.0.0.1", 0) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in refusal("--port", str(port))
        monkeypatch.setattr(listen_address, "FIRST_PORT", port)
        with listen_address.listen("localhost", None) as free:
            assert free.getsockname()[1] > port


def test_a_file_cannot_be_the_project(tmp_path):
    (tmp_path / "file").touch()
    assert "cannot make a project here" in refusal("--port", "0", "--project", str(tmp_path / "file"))


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_the_command_creates_the_project_serves_it_and_stops_cleanly(tmp_path, home):
    folder = tmp_path / "new" / "project"
    flags = ["--project", folder, "--port", "0", "--no-browser"]
    with subprocess.Popen([*GUI, *flags], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as gui:
        try:
            url = next(word for line in gui.stdout for word in line.split() if word.startswith("http://"))
            assert build_opener(ProxyHandler({})).open(url).url == f"{url}/data"
        finally:
            gui.send_signal(signal.SIGTERM)
        assert (gui.communicate()[1], gui.returncode) == ("", 0)
    assert Project(folder).exists()
    assert home.recent() == [folder.resolve()]


def test_later_launches_reopen_the_last_project_that_still_exists(open_workspace, tmp_path):
    for name in ("first", "second"):
        open_workspace(tmp_path / name)
    assert open_workspace(None).project.path.name == "second"
    shutil.rmtree(tmp_path / "second")
    assert open_workspace(None).project.path.name == "first"


def test_the_demo_is_scored_on_first_launch_and_not_again(open_workspace, judge):
    first = open_workspace(None)
    first.run.wait()
    assert first.is_demo and first.is_scored() and judge.asked
    again = open_workspace(None)
    assert again.is_demo and again.run is None


def test_opening_another_project_stops_the_job_and_the_demo_resumes_later(
    open_workspace, held, home, tmp_path
):
    workspace = open_workspace(None, held)
    held.waiting.wait()
    workspace.open(tmp_path / "mine")
    held.release()
    workspace.run.wait()
    assert workspace.run.status.state == "cancelled"
    assert workspace.own_run() is None
    workspace.open(home.demo)
    workspace.run.wait()
    assert workspace.is_scored()
