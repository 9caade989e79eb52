"""The files that adapting keeps under a project's `training` folder."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pydantic import TypeAdapter

from ragjury import atomic_write
from ragjury.judges.trained.adapted import FILE_NAME, MARK, AdaptedJudge, Recipe
from ragjury.records import digest
from ragjury.store.known_judges import located, portable
from ragjury.training import json_files
from ragjury.training.adapt.results import Adaptation


def folder_for(project: Path, judge: AdaptedJudge) -> Path:
    base, _, heads = judge.signature.rpartition(MARK)
    return project / "training" / f"adapted-{digest(base, heads)[:8]}"


def save_judge(project: Path, judge: AdaptedJudge) -> None:
    folder, base = folder_for(project, judge), judge.base_spec
    if portable(project, base) != base:
        base = Path(os.path.relpath(Path(base).resolve(), folder.resolve())).as_posix()
    with json_files.writing_in(folder):
        atomic_write.write(
            folder / FILE_NAME, Recipe(base, judge.heads, judge.base.signature).to_json().encode()
        )


def save_result(project: Path, result: Adaptation) -> None:
    stored = replace(result, base=portable(project, result.base), judge=portable(project, result.judge))
    json_files.save(_last(project), stored.to_dict())


def last_result(project: Path) -> Adaptation | None:
    """It only tells of an attempt, so one that is damaged counts as none."""
    with suppress(OSError, ValueError):
        found = TypeAdapter(Adaptation).validate_python(json_files.load(_last(project)))
        return replace(found, base=located(project, found.base), judge=located(project, found.judge))
    return None


def _last(project: Path) -> Path:
    return project / "training" / "last-adaptation.json"
