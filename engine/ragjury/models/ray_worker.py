"""What runs in each process of a Ray cluster."""

import os
import pickle
from collections.abc import Callable
from typing import Any

from ragjury.records import ModelError, RagjuryError

# These can change a result, so a worker takes them from the run. Its device and its caches are its own.
_VARIABLES = ("RAGJURY_PRECISION", "RAGJURY_CLIP")


def settings() -> dict[str, str]:
    return {name: os.environ.get(name, "") for name in _VARIABLES}


class Worker:
    def __init__(self, variables: dict[str, str]) -> None:
        os.environ.update(variables)
        self._tools: dict[str, Any] = {}

    def ready(self) -> None:
        """Returns once the cluster has found room for this worker."""

    def run(self, work: Callable[[Any, Any], Any], packed: bytes, signature: str | None, batch: Any) -> Any:
        """Return what `work` does, or its error if that is for the user, since another try would not help."""
        try:
            return work(self._load(packed, signature), batch)
        except RagjuryError as error:
            return error

    def _load(self, packed: bytes, signature: str | None) -> Any:
        """A tool with a signature holds models, and is kept for every later batch and job."""
        if signature is None:
            return pickle.loads(packed)
        if signature not in self._tools:
            tool = pickle.loads(packed)
            if tool.signature != signature:
                raise ModelError("it has another version of ragjury. Install the same on every node.")
            self._tools[signature] = tool
        return self._tools[signature]
