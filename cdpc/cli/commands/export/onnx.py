"""`cdpc export onnx`."""

from __future__ import annotations

from pathlib import Path

import click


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
def command(name: str | None, grammar: str | None, output: Path | None) -> None:
    """Write a grammar's proved net as an ONNX model, checked against onnxruntime."""
    from cdpc.api.load import DEFAULT_GRAMMAR
    from cdpc.tools.ecosystem.onnx_export import export_onnx

    if name is not None and grammar is not None:
        raise click.UsageError("name the grammar once")
    file, states = export_onnx(name or grammar or DEFAULT_GRAMMAR, output)
    click.echo(f"wrote {file}; onnxruntime gives the net's exact outputs on {states:,} states")
