"""Grouping a source's items without making a slow source wait for its answers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from time import perf_counter
from typing import Any, TypeVar

Item = TypeVar("Item")

SLOW_SECONDS = 0.002
"""A source that takes this long over one item is waiting for something."""


def batches(items: Iterable[Any], limit: int) -> Iterator[list[Any]]:
    """Batches of 1, 2, 4 ... `limit` items. A slow item closes its batch and restarts the growth.

    If the source raises an error, the items before it are given first. A list or tuple is never
    slow, so its batches start full.
    """
    if type(items) in (list, tuple):
        return full_batches((tuple(item) if type(item) is list else item for item in items), limit)
    return _growing_batches(iter(items), limit)


def full_batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """All but the last have `size` items, however slow the source is."""
    source = iter(items)
    while batch := list(islice(source, size)):
        yield batch


def _growing_batches(source: Iterator[Any], limit: int) -> Iterator[list[Any]]:
    size = 1
    while True:
        batch: list[Any] = []
        try:
            was_slow = _fill(batch, islice(source, size))
        except Exception:
            if batch:
                yield batch
            raise
        if not batch:
            return
        yield batch
        size = 1 if was_slow else min(2 * size, limit)


def _fill(batch: list[Any], items: Iterator[Any]) -> bool:
    """Move items into the batch, and say whether the last one was slow to come."""
    before = perf_counter()
    for item in items:
        # Lists are copied, since a source may refill the same one.
        batch.append(tuple(item) if type(item) is list else item)
        now = perf_counter()
        if now - before > SLOW_SECONDS:
            return True
        before = now
    return False
