"""`cdpc serve`."""

from __future__ import annotations

from pathlib import Path

import click

from cdpc.cli import options
from cdpc.cli.output import write_line


@click.command("serve", short_help="Edit and try grammars in a browser.")
@options.grammar("The grammar to open first.")
@options.number("--port", least=0, most=65535, default=8980, help="0 takes any free port.")
def command(grammar: str | None, port: int) -> None:
    """Serve a playground for the grammars in the working folder, to this machine only."""
    from cdpc.playground.server import Server, find_first

    server = Server(Path.cwd(), None if grammar is None else find_first(grammar), port)
    write_line(f"The playground is at {server.url} until you press Ctrl-C.")
    server.run()
