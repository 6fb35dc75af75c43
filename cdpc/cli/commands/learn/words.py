"""`cdpc learn words`: build the English word table."""

from __future__ import annotations

from pathlib import Path

import click

from cdpc.cli import options
from cdpc.cli.output import warn_of_faulty_tree, write_line
from cdpc.cli.targets import Target, target_options


@click.command("words")
@options.paths("corpora", "CORPUS")
@click.option(
    "--wordnet", required=True, type=options.PATH, help="The folder of the WordNet database."
)
@click.option(
    "--classes", required=True, type=options.PATH, help="Word lists that add and correct."
)
@target_options("table")
def command(corpora: tuple[Path, ...], wordnet: Path, classes: Path, target: Target) -> None:
    """Build a table of English words and their readings.

    Each CORPUS is a file or folder of Penn trees, or a .conllu file with Penn tags.
    """
    from cdpc.wordtable.readings import build_entries
    from cdpc.wordtable.sources import read_sources
    from cdpc.wordtable.table import format_table

    target.check_text([*corpora, classes])
    sources = read_sources(corpora, wordnet, classes, on_fault=warn_of_faulty_tree)
    entries = build_entries(sources)
    target.write_text(format_table(entries).removesuffix("\n"))  # a table has no blank line
    write_line(f"{target.path}: {len(entries):,} forms")
