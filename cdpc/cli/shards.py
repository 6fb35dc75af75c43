"""`cdpc parse -o`: in this process, in several, or on a cluster."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from pathlib import Path
from typing import NamedTuple, TextIO

import attrs

from cdpc.api.roles import LEARNED
from cdpc.api.shipping import content_digest
from cdpc.cli.jobs import Job
from cdpc.cli.output import Capture, capturing, warn, write_lines
from cdpc.errors import CdpcError
from cdpc.scale.cluster import cluster_map
from cdpc.scale.shards import Shard, plan_shards
from cdpc.scale.workers import surviving_map
from cdpc.text.formats import input_files, read_batches
from cdpc.trees.roles import METHODS

SUFFIXES = {
    "tree": ".txt",
    "penn": ".mrg",
    "json": ".jsonl",
    "steps": ".steps",
    "svg": ".svg",
    "latex": ".tex",
}
_WIDTH = 80
_MOST_WARNINGS = 10


class Outcome(NamedTuple):
    verb: str
    messages: list[str]


@attrs.frozen
class _ShardWork:
    job: Job
    recipe: str
    force: bool

    def __call__(self, shard: Shard) -> Outcome:
        job, messages = self.job, list[str]()

        def write(stream: TextIO) -> None:
            with capturing(capture := Capture(stream, _WIDTH, _MOST_WARNINGS)):
                tags, listed = job.parser.tags, job.parser.listed_words
                job.print(
                    read_batches(
                        shard.source, job.input_format, tags=tags, listed=listed, warn=warn
                    )
                )
            for number, message in capture.warnings:
                place = "" if number is None else f"{shard.source}: sentence {number}: "
                messages.append(place + message)
            if capture.left_out:
                messages.append(f"{shard.source}: {capture.left_out:,} more warnings")

        try:
            return Outcome(
                "wrote" if shard.make(self.recipe, write, self.force) else "kept", messages
            )
        except CdpcError as error:
            return Outcome("failed", [str(error)])


def _died(shard: Shard) -> Outcome:
    return Outcome("failed", [f"{shard.source}: its worker died, perhaps for lack of memory"])


def write_shards(
    job: Job, files: Sequence[str], folder: Path, jobs: int, scheduler: str | None, force: bool
) -> None:
    """Prints a line for each shard, in the order of the inputs. A bad input spoils only its own."""
    inputs = [found for file in files for found in input_files(file, job.input_format)]
    shards, others = plan_shards(inputs, folder, SUFFIXES[job.output_format])
    if others:
        warn(f"{folder} also holds shards of other inputs: {len(others):,}, as {others[0].name}")
    if job.roles and job.roles not in (*METHODS, LEARNED):
        job = job._replace(roles=os.path.abspath(job.roles))
    failures = 0
    with _outcomes(_ShardWork(job, _recipe(job), force), shards, jobs, scheduler) as outcomes:
        for shard, (verb, messages) in zip(shards, outcomes, strict=True):
            shard.discard_drafts()
            failures += verb == "failed"
            for message in messages:
                warn(message.replace(f"{Path.cwd()}{os.sep}", "", 1))
            with suppress(BrokenPipeError):  # the shards are the output; this only lists them
                write_lines([f"{verb} {folder / shard.target.name}"])
    if failures:
        raise CdpcError(f"{failures:,} of {len(shards):,} shards failed; a rerun does only those")


def _recipe(job: Job) -> str:
    """Changes with the parser's content and with every option that affects the output."""
    roles = Path(job.roles).read_bytes() if job.roles and os.path.isfile(job.roles) else job.roles
    return content_digest((job._replace(grammar=None, roles=None), roles))


def _outcomes(
    work: _ShardWork, shards: list[Shard], jobs: int, scheduler: str | None
) -> AbstractContextManager[Iterator[Outcome]]:
    if scheduler is not None:
        return cluster_map(work, shards, scheduler, warn, _died)
    if (jobs := min(jobs, len(shards))) > 1:
        return closing(surviving_map(work, shards, jobs, _died))
    return nullcontext(map(work, shards))
