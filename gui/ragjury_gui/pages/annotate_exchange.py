"""Packs and label files, between the owner's browser and the project. They pass through a scratch folder."""

import base64
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from pydantic import Base64Bytes, BaseModel

from ragjury import InputError
from ragjury_gui.uploads.folders import UploadFolder
from ragjury_gui.wording import for_page
from ragjury_gui.workspace import Workspace


class Upload(BaseModel):
    name: str
    data: Base64Bytes


def make_pack(
    workspace: Workspace, session: int, annotator: str, count: int | None, max_mb: float | None = None
) -> dict[str, Any]:
    with TemporaryDirectory() as folder:
        path = Path(folder, "pack.html")
        return _pack(workspace, path, annotator, session, count, max_mb) | {"page": _text(path)}


def make_tasks(workspace: Workspace, session: int, holder: str, count: int | None) -> dict[str, Any]:
    with TemporaryDirectory() as folder:
        path = Path(folder, "tasks.json")
        made = _pack(workspace, path, holder, session, count, None)
        return made | {"tasks": _text(path), "configuration": _text(path.with_suffix(".xml"))}


def recall_packs(workspace: Workspace, annotator: str) -> None:
    workspace.project.labels.recall_packs(annotator)


def import_labels(
    workspace: Workspace,
    files: list[Upload],
    system: str,
    annotator: str,
    random_sample: bool,
    dry_run: bool = False,
) -> dict[str, Any]:
    with closing(UploadFolder()) as folder:
        done = workspace.project.labels.import_files(
            *(_store(file, folder.path) for file in files),
            system=system or None,
            annotator=annotator.strip() or None,
            random_sample=random_sample,
            dry_run=dry_run,
        )
    return asdict(done) | {"notes": list(map(for_page, done.notes))}


def undo_import(workspace: Workspace, id: int, dry_run: bool) -> dict[str, Any]:
    return asdict(workspace.project.labels.undo_import(id, dry_run=dry_run))


def export_labels(workspace: Workspace, ending: Literal["csv", "jsonl"]) -> dict[str, Any]:
    with TemporaryDirectory() as folder:
        path = Path(folder, f"labels.{ending}")
        return {"labels": workspace.project.labels.export(path), "data": _encoded(path)}


def _pack(
    workspace: Workspace, path: Path, name: str, session: int, count: int | None, max_mb: float | None
) -> dict[str, Any]:
    return asdict(workspace.project.labels.pack(path, name, session, count=count, max_mb=max_mb))


def _text(path: Path) -> str:
    return path.read_bytes().decode()


def _store(file: Upload, folder: Path) -> Path:
    """A file keeps its name, which can tell its system and its annotator."""
    path = Path(folder, Path(file.name).name)
    try:
        with path.open("xb") as copy:
            copy.write(file.data)
    except (OSError, ValueError):
        raise InputError(f'"{file.name}" cannot be taken under that name. Rename the file.') from None
    return path


def _encoded(path: Path) -> str:
    return base64.b64encode(path.read_bytes()).decode()
