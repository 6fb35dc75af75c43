"""The options of `cdpc parse` that spread the work over cores and machines."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from cdpc.cli.options import force_option

if TYPE_CHECKING:
    from cdpc.cli.jobs import Job

MOST_JOBS = 512
_OPTIONS = (
    click.option(
        "-j",
        "--jobs",
        type=click.IntRange(0, MOST_JOBS),
        default=1,
        metavar="N",
        help="Parse in N processes, or with 0 in one for each core. The output is the same.",
    ),
    click.option(
        "-o",
        "--output",
        "folder",
        type=click.Path(file_okay=False, path_type=Path),
        metavar="DIR",
        help="Write one shard for each FILE here. A rerun does only what is missing or stale.",
    ),
    click.option("--scheduler", metavar="ADDRESS", help="Write the shards on this Dask cluster."),
    force_option,
)


class ScaleOptions(NamedTuple):
    jobs: int
    folder: Path | None
    scheduler: str | None
    force: bool

    def spreads(self, output_format: str) -> bool:
        """An SVG image is one document, so one process draws it."""
        return self.folder is not None or (self.jobs != 1 and output_format != "svg")

    def check(self, texts: Sequence[str], files: Sequence[str], is_endless: bool) -> None:
        if self.scheduler is not None and not self.scheduler.strip():
            raise click.UsageError("--scheduler needs an address, such as tcp://HOST:8786")
        if self.scheduler is not None and self.folder is None:
            raise click.UsageError("--scheduler needs -o DIR, a folder that all workers share")
        if self.scheduler is not None and self.jobs != 1:
            raise click.UsageError("give --jobs or --scheduler, not both")
        if self.force and self.folder is None:
            raise click.UsageError("--force replaces edited shards, so it needs -o DIR")
        if self.folder is not None and (texts or not files):
            raise click.UsageError("-o writes one shard for each FILE; give files, and no -t")
        if is_endless and (self.jobs != 1 or self.folder is not None):
            raise click.UsageError("--all may never end; with --jobs or -o give --best K")

    def run(self, job: Job, texts: Sequence[str], files: Sequence[str]) -> None:
        from cdpc.cli.jobs import print_in_parallel
        from cdpc.cli.shards import write_shards
        from cdpc.scale.workers import available_cores

        jobs = self.jobs or available_cores()
        if self.folder is None:
            print_in_parallel(job, texts, files, jobs)
        else:
            write_shards(job, files, self.folder, jobs, self.scheduler, self.force)


def scale_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options, and passes them to the command together, as `scale`."""

    @wraps(command)
    def gathered(**values: Any) -> None:
        scale = ScaleOptions(*map(values.pop, ScaleOptions._fields))
        command(scale=scale, **values)

    decorated: Callable[..., None] = gathered
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated
