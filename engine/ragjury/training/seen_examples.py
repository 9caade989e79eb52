"""Hashes of what a judge was trained on or stopped by. They lie in its folder, and give away no text."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ragjury.annotation.calibration.training_leaks import mark
from ragjury.judges import Judge
from ragjury.records import Triple
from ragjury.training import json_files
from ragjury.training.fine_tune.files import reading, write_json

_FILE = "seen.json"


@dataclass(frozen=True)
class Seen:
    queries: frozenset[str]
    passages: frozenset[str]


def write_seen(folder: Path, triples: Sequence[Triple]) -> None:
    queries, passages = {triple.query for triple in triples}, {triple.passage for triple in triples}
    write_json(
        folder / _FILE, {"queries": sorted(map(mark, queries)), "passages": sorted(map(mark, passages))}
    )


def read_seen(folder: Path) -> Seen | None:
    if not (folder / _FILE).is_file():
        return None
    with reading(folder):
        saved = json_files.load(folder / _FILE)
        return Seen(frozenset(saved["queries"]), frozenset(saved["passages"]))


def queries_seen(judge: Judge) -> dict[str, frozenset[str]]:
    """For each kind of check that the judge was trained for, the marks of its queries."""
    folders = judge.trained_folders
    return {kind: seen.queries for kind, folder in folders.items() if (seen := read_seen(folder))}
