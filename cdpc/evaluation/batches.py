"""Parsing what is to be scored. No one waits for a single answer, so every batch is full."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from cdpc.api.batching import full_batches
from cdpc.api.inputs import Parsable
from cdpc.api.parser import DEFAULT_BATCH_SIZE, Parser
from cdpc.api.result import Result

Item = TypeVar("Item")


def with_results(
    parser: Parser, items: Iterable[Item], sentence_of: Callable[[Item], Parsable]
) -> Iterator[tuple[Item, Result]]:
    for batch in full_batches(items, DEFAULT_BATCH_SIZE):
        yield from zip(batch, parser.pipe(list(map(sentence_of, batch))), strict=True)
