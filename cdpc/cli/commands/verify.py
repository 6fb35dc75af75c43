"""`cdpc verify`."""

from __future__ import annotations

import click


@click.command("verify", short_help="Repeat the proof and run the property tests.")
@click.argument("grammars", metavar="[GRAMMAR]...", nargs=-1)
@click.option(
    "--examples",
    type=click.IntRange(min=1),
    default=500,
    show_default=True,
    help="Cases for each property test.",
)
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
def command(grammars: tuple[str, ...], examples: int, seed: int) -> None:
    """Check that the net, the rules and parser.py agree, for each GRAMMAR or ./grammars/*.cdpg.

    Exits 1 with a small state or sentence if they do not.
    """
    from cdpc.proof.verification import passed_checks
    from cdpc.tools.project import find_grammars

    for path in find_grammars(grammars):
        for check in passed_checks(path, examples, seed):
            click.echo(f"{path.stem}: {check}")
