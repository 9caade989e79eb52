"""A bounded cache for functions that answer many questions in one call."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from typing import Any, Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


def _one(_key: object) -> int:
    return 1


class BatchCache(Generic[Key, Value]):
    """Keeps the answers most recently asked for, up to a total cost. None is no answer, and is never kept.

    Threads take turns, so `compute` is never run by two at once.
    """

    def __init__(self, capacity: int, cost: Callable[[Key], int] = _one) -> None:
        self._capacity = self._room = capacity
        self._cost = cost
        self._known: OrderedDict[Key, Value] = OrderedDict()
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy for another process starts empty."""
        return BatchCache, (self._capacity, self._cost)

    def recall(self, keys: Sequence[Key], compute: Callable[[list[Key]], Sequence[Value]]) -> list[Value]:
        """Return a value for each key, computing the new ones once each and in one call."""
        with self._lock:
            found = {key: self._known[key] for key in keys if key in self._known}
            new = [key for key in dict.fromkeys(keys) if key not in found]
            if new:
                found.update(zip(new, compute(new), strict=True))
            for key, value in found.items():
                if value is not None:
                    self._room -= 0 if key in self._known else self._cost(key)
                    self._known[key] = value
                    self._known.move_to_end(key)
            # What was just asked for stays even if it is too much, or one huge source would never be kept.
            while self._room < 0 and next(iter(self._known)) not in found:
                self._room += self._cost(self._known.popitem(last=False)[0])
            return [found[key] for key in keys]
