"""Parsing what is to be scored. No one waits for a single answer, so every batch is full."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

from cdpc.api.inputs import Parsable
from cdpc.api.parser import DEFAULT_BATCH_SIZE, Parser
from cdpc.api.result import Result

Item = TypeVar("Item")


def in_batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    source = iter(items)
    while batch := list(islice(source, DEFAULT_BATCH_SIZE)):
        yield batch


def with_results(
    parser: Parser, items: Iterable[Item], sentence_of: Callable[[Item], Parsable]
) -> Iterator[tuple[Item, Result]]:
    for batch in in_batches(items):
        yield from zip(batch, parser.pipe(list(map(sentence_of, batch))), strict=True)
