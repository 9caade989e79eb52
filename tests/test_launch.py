"""The launcher, run for real on a toy project whose only pin is a wheel made here."""

import ast
import json
import os
import re
import runpy
import shutil
import signal
import socket
import subprocess
import sys
import tomllib
import venv
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

REPOSITORY = Path(__file__).resolve().parents[1]

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals or links")

# Stands for ragjury, ragjury_gui and pytest alike, and reports how it was started.
PROGRAM = """
import json, os, sys
import pinned

print(json.dumps({"module": __spec__.name, "args": sys.argv[1:], "cwd": os.getcwd(), "prefix": sys.prefix,
                  "file": __file__, "pinned": pinned.VERSION}), flush=True)
if sys.argv[1:2] == ["exit"]:
    sys.exit(int(sys.argv[2]))
if sys.argv[1:2] == ["wait"]:
    sys.stdin.read()
"""

# Hands pip a ready-made editable wheel. Given a port, it first waits there, in the middle of set-up.
BACKEND = """
import os, shutil, socket

def build_editable(wheel_directory, config_settings=None, metadata_directory=None):
    if "PAUSE_PORT" in os.environ:
        with socket.create_connection(("127.0.0.1", int(os.environ["PAUSE_PORT"]))) as test:
            test.recv(1)
    return os.path.basename(shutil.copy("wheels/toy-1-py3-none-any.whl", wheel_directory))

build_wheel = build_editable
"""

PYPROJECT = """
[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]
"""


class Checkout:
    """A folder with the real launcher and a toy project. Its pip sees no package index."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.venv = root / ".venv"
        self.stamp = self.venv / "launch-stamp.json"
        for folder in ("src", "wheels"):
            (root / folder).mkdir(parents=True, exist_ok=True)
        shutil.copy(REPOSITORY / "launch.py", root)
        (root / "pyproject.toml").write_text(PYPROJECT)
        (root / "backend.py").write_text(BACKEND)
        for module in ("ragjury", "ragjury_gui", "pytest"):
            (root / "src" / f"{module}.py").write_text(PROGRAM)
        self._wheel("toy", 1, {"toy.pth": f"{root / 'src'}\n"})
        for version in (1, 2):
            self._wheel("pinned", version, {"pinned.py": f"VERSION = {version}\n"})
        self.pin(1)

    def _wheel(self, name: str, version: int, files: dict[str, str]) -> None:
        info = f"{name}-{version}.dist-info"
        files[f"{info}/METADATA"] = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        files[f"{info}/WHEEL"] = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
        files[f"{info}/RECORD"] = "".join(f"{path},,{len(text.encode())}\n" for path, text in files.items())
        with zipfile.ZipFile(self.root / "wheels" / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
            for path, text in files.items():
                wheel.writestr(path, text)

    @property
    def site_packages(self) -> Path:
        return next(self.venv.rglob("site-packages"))

    def pin(self, version: int) -> None:
        (self.root / "requirements.txt").write_text(f"pinned=={version}\n")

    def start(self, *args: str, cwd: Path | None = None, **env: str) -> subprocess.Popen[str]:
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("PIP_")}
        offline = {"PIP_CONFIG_FILE": os.devnull, "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": "wheels"}
        return subprocess.Popen(
            [sys.executable, self.root / "launch.py", *args],
            cwd=cwd or self.root,
            env={**inherited, **offline, **env},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    def launch(self, *args: str, cwd: Path | None = None, code: int = 0) -> tuple[dict[str, Any], str]:
        return finish(self.start(*args, cwd=cwd), code)

    @contextmanager
    def paused_set_up(self) -> Iterator[subprocess.Popen[str]]:
        """A launcher whose pip is held in the last step until the block ends."""
        with socket.create_server(("127.0.0.1", 0)) as server:
            server.settimeout(300)
            process = self.start(PAUSE_PORT=str(server.getsockname()[1]))
            with server.accept()[0]:
                yield process


def finish(process: subprocess.Popen[str], code: int = 0) -> tuple[dict[str, Any], str]:
    """The program's report, which must be all of standard output, and what the launcher said."""
    try:
        output, said = process.communicate(timeout=300)
    finally:
        process.kill()
    assert process.returncode == code, said
    return json.loads(output or "{}"), said


@pytest.fixture
def fresh(tmp_path: Path) -> Checkout:
    return Checkout(tmp_path / "a checkout")


@pytest.fixture(scope="module")
def shared(tmp_path_factory: pytest.TempPathFactory) -> Checkout:
    return Checkout(tmp_path_factory.mktemp("shared"))


