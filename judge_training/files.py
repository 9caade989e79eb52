"""Where the data sets are, and how their files are read. They are not shipped with ragjury."""

import gzip
import json
from pathlib import Path
from typing import Any

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
CACHE = Path(__file__).resolve().parents[1] / "benchmarks" / ".cache"


def read_json(file: Path) -> Any:
    return json.loads(file.read_text(encoding="utf-8"))


def read_lines(file: Path) -> list[Any]:
    """Return the rows of a JSON Lines file, which may be gzipped."""
    with (gzip.open if file.suffix == ".gz" else open)(file, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def read_set(data: Path, name: str) -> list[Any]:
    """Return the rows of one of the sets in the folder `labelled`."""
    return read_lines(data / "labelled" / f"{name}.jsonl.gz")
