"""An ordered map over a Dask cluster. A task may run twice, so it must be safe to repeat."""

from __future__ import annotations

import logging
import pickle
import threading
import zlib
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

from threadpoolctl import threadpool_limits

from cdpc.errors import CdpcError, needing_extra
from cdpc.scale.workers import Answer, Task

_KILLED = object()
_unpacked = threading.local()


def cluster_map(
    work: Callable[[Task], Answer],
    tasks: Sequence[Task],
    address: str,
    warn: Callable[[str], None],
    on_death: Callable[[Task], Answer],
) -> Generator[Answer]:
    """The answers in order. `on_death` answers for a task that kills every worker that tries it."""
    with needing_extra("dask"):
        import distributed

    try:
        client = distributed.Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CdpcError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with _without_tracebacks(), client:
        if not client.nthreads():
            warn(f"the scheduler at {address} has no workers yet; waiting")
        yield from _answers(client, zlib.compress(pickle.dumps(work), 1), tasks, on_death)


def _answers(
    client: Any, packed: bytes, tasks: Sequence[Task], on_death: Callable[[Task], Answer]
) -> Iterator[Answer]:
    """Dask blames every task that a dying worker holds, so a blamed one is tried again alone."""

    def submit(some: Sequence[Task]) -> list[Any]:
        # As a task's result the parser outlives any worker, which scattered data would not.
        return client.map(_run, some, packed=client.submit(bytes, packed, pure=False), pure=False)

    answers: Iterator[Any] = map(_answer, submit(tasks))
    for task in tasks:
        if (answer := next(answers)) is _KILLED:
            answers = iter(list(answers))  # the other tasks finish first
            answer = _answer(*submit([task]))
        yield on_death(task) if answer is _KILLED else answer


def _answer(future: Any) -> Any:
    from distributed import KilledWorker

    try:
        return future.result()
    except KilledWorker:
        return _KILLED
    except ImportError as error:
        raise CdpcError(f"a worker failed: {error}; install the same cdpc everywhere") from None
    except (CancelledError, OSError):
        cause = "the connection to the scheduler was lost"
        raise CdpcError(f"{cause}; a rerun does only what is missing") from None


@contextmanager
def _without_tracebacks() -> Iterator[None]:
    """Dask logs a traceback when it loses its scheduler, and `_answer` reports that itself."""
    logger = logging.getLogger("distributed.client")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        logger.setLevel(level)


def _run(task: Any, packed: bytes) -> Any:
    """Each thread has its own parser, and keeps it from task to task."""
    if getattr(_unpacked, "packed", None) != packed:
        _unpacked.work, _unpacked.packed = pickle.loads(zlib.decompress(packed)), packed
    with threadpool_limits(1):
        return _unpacked.work(task)
