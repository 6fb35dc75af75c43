"""Making PyTorch's results depend on the seed alone, and leaving the caller's settings as found."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import torch


@contextmanager
def one_thread() -> Iterator[None]:
    """The arrays are too small to share out, and sums would depend on the number of threads."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    with torch.random.fork_rng([]), one_thread():
        torch.default_generator.manual_seed(seed)
        yield
