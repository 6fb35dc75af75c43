"""An ordered map over a Dask cluster. A task may run twice, so it must be safe to repeat."""

from __future__ import annotations

import logging
import pickle
import threading
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from cdpc.errors import CdpcError, needing_extra

Task = TypeVar("Task")
Answer = TypeVar("Answer")

_unpacked = threading.local()


@contextmanager
def cluster_map(
    work: Callable[[Task], Answer], tasks: Sequence[Task], address: str, warn: Callable[[str], None]
) -> Iterator[Iterator[Answer]]:
    """The answers in order. What a lost worker was doing goes to another."""
    with needing_extra("dask"):
        import distributed

    try:
        client = distributed.Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CdpcError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with _without_tracebacks(), client:
        if not client.nthreads():
            warn(f"the scheduler at {address} has no workers yet; waiting")
        # As a task the parser outlives any worker, which scattered data would not.
        packed = client.submit(bytes, zlib.compress(pickle.dumps(work), 1), pure=False)
        futures = client.map(_run, tasks, packed=packed, pure=False)
        yield map(_answer, futures)


@contextmanager
def _without_tracebacks() -> Iterator[None]:
    """The client logs one when it loses its scheduler, which `_answer` says in a line."""
    logger = logging.getLogger("distributed.client")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        logger.setLevel(level)


def _answer(future: Any) -> Any:
    from distributed import KilledWorker

    try:
        return future.result()
    except KilledWorker:
        cause = "one input made several workers die, perhaps for lack of memory"
    except ImportError as error:
        cause = f"a worker failed: {error}; install the same cdpc on every machine"
    except (CancelledError, OSError):
        cause = "the connection to the scheduler was lost"
    raise CdpcError(f"{cause}; a rerun does only what is missing")


def _run(task: Any, packed: bytes) -> Any:
    """Each thread has its own parser, and keeps it from task to task."""
    if getattr(_unpacked, "packed", None) != packed:
        _unpacked.work, _unpacked.packed = pickle.loads(zlib.decompress(packed)), packed
    with threadpool_limits(1):
        return _unpacked.work(task)