@pytest.fixture
def ready(shared: Checkout) -> Checkout:
    """A checkout that is set up. Tests share it, and the launcher mends what each leaves behind."""
    shared.pin(1)
    shared.launch()
    return shared


@pytest.mark.parametrize(
    ("args", "module", "passed"),
    [
        ([], "ragjury_gui", []),
        (["--project", "my work", "--no-browser"], "ragjury_gui", ["--project", "my work", "--no-browser"]),
        (["--port=7000"], "ragjury_gui", ["--port=7000"]),
        (["--project", "test"], "ragjury_gui", ["--project", "test"]),
        (["--help"], "ragjury", ["--help"]),
        (["-h"], "ragjury", ["-h"]),
        (["report", "--project", "p", "--json"], "ragjury", ["report", "--project", "p", "--json"]),
        (["test", "-k", "a or b"], "pytest", ["-k", "a or b"]),
    ],
)
def test_routing(ready: Checkout, tmp_path: Path, args: list[str], module: str, passed: list[str]) -> None:
    report, said = ready.launch(*args, cwd=tmp_path)
    assert (report["module"], report["args"]) == (module, passed)
    assert Path(report["cwd"]) == (ready.root if module == "pytest" else tmp_path)
    assert Path(report["prefix"]) == ready.venv
    assert said == ""


def test_the_current_directory_cannot_hide_the_package(ready: Checkout, tmp_path: Path) -> None:
    (tmp_path / "ragjury.py").write_text("raise SystemExit(9)")
    report, _ = ready.launch("report", cwd=tmp_path)
    assert Path(report["file"]).parent == ready.root / "src"


@pytest.mark.parametrize("code", [1, 2])
def test_exit_codes_pass_through(ready: Checkout, code: int) -> None:
    report, _ = ready.launch("exit", str(code), code=code)
    assert report["module"] == "ragjury"


@posix_only
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_signals_reach_the_command(ready: Checkout, number: int) -> None:
    if signal.getsignal(number) is signal.SIG_IGN:
        pytest.skip("this test run ignores the signal, and so would its children")
    with ready.start("wait") as process:
        assert process.stdout and process.stdout.readline()
        process.send_signal(number)
        assert process.wait(timeout=300) == -number


def test_changed_pins_are_installed_in_place(ready: Checkout) -> None:
    (ready.venv / "mine").touch()
    ready.pin(2)
    report, said = ready.launch()
    assert report["pinned"] == 2
    assert "[2/3]" in said
    assert (ready.venv / "mine").exists()


def test_a_changed_pyproject_reinstalls_the_project(ready: Checkout) -> None:
    (ready.root / "pyproject.toml").write_text(PYPROJECT + "# edited\n")
    assert "[3/3]" in ready.launch()[1]


def test_a_removed_package_comes_back(ready: Checkout) -> None:
    shutil.rmtree(ready.site_packages / "pinned-1.dist-info")
    (ready.site_packages / "pinned.py").unlink()
    assert ready.launch()[0]["pinned"] == 1


@pytest.mark.parametrize("cut_short", ["pinned.py", "pinned-1.dist-info/RECORD"])
def test_a_half_installed_package_is_repaired_in_place(ready: Checkout, cut_short: str) -> None:
    ready.stamp.unlink()
    (ready.venv / "mine").touch()
    (ready.site_packages / "~inned").mkdir()
    (ready.site_packages / cut_short).write_text("")
    report, said = ready.launch()
    assert report["pinned"] == 1
    assert "pinned-1 is only half installed" in said
    assert said.count("half installed") == 1
    assert (ready.venv / "mine").exists()
    assert not (ready.site_packages / "~inned").exists()


def test_a_failed_install_says_why_and_runs_nothing(ready: Checkout) -> None:
    ready.pin(99)
    for _attempt in range(2):
        report, said = ready.launch(code=3)
        assert report == {}
        assert "No matching distribution found for pinned==99" in said
        assert "Use Python 3.11" in said
        assert "Traceback" not in said


@posix_only
@pytest.mark.parametrize(("number", "code"), [(signal.SIGTERM, 143), (9, -9)])
def test_a_killed_set_up_is_finished_by_the_next_run(ready: Checkout, number: int, code: int) -> None:
    ready.pin(2)
    with ready.paused_set_up() as process:
        os.killpg(process.pid, number)
        assert finish(process, code)[0] == {}
    # The pins are those of the last finished set-up again, but the packages are not.
    ready.pin(1)
    assert ready.launch()[0]["pinned"] == 1


