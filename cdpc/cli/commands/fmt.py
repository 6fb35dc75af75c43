"""`cdpc fmt`."""

from __future__ import annotations

import sys

import click

from cdpc.cli import options
from cdpc.cli.output import warn, write_line
from cdpc.errors import CdpcError


@click.command("fmt", short_help="Give grammar files the standard layout.")
@options.grammars
@click.option("--check", is_flag=True, help="Write nothing, and exit 1 if a file would change.")
def command(grammars: tuple[str, ...], check: bool) -> None:
    """Format each GRAMMAR, or all of ./grammars/*.cdpg, with the project's files that they import.

    A file with a syntax error is left as it is, and the exit status is 2.
    """
    from cdpc.tools.formatting import files_to_format, format_file
    from cdpc.tools.wording import counted

    files, changed, refused = files_to_format(grammars), 0, 0
    verb = "would change" if check else "changed"
    for file in files:
        try:
            if format_file(file, check=check):
                changed += 1
                write_line(f"{verb} {file}")
        except CdpcError as error:
            refused += 1
            warn(f"{error}\n")
    refusals = f", {refused} refused" if refused else ""
    write_line(f"{counted(len(files), 'file')}: {changed} {verb}{refusals}")
    sys.exit(2 if refused else 1 if check and changed else 0)
