"""Chooses where a model runs, and in what precision."""

import os
from typing import Any

from ragjury.records import ModelError

DEVICE_VARIABLE = "RAGJURY_DEVICE"
PRECISION_VARIABLE = "RAGJURY_PRECISION"


def import_torch() -> Any:
    """Import torch with threads that sleep when idle: spinning ones crawl when a core is taken."""
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    import torch

    return torch


def choose_device() -> str:
    """Return the device that `RAGJURY_DEVICE` names, or else CUDA, MPS or the CPU, in that order."""
    torch = import_torch()
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    usable = [device for device, found in present.items() if found]
    wanted = os.environ.get(DEVICE_VARIABLE, "").strip().lower()
    if wanted and wanted.partition(":")[0] not in usable:
        raise ModelError(f"{DEVICE_VARIABLE} is '{wanted}', but this machine has only: {', '.join(usable)}.")
    return wanted or usable[0]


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
