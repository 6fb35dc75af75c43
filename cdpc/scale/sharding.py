"""`cdpc parse -o`: in this process, in several, or on a cluster."""

from __future__ import annotations

import os
from collections.abc import Generator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple, TextIO

import attrs

from cdpc.api.roles import LEARNED
from cdpc.api.shipping import content_digest
from cdpc.errors import CdpcError
from cdpc.printing.job import Job
from cdpc.printing.output import Output
from cdpc.scale.cluster import cluster_map
from cdpc.scale.shards import Shard, plan_shards
from cdpc.scale.workers import available_cores, surviving_map
from cdpc.text.formats import input_files, streams_of
from cdpc.trees.roles import METHODS

_SUFFIXES = {"tree": ".txt", "penn": ".mrg", "json": ".jsonl", "latex": ".tex"}
"""Any other format's name is its suffix."""
_MOST_WARNINGS = 10


class Destination(NamedTuple):
    folder: Path
    jobs: int = 1
    """0 means one for each core."""
    scheduler: str | None = None
    force: bool = False


class _Outcome(NamedTuple):
    verb: str
    messages: list[str]


@attrs.frozen
class _ShardWork:
    job: Job
    input_format: str | None
    settings_digest: str
    force: bool

    def __call__(self, shard: Shard) -> _Outcome:
        messages, count = list[str](), 0

        def warn_about(number: int | None, message: str) -> None:
            nonlocal count
            if (count := count + 1) <= _MOST_WARNINGS:
                place = "" if number is None else f"{shard.source}: sentence {number}: "
                messages.append(place + message)

        def write(file: TextIO) -> None:
            streams = streams_of(shard.source, self.input_format)
            self.job.run(streams, Output(file.write, warn_about))

        try:
            verb = "wrote" if shard.make(self.settings_digest, write, self.force) else "kept"
        except CdpcError as error:
            return _Outcome("failed", [str(error)])
        if count > _MOST_WARNINGS:
            messages.append(f"{shard.source}: {count - _MOST_WARNINGS:,} more warnings")
        return _Outcome(verb, messages)


def write_shards(
    job: Job, files: Sequence[str], input_format: str | None, to: Destination, output: Output
) -> None:
    """Prints a line for each shard, in the order of the inputs. A bad input fails alone."""
    inputs = [found for file in files for found in input_files(file, input_format)]
    suffix = _SUFFIXES.get(job.style.output_format, f".{job.style.output_format}")
    shards = plan_shards(inputs, to.folder, suffix, output.warn)
    work, failures = _work(job, input_format, to.force), 0
    with closing(_outcomes(work, shards, to, output)) as outcomes:
        for shard, (verb, messages) in zip(shards, outcomes, strict=True):
            shard.discard_drafts()
            failures += verb == "failed"
            for message in messages:
                output.warn(message.replace(f"{Path.cwd()}{os.sep}", "", 1))
            with suppress(BrokenPipeError):  # the shards are the output; this only lists them
                output.write_line(f"{verb} {to.folder / shard.target.name}")
    if failures:
        raise CdpcError(f"{failures:,} of {len(shards):,} shards failed; a rerun does only those")


def _work(job: Job, input_format: str | None, force: bool) -> _ShardWork:
    """A role model goes to the workers by its full path, and into the digest by its content."""
    roles, settings = job.style.roles, job.style._asdict()
    if roles and roles not in (*METHODS, LEARNED):
        settings["roles"] = Path(roles).read_bytes()
        job = Job(job.parser, job.style._replace(roles=os.path.abspath(roles)))
    return _ShardWork(
        job, input_format, content_digest((job.parser, input_format, settings)), force
    )


def _outcomes(
    work: _ShardWork, shards: list[Shard], to: Destination, output: Output
) -> Generator[_Outcome]:
    def on_death(shard: Shard) -> _Outcome:
        return _Outcome("failed", [f"{shard.source}: its worker died, perhaps for lack of memory"])

    if to.scheduler is not None:
        return cluster_map(work, shards, to.scheduler, output.warn, on_death)
    if (jobs := min(to.jobs or available_cores(), len(shards))) > 1:
        return surviving_map(work, shards, jobs, on_death)
    return (work(shard) for shard in shards)
