"""What this machine has for ragjury: its device, models, extras and folders. It uses no network."""

import importlib
import os
import platform
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Literal

from ragjury.judges import catalog
from ragjury.media import cache
from ragjury.models.devices import choose_device, choose_precision, import_torch
from ragjury.models.hub import is_downloaded, quieten_libraries
from ragjury.models.seq2seq import SMALLEST_DEFAULT
from ragjury.models.whisper_files import find_whisper
from ragjury.project.facade import Project
from ragjury.records import RagjuryError
from ragjury.records.wording import count
from ragjury.retrieval.encoders import DEFAULT_MODEL
from ragjury.retrieval.vectors import import_faiss

# What is "absent" is optional, or will be fetched when it is needed.
State = Literal["ok", "absent", "broken"]

# Libraries with compiled code, which can be installed and still not import.
_LIBRARIES = {"duckdb": "duckdb", "av": "av", "faiss": "faiss-cpu", "ctranslate2": "ctranslate2"}
_KEYS = re.compile(r"OPENAI_API_KEY|RAGJURY_API_KEY(_\w+)?")
_LEAST_FREE = 10**9


@dataclass(frozen=True)
class Diagnostic:
    area: Literal["machine", "libraries", "models", "extras", "folders", "project"]
    name: str
    state: State
    detail: str


def doctor(project: str | Path | None = None) -> tuple[Diagnostic, ...]:
    """With a `project`, also whether that opens and has its media."""
    quieten_libraries()
    found = (*_machine(), *_libraries(), *_models(), _clip(), _ray(), _keys(), *_folders())
    return (*found, *(_project(Project(project)) if project else ()))


def _machine() -> Iterator[Diagnostic]:
    system = f"{platform.system()} {platform.machine()}, {count(os.cpu_count() or 1, 'core')}"
    yield Diagnostic(
        "machine", "ragjury", "ok", f"{version('ragjury')}, Python {platform.python_version()}, {system}"
    )
    try:
        device, torch = choose_device(), import_torch()
        precision = choose_precision() if device == "cpu" else "float32"
        gpu = torch.cuda.get_device_properties(device) if device.startswith("cuda") else None
    except Exception as error:
        yield Diagnostic("machine", "device", "broken", _cause(error))
        return
    about = f" ({gpu.name}, {gpu.total_memory / 1e9:.0f} GB)" if gpu else ""
    yield Diagnostic("machine", "device", "ok", f"{device}{about}, {precision}, torch {torch.__version__}")


def _libraries() -> Iterator[Diagnostic]:
    for module, package in _LIBRARIES.items():
        try:
            import_faiss() if module == "faiss" else importlib.import_module(module)
            yield Diagnostic("libraries", package, "ok", version(package))
        except Exception as error:
            advice = f"Run: pip install --force-reinstall {package}"
            yield Diagnostic("libraries", package, "broken", f"{_cause(error).rstrip('.')}. {advice}")


def _models() -> Iterator[Diagnostic]:
    pinned = {
        "judge, English": catalog.ENGLISH,
        "judge, other languages": catalog.MULTILINGUAL,
        "judge, embeddings": catalog.EMBEDDER,
        "relevance": catalog.RANKER,
        "checking synthetic examples": catalog.ENGLISH_NLI,
        "pictures": catalog.VISION,
        "speech": find_whisper(None, cache.content_of),
    }
    wanted: dict[str, tuple[str, str | None]] = {use: (own.name, own.revision) for use, own in pinned.items()}
    wanted |= {"dense retrieval": (DEFAULT_MODEL, None), "drafting questions": (SMALLEST_DEFAULT, None)}
    for use, (name, revision) in wanted.items():
        held = is_downloaded(name, revision)
        yield Diagnostic(
            "models", use, "ok" if held else "absent", name if held else f"{name}; downloaded on first use"
        )


def _clip() -> Diagnostic:
    try:
        installed = version("open-clip-torch")
        importlib.import_module("open_clip")
    except PackageNotFoundError:
        return Diagnostic(
            "extras", "clip", "absent", 'Chooses video frames better. Run: pip install ".[clip]"'
        )
    except Exception as error:
        return Diagnostic(
            "extras", "clip", "broken", f"{_cause(error).rstrip('.')}. Install it in a new environment."
        )
    return Diagnostic("extras", "clip", "ok", installed)


def _ray() -> Diagnostic:
    try:
        return Diagnostic("extras", "ray", "ok", version("ray"))
    except PackageNotFoundError:
        return Diagnostic("extras", "ray", "absent", 'Spreads work over machines. Run: pip install ".[ray]"')


def _keys() -> Diagnostic:
    names = sorted(name for name, value in os.environ.items() if _KEYS.fullmatch(name) and value.strip())
    return Diagnostic(
        "extras", "LLM keys", "ok" if names else "absent", ", ".join(names) or "None is set, or needed."
    )


def _folders() -> Iterator[Diagnostic]:
    from huggingface_hub.constants import HF_HUB_CACHE

    yield _folder("folders", "cache", cache.root(), f"Point {cache.CACHE_VARIABLE} elsewhere.")
    yield _folder("folders", "models", Path(HF_HUB_CACHE), "Point HF_HOME elsewhere.")


def _folder(area: Literal["folders", "project"], name: str, path: Path, advice: str) -> Diagnostic:
    nearest = next(folder for folder in (path.absolute(), *path.absolute().parents) if os.path.exists(folder))  # noqa: PTH110
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        return Diagnostic(area, name, "broken", f"{path} cannot be written. {advice}")
    free = shutil.disk_usage(nearest).free
    told = f"{path}, with {free / 1e9:.1f} GB free"
    return (
        Diagnostic(area, name, "ok", told)
        if free >= _LEAST_FREE
        else Diagnostic(area, name, "broken", f"{told}. {advice}")
    )


def _project(project: Project) -> Iterator[Diagnostic]:
    try:
        systems, faults = project.overview().systems, project.inventory().faults
    except RagjuryError as error:
        yield Diagnostic("project", "store", "broken", str(error))
        return
    yield Diagnostic(
        "project",
        "store",
        "ok",
        f"{count(sum(systems.values()), 'answer')} of {count(len(systems), 'system')}",
    )
    yield _folder("project", "folder", project.path, "Move it with: ragjury backup")
    for cause, names in faults.items():
        yield Diagnostic(
            "project", "sources", "absent", f"{count(len(names), 'source')}, such as {names[0]}: {cause}."
        )


def _cause(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__
