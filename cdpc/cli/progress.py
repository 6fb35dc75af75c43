"""Progress and the time left, on standard error."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from time import monotonic

from cdpc.progress import Advance, Progress

_FIRST_LINE_SECONDS, _SECONDS_A_LINE = 5, 60


def _log(stage: str, total: int) -> Advance:
    started, done = monotonic(), 0
    due = _FIRST_LINE_SECONDS

    def advance(more: int) -> None:
        nonlocal done, due
        done, elapsed = done + more, int(monotonic() - started)
        if done and elapsed >= due:
            left, due = (
                timedelta(seconds=elapsed * (total - done) // done),
                elapsed + _SECONDS_A_LINE,
            )
            print(f"{stage}: {done / total:.0%}, {left} left", file=sys.stderr)

    return advance


@contextmanager
def progress_bars(title: str, logs: bool = False) -> Iterator[Progress]:
    """Bars on a terminal. Elsewhere there is nothing or, if it `logs`, a line each minute."""
    if logs and not sys.stderr.isatty():
        yield _log
        return

    import rich.console
    import rich.progress as bars

    name = bars.TextColumn("{task.description}", markup=False)
    columns = (
        name,
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(),
        bars.TimeRemainingColumn(),
    )
    console = rich.console.Console(stderr=True)
    with bars.Progress(
        *columns, console=console, transient=True, disable=not sys.stderr.isatty()
    ) as display:

        def start(stage: str, total: int) -> Advance:
            task = display.add_task(f"{title}: {stage}", total=total)
            return lambda done: display.advance(task, done)

        yield start
