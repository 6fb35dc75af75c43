"""`cdpc parse --jobs`. Workers read, parse and format; this process only cuts and prints."""

from __future__ import annotations

import io
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import attrs

from cdpc.api.parser import Parser
from cdpc.cli.earley import EarleyOptions
from cdpc.cli.options import checked_texts, sources
from cdpc.cli.output import Capture, capturing, terminal_width, warn, warn_about, write_text
from cdpc.errors import CdpcError
from cdpc.scale.pacing import Pace
from cdpc.scale.workers import ordered_map
from cdpc.streams import read_blocks, source_name
from cdpc.text.formats import format_of, input_files
from cdpc.text.pieces import Piece, cut
from cdpc.text.sentence import Sentence

_TASKS_AHEAD_A_JOB = 4


class Printed(NamedTuple):
    """What a piece would have printed, had it been the whole input."""

    text: str
    warnings: list[tuple[int | None, str]]
    sentences: int
    error: CdpcError | None
    characters: int
    seconds: float


class Job(NamedTuple):
    """All that a worker needs to turn input into output."""

    parser: Parser
    input_format: str | None
    output_format: str
    grammar: str | None
    roles: str | None
    earley: EarleyOptions

    def print(self, batches: Iterable[list[Sentence]]) -> None:
        printer = self.earley.printer(self.grammar, self.output_format, self.roles)
        for batch in batches:
            printer.print(self.parser.parse_batch(batch))
        printer.finish()


@attrs.frozen
class _PieceWork:
    job: Job
    width: int

    def __call__(self, piece: Piece) -> Printed:
        started, text, sizes, error = time.process_time(), io.StringIO(), list[int](), None

        def batches() -> Iterator[list[Sentence]]:
            parser = self.job.parser
            for batch in piece.batches(parser.tags, parser.listed_words, warn):
                sizes.append(len(batch))
                yield batch

        with capturing(capture := Capture(text, self.width)):
            try:
                self.job.print(batches())
            except CdpcError as caught:
                error = caught
        cost = len(piece.text or ""), time.process_time() - started
        return Printed(text.getvalue(), capture.warnings, sum(sizes), error, *cost)


def print_in_parallel(job: Job, texts: Sequence[str], files: Sequence[str], jobs: int) -> None:
    pace, printed = Pace(), 0
    pieces = _pieces(job, checked_texts(texts, files), sources(texts, files), pace)
    work = _PieceWork(job, terminal_width())
    with ordered_map(work, pieces, jobs, _TASKS_AHEAD_A_JOB * jobs) as answers:
        for answer in answers:
            pace.record(answer.characters, answer.seconds)
            needs_gap = job.output_format == "tree" and printed and answer.sentences
            write_text("\n" + answer.text if needs_gap else answer.text)
            for number, message in answer.warnings:
                warn_about(None if number is None else printed + number, message)
            if answer.error is not None:
                raise answer.error
            printed += answer.sentences


def _pieces(job: Job, texts: Sequence[str], paths: Sequence[str], pace: Pace) -> Iterator[Piece]:
    listed = job.parser.listed_words
    for text in texts:
        yield from cut(pace.slices([text]), job.input_format or "text", "-t", listed)
    for path in paths:
        chosen = format_of(path, job.input_format)
        for file in input_files(path, chosen):
            yield from cut(pace.slices(read_blocks(file)), chosen, source_name(file), listed)
