"""`cdpc lsp`."""

from __future__ import annotations

import sys

import click

from cdpc.cli.output import warn, write_line
from cdpc.errors import needing_extra


@click.command("lsp", short_help="Run the language server, for an editor.")
@click.option("--textmate", is_flag=True, help="Print the folder of the TextMate grammar instead.")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some editors add this
def command(textmate: bool) -> None:
    """Serve .cdpg files by the Language Server Protocol, on standard input and output."""

    if textmate:
        from cdpc.tools.editing.lexer import TEXTMATE_FOLDER

        write_line(str(TEXTMATE_FOLDER))
        return
    with needing_extra("lsp"):
        from cdpc.tools.editing.server import language_server
    if sys.stdin.isatty():
        warn("Waiting for an editor, which normally starts this command itself. Ctrl-D ends.")
    language_server().start_io()
