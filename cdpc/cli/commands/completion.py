"""`cdpc completion`."""

from __future__ import annotations

import click

from cdpc.cli.output import write_line


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print the script that makes a shell complete cdpc's arguments.

    In ~/.bashrc, for example: eval "$(cdpc completion bash)"
    """
    from click.shell_completion import get_completion_class

    completer = get_completion_class(shell)
    assert completer is not None
    write_line(completer(context.find_root().command, {}, "cdpc", "_CDPC_COMPLETE").source())
