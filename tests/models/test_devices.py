import json

import pytest
from typer.testing import CliRunner

from ragjury.cli.commands import app
from ragjury.models import devices
from ragjury.models.devices import DEVICE_VARIABLE, choose_device, import_torch
from ragjury.records import ModelError

NO_KERNELS = "CUDA error: no kernel image is available for execution on the device"


def forget_trials():
    for function in vars(devices).values():
        getattr(function, "cache_clear", lambda: None)()


@pytest.fixture
def machine(monkeypatch):
    """GPUs that torch sees, and that compute unless they have a `fault`."""

    def machine(cuda, mps, wanted="", fault=None):
        torch = import_torch()

        def ones(*shape, device):
            if fault:
                raise RuntimeError(fault)
            return torch.full(shape, 1.0)

        monkeypatch.setattr(torch, "ones", ones)
        monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
        monkeypatch.setenv(DEVICE_VARIABLE, wanted)

    forget_trials()
    yield machine
    forget_trials()


def doctor():
    result = CliRunner().invoke(app, ["doctor", "--json"])
    return {row["name"]: (row["state"], row["detail"]) for row in json.loads(result.stdout)["diagnostics"]}


@pytest.mark.parametrize(
    ("cuda", "mps", "wanted", "device"),
    [
        (True, True, "", "cuda"),
        (False, True, "", "mps"),
        (False, False, "", "cpu"),
        (True, False, "CPU", "cpu"),
        (True, False, "cuda:1", "cuda:1"),
    ],
)
def test_the_best_device_is_used_unless_another_is_named(machine, cuda, mps, wanted, device):
    machine(cuda, mps, wanted)
    assert choose_device() == device


def test_a_device_that_is_absent_is_an_error(machine):
    machine(False, True, "cuda")
    with pytest.raises(ModelError, match="has only: mps, cpu"):
        choose_device()


def test_a_gpu_that_cannot_compute_is_left_for_the_cpu_and_the_reason_is_said_once(machine, caplog):
    machine(True, False, fault=NO_KERNELS)
    assert [choose_device(), choose_device()] == ["cpu", "cpu"]
    assert caplog.text.count(NO_KERNELS) == 1
    found = doctor()
    assert found["device"][1].startswith("cpu")
    assert found["GPU"][0] == "broken" and NO_KERNELS in found["GPU"][1]


def test_a_named_gpu_that_cannot_compute_is_an_error(machine):
    machine(True, False, "cuda", NO_KERNELS)
    with pytest.raises(ModelError, match=r"no kernel image.*Set RAGJURY_DEVICE=cpu"):
        choose_device()


def test_the_doctor_tells_of_a_gpu_that_torch_or_whisper_lacks_the_libraries_for(machine, monkeypatch):
    machine(False, False)
    monkeypatch.setattr("shutil.which", lambda program: program)
    monkeypatch.setattr(import_torch().version, "cuda", None)
    monkeypatch.setattr("ctranslate2.get_cuda_device_count", lambda: 1)
    monkeypatch.setattr("ragjury.project.doctor._CUBLAS", "libabsent.so.12")
    found = doctor()
    assert "a build with no CUDA" in found["GPU"][1]
    assert found["GPU for speech"][0] == "absent" and "needs cuBLAS 12" in found["GPU for speech"][1]
    machine(False, False, "cpu")
    assert doctor().keys().isdisjoint({"GPU", "GPU for speech"})
