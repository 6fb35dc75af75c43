"""The commands that serve a browser or an editor."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from cdpc.cli import options
from cdpc.cli.output import warn, write_line
from cdpc.errors import needing_extra


@click.command("serve", short_help="Edit and try grammars in a browser.")
@options.grammar("The grammar to open first.")
@options.number("--port", least=0, most=65535, default=8980, help="0 takes any free port.")
def serve_command(grammar: str | None, port: int) -> None:
    """Serve a playground for the grammars in the working folder, to this machine only."""
    from cdpc.playground.server import Server, find_first

    server = Server(Path.cwd(), None if grammar is None else find_first(grammar), port)
    write_line(f"The playground is at {server.url} until you press Ctrl-C.")
    server.run()


@click.command("lsp", short_help="Run the language server, for an editor.")
@click.option("--textmate", is_flag=True, help="Print the folder of the TextMate grammar instead.")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some editors add this
def lsp_command(textmate: bool) -> None:
    """Serve grammars and prose by the Language Server Protocol, on standard input and output."""

    if textmate:
        from cdpc.tools.editing.lexer import TEXTMATE_FOLDER

        write_line(str(TEXTMATE_FOLDER))
        return
    with needing_extra("lsp"):
        from cdpc.tools.editing.server import language_server
    if sys.stdin.isatty():
        warn("Waiting for an editor, which normally starts this command itself. Ctrl-D ends.")
    language_server().start_io()
