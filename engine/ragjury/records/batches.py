"""Cuts work into batches for a judge, and into pages for the store."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

ANSWERS, CHECKS = 256, 1024
_PAGES, _MOST_GROWTH = 40, 16

T = TypeVar("T")


def batches(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def pages(items: Sequence[T], least: int) -> Iterator[Sequence[T]]:
    """Batches that grow with the work: the store scans whole tables for each, which would be quadratic."""
    return batches(items, least * min(max(len(items) // (_PAGES * least), 1), _MOST_GROWTH))
