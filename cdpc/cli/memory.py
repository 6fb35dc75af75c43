"""Tuning Python's collector for commands that make many objects and little garbage."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager


def collect_rarely() -> None:
    """Else a third of the time of checking a grammar goes to looking for garbage in vain."""
    gc.set_threshold(2_000_000)
    atexit.register(gc.freeze)


def collect_once_a_batch() -> None:
    """For a stream. Else each batch's results, and the parser, are searched again and again."""
    gc.set_threshold(300_000)
    atexit.register(gc.freeze)


@contextmanager
def passing_over_what_is_loaded() -> Iterator[None]:
    """A parser's tables are large, and hold no garbage."""
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()
