"""The live systems that a project knows, and whether this user has named each.

A definition says where to send text and secrets, and a project may come from someone else. So one that is
stored is used only after it has been named on this machine, of which the cache keeps a record.
"""

import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ragjury import atomic_write
from ragjury.judges import load_chat
from ragjury.live.systems.connect import ConnectedSystem
from ragjury.live.systems.definitions import (
    Definition,
    Function,
    Pipeline,
    SavedSetting,
    Service,
    checked,
    displaced,
    pack,
    unpack,
)
from ragjury.media import cache
from ragjury.records import InputError, StoreError, digest
from ragjury.records.remedies import Remedy
from ragjury.scoring.project_folder import ProjectFolder
from ragjury.store import live_runs as runs

GivenSystem = Definition | str | Callable[..., Any] | None


@dataclass(frozen=True)
class LiveSystem:
    """It has no `definition` if it is a function, or was forgotten. It can be asked once it is `named`."""

    name: str
    definition: Service | Pipeline | None
    named: bool
    runs: int


class SavedSystems:
    def __init__(self, folder: ProjectFolder) -> None:
        self._folder = folder

    def listed(self) -> tuple[LiveSystem, ...]:
        with self._folder.database.read() as transaction:
            stored, families = (
                runs.definitions(transaction),
                [run.family for run in runs.listing(transaction)],
            )
        known = {name: unpack(definition, self._folder.path) for name, definition in stored.items()}
        return tuple(
            LiveSystem(
                name, known.get(name), name in known and _record(known[name]).exists(), families.count(name)
            )
            for name in dict.fromkeys([*reversed(families), *known])
        )

    def displaced(self, system: str, definition: Definition) -> tuple[SavedSetting, ...]:
        known = self._known(system.strip())
        return displaced(known.definition, sound(definition)) if known and known.definition else ()

    def keep_documents(self, source: Path) -> str:
        files = sorted(file for file in source.rglob("*") if file.is_file()) if source.is_dir() else [source]
        names = [file.relative_to(source if source.is_dir() else source.parent) for file in files]
        stamp = digest(
            [(name.as_posix(), cache.content_of(file)) for name, file in zip(names, files, strict=True)]
        )
        folder = self._folder.path / "documents" / stamp[:8] / "documents"
        try:
            if not folder.exists():
                with atomic_write.replacing(folder) as draft:
                    for name, file in zip(names, files, strict=True):
                        (draft / name).parent.mkdir(parents=True, exist_ok=True)
                        shutil.copyfile(file, draft / name)
        except OSError as error:
            raise StoreError(f"Cannot copy the documents to {folder}: {error.strerror}.") from None
        return str(folder)

    def connect(self, system: str, given: GivenSystem) -> ConnectedSystem:
        return ConnectedSystem.open(system, self.definition(system, given), self._folder.speech_options())

    def _known(self, system: str) -> LiveSystem | None:
        return {one.name: one for one in (self.listed() if self._folder.exists() else ())}.get(system)

    def definition(self, system: str, given: GivenSystem = None) -> Definition:
        if given is not None:
            return sound(given if isinstance(given, Definition) else Function(given))
        known = self._known(system)
        if known is None or known.definition is None:
            raise InputError(f'Say what "{system}" is, {Remedy.DEFINE_SYSTEM}.')
        if not known.named:
            raise InputError(
                f'"{system}" came with this project, and you have not named it on this machine: '
                f"{known.definition.description}. Nothing was sent. If you trust it, "
                f"{Remedy.GIVE_FLAGS}save it on the Run page."
            )
        return known.definition

    def save(self, system: str, definition: Definition) -> None:
        stored = None if isinstance(definition, Function) else pack(definition, self._folder.path)
        with self._folder.create().database.write() as transaction:
            runs.define(transaction, system, stored)
        if stored:
            record = _record(unpack(stored, self._folder.path))
            # A cache that cannot be written only means naming it again.
            with suppress(OSError):
                record.parent.mkdir(parents=True, exist_ok=True)
                record.touch()


def sound(definition: Definition) -> Definition:
    """A model's name is checked first: one that holds a key must not reach any message or file."""
    if isinstance(definition, Pipeline):
        load_chat(definition.model)
    return checked(definition)


def valid_name(system: str) -> str:
    if not (name := system.strip()) or "@" in name:
        raise InputError('A live system needs a name without "@", which numbers its runs.')
    return name


def _record(definition: Service | Pipeline) -> Path:
    return cache.root() / "live systems" / digest(asdict(definition))
