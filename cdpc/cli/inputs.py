"""The sentences that a command reads: from `-t`, else from files, else from standard input."""

from __future__ import annotations

import sys
from collections.abc import Collection, Iterator, Sequence

import attrs
import click

from cdpc.cli import options
from cdpc.cli.output import warn
from cdpc.errors import InputError
from cdpc.streams import STDIN
from cdpc.text.formats import Stream, streams_of
from cdpc.text.listed import ListedWords
from cdpc.text.sentence import Sentence


@attrs.frozen
class Inputs:
    input_format: str | None = None
    texts: Sequence[str] = ()
    files: Sequence[str] = ()

    def __attrs_post_init__(self) -> None:
        if self.texts and self.files:
            advice = "put quotes round the whole sentence"
            raise click.UsageError(f"give -t or files, not both; {advice}")
        try:
            "".join(self.texts).encode()
        except UnicodeEncodeError:
            raise InputError("-t", None, "this is not UTF-8 text") from None

    def streams(self) -> Iterator[Stream]:
        for text in self.texts:
            yield Stream([text.removesuffix("\n") + "\n"], self.input_format or "text", "-t")
        for file in self.files:
            yield from streams_of(file, self.input_format)
        if not (self.texts or self.files):
            if sys.stdin is not None and sys.stdin.isatty():
                warn("Type sentences, each with its final stop; Ctrl-D ends.")
            yield from streams_of(STDIN, self.input_format)

    def sentences(self, tags: Collection[str] | None, listed: ListedWords) -> Iterator[Sentence]:
        for stream in self.streams():
            for batch in stream.batches(tags, listed, warn):
                yield from batch


input_options = options.group(
    "inputs",
    Inputs,
    options.input_format("text"),
    options.texts("Read this in place of files."),
    click.argument("files", metavar="[FILE]...", nargs=-1, type=click.Path()),
)
