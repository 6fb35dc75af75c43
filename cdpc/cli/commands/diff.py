"""`cdpc diff`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cdpc.cli.options import input_options, input_sentences

if TYPE_CHECKING:
    from cdpc.text.sentence import Sentence
    from cdpc.tools.comparing import Comparison


@click.command("diff", short_help="Show the sentences that two grammars treat differently.")
@click.argument("old")
@click.argument("new")
@input_options
@click.option(
    "-n",
    "--sentences",
    type=click.IntRange(1, 1_000_000),
    default=3000,
    show_default=True,
    help="With no input: how many sentences to generate from each grammar.",
)
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "json"]),
    default="text",
    show_default=True,
    help="Text, or one JSON object a difference.",
)
def command(
    old: str,
    new: str,
    input_format: str | None,
    texts: tuple[str, ...],
    files: tuple[str, ...],
    sentences: int,
    seed: int,
    output_format: str,
) -> None:
    """Compare the rules of OLD and NEW on -t or files (- is standard input), or else search.

    A .corpus file is read as `cdpc test` reads it. Exits 1 if the grammars differ.
    """
    import json
    from collections import Counter

    from cdpc.cli.output import write_lines
    from cdpc.tools.comparing import Comparison, find_differences, summary
    from cdpc.tools.wording import counted
    from cdpc.tools.workbench import Workbench

    comparison = Comparison(Workbench(old), Workbench(new))
    if texts or files:
        found = comparison.differences(_given(input_format, texts, files, comparison))
    else:
        with _hypothesis_files_elsewhere():
            found = iter(find_differences(comparison, sentences=sentences, seed=seed))
    counts, as_json = Counter[str](), output_format == "json"
    for difference in found:
        counts[difference.kind] += 1
        write_lines([json.dumps(difference.as_json()) if as_json else f"{difference}\n"])
    if not as_json:
        scope = counted(comparison.compared, "sentence") if texts or files else "found by search"
        write_lines([f"{scope}: {summary(counts)}"])
    click.get_current_context().exit(1 if counts else 0)


@contextmanager
def _hypothesis_files_elsewhere() -> Iterator[None]:
    """Hypothesis would leave its caches in the working folder."""
    from tempfile import TemporaryDirectory

    from hypothesis.configuration import set_hypothesis_home_dir

    with TemporaryDirectory() as folder:
        set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            set_hypothesis_home_dir(None)


def _given(
    input_format: str | None, texts: tuple[str, ...], files: tuple[str, ...], comparison: Comparison
) -> Iterator[Sentence]:
    from cdpc.cli.output import warn
    from cdpc.tools.testing.corpus import SUFFIX, read_corpus
    from cdpc.tools.workbench import tokenize_pinned

    tags, listed = comparison.old.tags | comparison.new.tags, comparison.new.grammar.listed_words
    if texts:
        yield from input_sentences(input_format, texts, files, tags, listed)
    for file in files:
        if file.lower().endswith(SUFFIX):
            entries = read_corpus(Path(file)).entries
            yield from (tokenize_pinned(entry.text, tags, warn) for entry in entries)
        else:
            yield from input_sentences(input_format, (), [file], tags, listed)
