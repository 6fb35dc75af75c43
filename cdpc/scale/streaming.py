"""`cdpc parse --jobs`. Workers read, parse and format; this process only cuts and prints."""

from __future__ import annotations

import io
import time
from collections.abc import Iterable, Iterator
from functools import partial

import attrs

from cdpc.errors import CdpcError
from cdpc.printing.job import Job
from cdpc.printing.output import Output
from cdpc.scale.workers import available_cores, ordered_map
from cdpc.text.formats import Stream
from cdpc.text.pieces import Piece, cut

_TASKS_AHEAD_PER_JOB = 4
TASK_SECONDS = 0.1
"""Long enough to hide the cost of sending, and short enough for the workers to end together."""
_SMALLEST, _LARGEST = 256, 1 << 17


class _Pace:
    """Sizes tasks by time, since one parser is a thousand times as fast as another."""

    def __init__(self) -> None:
        self.characters = 8 * _SMALLEST

    def slices(self, blocks: Iterable[str]) -> Iterator[str]:
        """The same text, in parts of the current size."""
        for block in blocks:
            start = 0
            while start < len(block):
                yield block[start : (start := start + self.characters)]

    def record(self, characters: int, seconds: float) -> None:
        """Adjust the size after a task, unless it was so small that overhead set its time."""
        if characters >= self.characters / 4:
            ideal = characters * TASK_SECONDS / max(seconds, 1e-6)
            bounded = min(max(ideal, self.characters / 2), self.characters * 2)
            self.characters = int(min(max(bounded, _SMALLEST), _LARGEST))


@attrs.define
class _Printed:
    """What a piece would have printed, had it been the whole input."""

    characters: int
    text: str = ""
    warnings: list[tuple[int | None, str]] = attrs.Factory(list)
    sentences: int = 0
    error: CdpcError | None = None
    seconds: float = 0


def _print_piece(job: Job, width: int, piece: Piece) -> _Printed:
    started, text = time.process_time(), io.StringIO()
    printed = _Printed(sum(map(len, piece.unread.blocks)))
    output = Output(text.write, lambda *warning: printed.warnings.append(warning), lambda: width)
    try:
        printed.sentences = job.run([piece], output)
    except CdpcError as error:
        printed.error = error
    printed.text, printed.seconds = text.getvalue(), time.process_time() - started
    return printed


def run_in_parallel(job: Job, streams: Iterable[Stream], output: Output, jobs: int) -> None:
    """As `job.run`, and with the same output. 0 jobs means one for each core."""
    jobs = jobs or available_cores()
    pace, sentences, listed = _Pace(), 0, job.parser.listed_words
    paced = (stream._replace(blocks=pace.slices(stream.blocks)) for stream in streams)
    pieces = (piece for stream in paced for piece in cut(stream, listed))
    work = partial(_print_piece, job, output.width())
    with ordered_map(work, pieces, jobs, _TASKS_AHEAD_PER_JOB * jobs) as answers:
        for printed in answers:
            pace.record(printed.characters, printed.seconds)
            needs_gap = job.style.output_format == "tree" and sentences and printed.text
            output.write("\n" + printed.text if needs_gap else printed.text)
            for number, message in printed.warnings:
                output.warn_about(None if number is None else sentences + number, message)
            if printed.error is not None:
                raise printed.error
            sentences += printed.sentences
