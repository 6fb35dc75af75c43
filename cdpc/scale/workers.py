"""An ordered map over worker processes, for input that may be endless or slow to come.

The standard pools read their whole input ahead or hold an answer until the next item arrives, and
can hang when a worker dies. Here each worker has its own pipe, and a thread that waits on it.
"""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from queue import LifoQueue, SimpleQueue
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from cdpc.errors import CdpcError

Task = TypeVar("Task")
Answer = TypeVar("Answer")

START_METHOD = "fork" if sys.platform == "linux" else "spawn"
"""A forked worker starts at once, and shares the parser's memory."""


class WorkerDied(CdpcError):
    """A worker process ended before it answered."""


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@contextmanager
def ordered_map(
    work: Callable[[Task], Answer], tasks: Iterable[Task], jobs: int, ahead: int
) -> Iterator[Iterator[Answer]]:
    """The answers in order, each as soon as it can be given. At most `ahead` tasks are unanswered.

    An error from `tasks` is raised after the earlier answers. Leaving the block ends the workers.
    """
    idle: LifoQueue[Connection] = LifoQueue()  # slow input then reuses one worker's caches
    with ThreadPoolExecutor(jobs) as threads, _workers(work, jobs) as pipes:
        for pipe in pipes:
            idle.put(pipe)
        yield _in_order(lambda task: threads.submit(_ask, idle, task), tasks, ahead)


def surviving_map(
    work: Callable[[Task], Answer],
    tasks: Sequence[Task],
    jobs: int,
    on_death: Callable[[Task], Answer],
) -> Generator[Answer]:
    """As `ordered_map`, but `on_death` answers for a task whose worker dies.

    New workers then take the later tasks, which must be safe to repeat.
    """
    done = 0
    while done < len(tasks):
        try:
            with ordered_map(work, tasks[done:], jobs, ahead=len(tasks)) as answers:
                for answer in answers:
                    done += 1
                    yield answer
        except WorkerDied:
            yield on_death(tasks[done])
            done += 1


def _in_order(
    submit: Callable[[Task], Future[Answer]], tasks: Iterable[Task], ahead: int
) -> Iterator[Answer]:
    pending: SimpleQueue[Future[Answer] | Exception | None] = SimpleQueue()
    room = threading.Semaphore(ahead - 1)

    def read() -> None:
        try:
            for task in tasks:
                pending.put(submit(task))
                room.acquire()
            pending.put(None)
        except Exception as error:
            pending.put(error)

    threading.Thread(target=read, daemon=True).start()
    while (item := pending.get()) is not None:
        if isinstance(item, Exception):
            raise item
        yield item.result()
        room.release()


def _ask(idle: LifoQueue[Connection], task: object) -> Any:
    pipe = idle.get()
    try:
        pipe.send(task)
        return pipe.recv()
    except (EOFError, OSError):
        raise WorkerDied("a worker process died; if memory ran out, give fewer --jobs") from None
    finally:
        idle.put(pipe)


@contextmanager
def _workers(work: Callable[[Any], Any], jobs: int) -> Iterator[list[Connection]]:
    context: Any = multiprocessing.get_context(START_METHOD)
    processes, pipes = [], []
    try:
        with _interrupt_held():
            for _ in range(jobs):
                ours, theirs = context.Pipe()
                process = context.Process(target=_serve, args=(work, theirs), daemon=True)
                process.start()
                theirs.close()
                processes.append(process)
                pipes.append(ours)
        yield pipes
    finally:
        for process in processes:
            process.kill()
        for process in processes:
            process.join()


@contextmanager
def _interrupt_held() -> Iterator[None]:
    """Workers inherit the mask, so Ctrl-C cannot reach one that is still starting."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    except OSError as error:
        raise CdpcError(f"cannot start the workers: {error.strerror}; give fewer --jobs") from None
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(work: Callable[[Any], Any], pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent gets it too, and ends the workers
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    threadpool_limits(1)
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(work(pipe.recv()))


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
