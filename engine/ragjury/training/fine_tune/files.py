"""Where trained judges and an unfinished run lie in a project, and how they are replaced whole."""

import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from safetensors import SafetensorError

from ragjury import atomic_write
from ragjury.records import CRITERIA, Criterion, RagjuryError, StoreError
from ragjury.training import json_files
from ragjury.training.fine_tune.results import (
    LossPoint,
    Settings,
    Sizes,
    TrainedCriterion,
    TrainedJudges,
    UnfinishedRun,
)
from ragjury.training.fine_tune.trainer import best_of, loss_from

RECORD = "training.json"
# A judge's signature hashes its JSON files but not this one, which holds times.
LOSSES = "losses.jsonl"

# Seconds. A page that asks whether a run is live holds the lock for an instant.
_LOCK_WAIT = 1.0


class Damaged(StoreError):
    """A file of training that is not as it was written."""


class TrainingLayout:
    """`judges` has a folder for each criterion, and `previous` the judge that each took the place of.

    `run` has the plan, the examples, and the work so far.
    """

    def __init__(self, project: Path) -> None:
        self._root = project / "training"
        self.judges = self._root / "judges"
        self.previous = self._root / "previous"
        self.run = self._root / "run"
        self.plan = self.run / "plan.json"
        self.examples = self.run / "examples.json"
        self._lock = self._root / "run.lock"

    def state(self) -> TrainedJudges:
        """What is damaged is left out, with a note. A file may also go while it is read, as a run ends."""
        judges, unfinished, notes = [], None, []
        for place in (*(self.judges / criterion for criterion in CRITERIA), self.run):
            try:
                with suppress(FileNotFoundError, NotADirectoryError), reading(place):
                    if place == self.run:
                        unfinished = self._unfinished()
                    else:
                        judges.append(read_judge(place))
            except Damaged as error:
                notes.append(str(error))
        return TrainedJudges(self.judges, tuple(judges), unfinished, tuple(notes))

    def checkpoint(self, criterion: Criterion) -> Path:
        return self.run / f"{criterion}.safetensors"

    def losses(self, criterion: Criterion) -> Path:
        return self.run / f"{criterion}.jsonl"

    @property
    def publishing(self) -> bool:
        """A kill may come when only some of the new judges have been moved into place."""
        return (self.run / "publishing").exists()

    def is_done(self, criterion: Criterion) -> bool:
        """A trained judge waits in `run` for the others."""
        return (self.run / criterion).is_dir() or self.publishing

    def has_progress(self) -> bool:
        return any(self.is_done(criterion) or self.checkpoint(criterion).exists() for criterion in CRITERIA)

    def displaced(self, criteria: Sequence[Criterion]) -> str:
        """What training these criteria would do to the judges that are there, if anything."""
        if not (taken := [criterion for criterion in criteria if (self.judges / criterion).exists()]):
            return ""
        lost = [criterion for criterion in taken if (self.previous / criterion).exists()]
        moved, deleted = (", ".join(names).replace("_", " ") for names in (taken, lost))
        return (
            f"Once the new judges are done, the present ones for {moved} move to the project's "
            "folder training/previous."
        ) + (f" Those for {deleted} that are there now are then deleted." if lost else "")

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The system frees the lock of a process that is killed."""
        lock = FileLock(self._lock, timeout=_LOCK_WAIT)
        with writing(self._lock):
            self._root.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire()
            except Timeout:
                raise StoreError(
                    "Judges are already being trained in this project. Wait, or stop that run."
                ) from None
        try:
            atomic_write.sweep(self.run)
            yield
        finally:
            lock.release()

    def publish(self) -> None:
        """Put the new judges in the old ones' place. It only renames, so a full disk does not stop it."""
        with writing(self.judges):
            self.judges.mkdir(exist_ok=True)
            (self.run / "publishing").touch()
            for criterion in CRITERIA:
                if (self.run / criterion).is_dir():
                    if (self.judges / criterion).exists():
                        self.previous.mkdir(exist_ok=True)
                        if (self.previous / criterion).exists():
                            (self.previous / criterion).rename(self.run / f"{criterion}.old")
                        (self.judges / criterion).rename(self.previous / criterion)
                    (self.run / criterion).rename(self.judges / criterion)
        self.discard_run()

    def discard_run(self) -> None:
        with writing(self.run):
            self.plan.unlink(missing_ok=True)
            if self.run.exists():
                shutil.rmtree(self.run)

    def _unfinished(self) -> UnfinishedRun:
        settings = {name: Settings(**own) for name, own in json_files.load(self.plan)["settings"].items()}
        losses = (loss for name in settings for loss in read_losses(self.losses(name)))
        return UnfinishedRun(
            self._is_locked(), settings, tuple(filter(self.is_done, settings)), tuple(losses)
        )

    def _is_locked(self) -> bool:
        try:
            with FileLock(self._lock, timeout=0):
                return False
        except Timeout:
            return True
        except OSError:
            return False


def read_judge(folder: Path) -> TrainedCriterion:
    record, losses = json_files.load(folder / RECORD), read_losses(folder / LOSSES)
    best, sizes = best_of(losses), record["sizes"]
    if not (losses[0].held_out and best.held_out):
        raise ValueError("it has no held-out figures")
    return TrainedCriterion(
        record["criterion"],
        folder,
        Settings(**record["settings"]),
        dict(record["facts"]),
        record["held_out_by"],
        Sizes(tuple(sizes["training"]), tuple(sizes["held_out"]), sizes["left_out"]),
        best.step,
        losses[0].held_out,
        best.held_out,
        tuple(losses),
    )


def write_json(file: Path, content: dict[str, Any]) -> None:
    with replacing(file) as draft:
        draft.write_text(json.dumps(json_files.FORMAT.stamped(content)), encoding="utf-8")


def read_losses(file: Path) -> list[LossPoint]:
    """A line that is still being written is not there yet."""
    try:
        *lines, _ = file.read_text(encoding="utf-8").split("\n")
    except FileNotFoundError:
        return []
    return [loss_from(json.loads(line)) for line in lines]


def write_losses(file: Path, losses: Sequence[LossPoint], mode: str = "w") -> None:
    with writing(file), file.open(mode, encoding="utf-8") as stream:
        stream.writelines(f"{json.dumps(asdict(loss))}\n" for loss in losses)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a place to write a file or a folder, which takes this name once it is whole and on the disk."""
    with writing(path), atomic_write.replacing(path) as draft:
        yield draft


@contextmanager
def reading(place: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, PermissionError, SafetensorError) as error:
        raise Damaged(
            f"The files in {place} cannot be read ({type(error).__name__}). Restore them, or delete that "
            "folder and train again."
        ) from None


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """safetensors and tokenizers raise no `OSError` when the disk is full, but name it in their message."""
    try:
        yield
    except RagjuryError:
        raise
    except Exception as error:
        if not isinstance(error, OSError) and "os error" not in str(error):
            raise
        reason = getattr(error, "strerror", None) or str(error).rpartition(": ")[2]
        raise StoreError(
            f"Cannot write {path}: {reason}. Free some space, or check the folder's permissions, and train "
            "again: the run goes on from its last save. The previous judges are unchanged."
        ) from None
