"""Progress bars, on standard error and on a terminal only."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from cdpc.progress import Advance, Progress


@contextmanager
def progress_bars(title: str) -> Iterator[Progress]:
    import rich.console
    import rich.progress as bars

    name = bars.TextColumn("{task.description}", markup=False)
    columns = name, bars.BarColumn(), bars.TaskProgressColumn(), bars.TimeElapsedColumn()
    console = rich.console.Console(stderr=True)
    with bars.Progress(
        *columns, console=console, transient=True, disable=not sys.stderr.isatty()
    ) as display:

        def start(stage: str, total: int) -> Advance:
            task = display.add_task(f"{title}: {stage}", total=total)
            return lambda done: display.advance(task, done)

        yield start
