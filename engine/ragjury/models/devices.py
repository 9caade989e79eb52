"""Chooses where a model runs, and in what precision."""

import logging
import os
from functools import cache
from typing import Any

from ragjury.records import ModelError
from ragjury.records.errors import first_line

logger = logging.getLogger(__name__)

DEVICE_VARIABLE = "RAGJURY_DEVICE"
PRECISION_VARIABLE = "RAGJURY_PRECISION"


def import_torch() -> Any:
    """Import torch with threads that sleep when idle: spinning ones crawl when a core is taken."""
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    import torch

    return torch


def choose_device() -> str:
    """Return the device that `RAGJURY_DEVICE` names, or the first that works of CUDA, MPS and the CPU."""
    present = present_devices()
    wanted = os.environ.get(DEVICE_VARIABLE, "").strip().lower()
    if not wanted:
        return next(device for device in present if not _passed_over(device))
    if wanted.partition(":")[0] not in present:
        raise ModelError(f"{DEVICE_VARIABLE} is '{wanted}', but this machine has only: {', '.join(present)}.")
    if fault := device_fault(wanted):
        raise ModelError(f"{fault} Set {DEVICE_VARIABLE}=cpu to do without it.")
    return wanted


def present_devices() -> list[str]:
    """Those that torch sees, the best first. It also sees a GPU that it has no kernels for."""
    torch = import_torch()
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    return [device for device, found in present.items() if found]


@cache
def device_fault(device: str) -> str | None:
    """Why torch cannot compute on the device, found by trying. Reading the result waits for the GPU."""
    if device == "cpu":
        return None
    torch = import_torch()
    try:
        ones = torch.ones(8, 8, device=device)
        (ones @ ones).softmax(-1).sum().item()
    except Exception as error:
        return f"torch {torch.__version__} cannot compute on {device} ({first_line(error).rstrip('.')})."
    return None


@cache
def _passed_over(device: str) -> bool:
    if fault := device_fault(device):
        logger.warning("%s Models run on the CPU instead; docs/install.md says what a GPU needs.", fault)
    return bool(fault)


def choose_precision() -> str:
    """Return the precision that `RAGJURY_PRECISION` names, or else bfloat16 if the CPU has it in hardware."""
    torch = import_torch()
    features = torch.cpu.get_capabilities()
    native = features.get("avx512_bf16") or features.get("amx_bf16")
    usable = (
        ["bfloat16", "float32"] if native and torch.ops.mkldnn._is_mkldnn_bf16_supported() else ["float32"]
    )
    wanted = os.environ.get(PRECISION_VARIABLE, "").strip().lower()
    if wanted and wanted not in usable:
        raise ModelError(f"{PRECISION_VARIABLE} is '{wanted}', but this CPU has only: {', '.join(usable)}.")
    return wanted or usable[0]


def choose_dtype(device: str) -> Any:
    """Return the type of torch in which a network that needs no padding multiplies on this device."""
    return getattr(import_torch(), choose_precision() if device == "cpu" else "float32")
