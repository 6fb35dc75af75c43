"""`cdpc export onnx`."""

from __future__ import annotations

from pathlib import Path

import click

from cdpc.cli.options import force_option


@click.command("onnx")
@click.argument("name", metavar="[GRAMMAR]", required=False)
@click.option("-g", "--grammar", metavar="GRAMMAR", help="The same as the argument.")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="A file that ends in .onnx.  [default: NAME.onnx]",
)
@force_option
def command(name: str | None, grammar: str | None, output: Path | None, force: bool) -> None:
    """Write a grammar's proved net as an ONNX model, checked against onnxruntime."""
    from cdpc.cli.options import chosen_grammar
    from cdpc.tools.ecosystem.onnx_export import export_onnx

    if name is not None and grammar is not None:
        raise click.UsageError("name the grammar once")
    file, states = export_onnx(chosen_grammar(name or grammar), output, force=force)
    click.echo(f"wrote {file}; onnxruntime gives the net's exact outputs on {states:,} states")
