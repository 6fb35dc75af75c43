"""`cdpc export`."""

from __future__ import annotations

from pathlib import Path

import click

from cdpc.cli import options
from cdpc.cli.output import write_line

command = click.Group("export", help="Write a grammar's net for other tools.")


@command.command()
@options.grammar_argument("name", metavar="[GRAMMAR]", required=False)
@options.grammar("The same as the argument.")
@click.option(
    "-o", "--output", type=options.PATH, help="A file that ends in .onnx.  [default: NAME.onnx]"
)
@options.force
def onnx(name: str | None, grammar: str | None, output: Path | None, force: bool) -> None:
    """Write a grammar's proved net as an ONNX model, checked against onnxruntime."""
    from cdpc.tools.ecosystem.onnx_export import export_onnx

    if name is not None and grammar is not None:
        raise click.UsageError("name the grammar once")
    file, states = export_onnx(options.chosen_grammar(name or grammar), output, force=force)
    write_line(f"wrote {file}; onnxruntime gives the net's exact outputs on {states:,} states")
