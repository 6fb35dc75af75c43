"""`cdpc learn words`: build the English word table."""

from __future__ import annotations

from pathlib import Path

import click

from cdpc.files import write_atomically

_PATH = click.Path(path_type=Path)


@click.command("words")
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True, type=_PATH)
@click.option("--wordnet", required=True, type=_PATH, help="The folder of the WordNet database.")
@click.option("--classes", required=True, type=_PATH, help="Word lists that add and correct.")
@click.option("-o", "--output", required=True, type=_PATH, help="The table to write.")
def command(corpora: tuple[Path, ...], wordnet: Path, classes: Path, output: Path) -> None:
    """Build a table of English words and their readings.

    Each CORPUS is a file or folder of Penn trees, or a .conllu file with Penn tags.
    """
    from cdpc.cli.output import warn
    from cdpc.wordtable.readings import build_entries
    from cdpc.wordtable.sources import read_sources
    from cdpc.wordtable.table import format_table

    if output.resolve() in {path.resolve() for path in (*corpora, classes)}:
        raise click.UsageError(f"{output} is an input; write the table to another file")
    sources = read_sources(
        corpora, wordnet, classes, on_fault=lambda fault: warn(f"{fault}; tree left out")
    )
    entries = build_entries(sources)
    write_atomically(output, format_table(entries).encode())
    click.echo(f"{output}: {len(entries):,} forms")
