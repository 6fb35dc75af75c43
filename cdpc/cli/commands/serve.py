"""`cdpc serve`."""

from __future__ import annotations

from pathlib import Path

import click

from cdpc.cli.output import ending_quietly


@click.command("serve", short_help="Edit and try grammars in a browser.")
@click.option("-g", "--grammar", metavar="GRAMMAR", help="The grammar to open first.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8980,
    show_default=True,
    help="0 takes any free port.",
)
@ending_quietly()
def command(grammar: str | None, port: int) -> None:
    """Serve a playground for the grammars in the working folder, to this machine only."""
    from cdpc.cli.output import write_lines
    from cdpc.playground.server import Server, find_first

    server = Server(Path.cwd(), None if grammar is None else find_first(grammar), port)
    write_lines([f"The playground is at {server.url} until you press Ctrl-C."])
    server.run()
