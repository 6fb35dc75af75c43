"""`cdpc diff`."""

from __future__ import annotations

import json
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import click

from cdpc.cli import options
from cdpc.cli.inputs import Inputs, input_options
from cdpc.cli.output import warn, write_line
from cdpc.text.listed import ListedWords
from cdpc.text.sentence import Sentence
from cdpc.tools.wording import counted


@click.command("diff", short_help="Show the sentences that two grammars treat differently.")
@options.grammar_argument("old")
@options.grammar_argument("new")
@input_options
@options.number(
    "-n",
    "--sentences",
    most=1_000_000,
    default=3000,
    help="With no input: how many sentences to generate from each grammar.",
)
@options.seed
@options.output_format(["text", "json"], "Text, or one JSON object a difference.")
def command(
    old: str, new: str, inputs: Inputs, sentences: int, seed: int, output_format: str
) -> None:
    """Compare the rules of OLD and NEW on -t or files (- is standard input), or else search.

    A .corpus file is read as `cdpc test` reads it. Exits 1 if the grammars differ.
    """
    from cdpc.tools.comparing import Comparison, find_differences, summary
    from cdpc.tools.workbench import Workbench

    comparison = Comparison(Workbench(old), Workbench(new))
    if is_given := bool(inputs.texts or inputs.files):
        tags = comparison.old.tags | comparison.new.tags
        found = comparison.differences(_given(inputs, tags, comparison.new.grammar.listed_words))
    else:
        found = iter(find_differences(comparison, sentences=sentences, seed=seed))
    counts, as_json = Counter[str](), output_format == "json"
    for difference in found:
        counts[difference.kind] += 1
        write_line(json.dumps(difference.as_json()) if as_json else f"{difference}\n")
    if not as_json:
        scope = counted(comparison.compared, "sentence") if is_given else "found by search"
        write_line(f"{scope}: {summary(counts)}")
    sys.exit(1 if counts else 0)


def _given(inputs: Inputs, tags: set[str], listed: ListedWords) -> Iterator[Sentence]:
    from cdpc.tools.testing.corpus import SUFFIX, read_corpus
    from cdpc.tools.workbench import tokenize_pinned

    for stream in inputs.streams():
        if stream.name.lower().endswith(SUFFIX):
            entries = read_corpus(Path(stream.name)).entries
            yield from (tokenize_pinned(entry.text, tags, warn) for entry in entries)
        else:
            yield from chain.from_iterable(stream.batches(tags, listed, warn))
