"""`cdpc verify`."""

from __future__ import annotations

import click

from cdpc.cli import options
from cdpc.cli.output import write_line
from cdpc.tools.project import find_grammars


@click.command("verify", short_help="Repeat the proof and run the property tests.")
@options.grammars
@options.number("--examples", default=500, help="Cases for each property test.")
@options.seed
def command(grammars: tuple[str, ...], examples: int, seed: int) -> None:
    """Check that the net, the rules and parser.py agree, for each GRAMMAR or ./grammars/*.cdpg.

    Exits 1 with a small state or sentence if they do not.
    """
    from cdpc.proof.verification import passed_checks

    for path in find_grammars(grammars):
        for check in passed_checks(path, examples, seed):
            write_line(f"{path.stem}: {check}")