def test_a_second_launcher_waits_for_the_first(fresh: Checkout) -> None:
    (fresh.venv / "lib").mkdir(parents=True)  # All that a kill in the first moment leaves.
    with fresh.paused_set_up() as first:
        second = fresh.start()
        assert second.stderr and "Waiting for another launcher" in second.stderr.readline()
    report, said = finish(first)
    assert report["pinned"] == 1
    assert "[1/3] Creating" in said
    assert finish(second) == (report, "")


def test_a_copied_checkout_gets_an_environment_of_its_own(ready: Checkout, tmp_path: Path) -> None:
    (ready.venv / "mine").touch()
    copy = Checkout(shutil.copytree(ready.root, tmp_path / "copy", symlinks=True))
    report, _ = copy.launch()
    assert Path(report["file"]).parent == copy.root / "src"
    assert not (copy.venv / "mine").exists()
    assert ready.launch()[1] == ""


@posix_only
def test_an_environment_whose_python_is_gone_is_rebuilt(ready: Checkout) -> None:
    python = ready.venv / "bin" / "python"
    python.unlink()
    python.symlink_to(ready.root / "uninstalled")
    report, said = ready.launch()
    assert report["pinned"] == 1
    assert "[1/3] Creating" in said


def test_a_change_of_python_is_noticed(ready: Checkout) -> None:
    ready.stamp.write_text(json.dumps({**json.loads(ready.stamp.read_text()), "python": "3.11.0 elsewhere"}))
    assert "[1/3] Checking" in ready.launch()[1]


def test_a_folder_that_is_no_environment_is_left_alone(fresh: Checkout) -> None:
    fresh.venv.mkdir()
    (fresh.venv / "thesis.tex").touch()
    for _attempt in range(2):
        assert "not a virtual environment" in fresh.launch(code=3)[1]
    assert (fresh.venv / "thesis.tex").exists()


@posix_only
def test_a_linked_environment_is_never_deleted(fresh: Checkout, tmp_path: Path) -> None:
    other = tmp_path / "other"
    venv.create(other, symlinks=True)
    (other / "bin" / "python").unlink()
    fresh.venv.symlink_to(other)
    assert "Remove the link" in fresh.launch(code=3)[1]
    assert (other / "pyvenv.cfg").exists()


def test_an_old_python_is_told_so(fresh: Checkout) -> None:
    ast.parse((fresh.root / "launch.py").read_text(), feature_version=(3, 6))
    as_old = "import runpy, sys; sys.version_info = (3, 10, 0); runpy.run_path('launch.py', None, '__main__')"
    result = subprocess.run([sys.executable, "-c", as_old], cwd=fresh.root, capture_output=True, text=True)
    assert result.returncode == 3
    assert "needs Python 3.11 or newer" in result.stderr
    assert not fresh.venv.exists()


def real_pins() -> list[Requirement]:
    lines = (REPOSITORY / "requirements.txt").read_text().splitlines()
    return [Requirement(text) for line in lines if (text := line.partition("#")[0].strip())]


def test_every_dependency_is_pinned_to_a_version_that_it_allows() -> None:
    pyproject = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())
    project = pyproject["project"]
    needed = project["dependencies"] + project["optional-dependencies"]["dev"]
    for requirement in map(Requirement, needed + pyproject["build-system"]["requires"]):
        pins = [pin for pin in real_pins() if pin.name == canonicalize_name(requirement.name)]
        assert pins, f"{requirement.name} is not pinned: pyproject.toml says how to regenerate the pins"
        for pin in pins:
            assert str(pin.specifier).removeprefix("==") in requirement.specifier, pin


def test_pins_are_exact_and_leave_cuda_to_torch() -> None:
    for pin in real_pins():
        assert [clause.operator for clause in pin.specifier] == ["=="], pin
        assert not pin.name.startswith(("nvidia-", "cuda-", "triton")), f"add {pin.name} to no-emit-package"


def test_the_pins_are_checked_for_the_platforms_that_the_docs_name() -> None:
    assert ".ci/pins" in (REPOSITORY / ".ci" / "run").read_text()
    check = runpy.run_path(str(REPOSITORY / ".ci" / "pins"))
    docs = (REPOSITORY / "docs" / "install.md").read_text().partition("## Platforms")[2].partition("\n## ")[0]
    assert f"Python {check['PYTHONS'][0]} to {check['PYTHONS'][-1]}" in docs
    assert f"glibc {check['GLIBC']} or newer" in docs and f"macOS {check['MACOS']} or newer" in docs
    assert len(re.findall(r"\|.*?(x86-64|Apple silicon)|, (ARM64) \|", docs)) == len(check["PLATFORMS"])
