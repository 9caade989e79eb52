"""Cuts checks into batches of a few seconds each. Checks that share their evidence are cheap together."""

from collections.abc import Iterator, Sequence

from ragjury.judges.support.chunk_search import MOST_READ, READ_WHOLE
from ragjury.records import Check

# In letters of evidence to encode. A claim with its close-up costs about as much as the second number.
_BATCH, _CLAIM = 64_000, 250


def by_effort(checks: Sequence[Check]) -> Iterator[list[Check]]:
    batch: list[Check] = []
    seen: set[str] = set()
    effort = 0
    for check in checks:
        sizes = {source.digest: len(source.text) for source in check.evidence}
        # Each claim has passages of its own in evidence that must be searched.
        searched = sum(sizes.values()) > READ_WHOLE or any(source.media for source in check.evidence)
        new = sum(size for digest, size in sizes.items() if digest not in seen)
        effort += _CLAIM + (max(min(new, MOST_READ), MOST_READ // 4) if searched else new)
        batch.append(check)
        seen.update(sizes)
        if effort >= _BATCH:
            yield batch
            batch, seen, effort = [], set(), 0
    if batch:
        yield batch
