"""`cdpc train`."""

from __future__ import annotations

import click


@click.command("train", short_help="Train and prove each grammar's net.")
@click.argument("grammars", metavar="[GRAMMAR]...", nargs=-1)
@click.option("--force", is_flag=True, help="Train even if the net is fresh.")
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
def command(grammars: tuple[str, ...], force: bool, seed: int) -> None:
    """Train a net for each GRAMMAR, or all of ./grammars/*.cdpg, from random weights.

    The net is written only with a proof that it agrees with the rules wherever one matches.
    """
    from cdpc.cli.progress import progress_bars
    from cdpc.language.locations import find_grammars
    from cdpc.learning.training import train_grammar

    for path in find_grammars(grammars):
        with progress_bars(path.stem) as progress:
            file = train_grammar(path, seed=seed, force=force, progress=progress)
        click.echo(
            f"{path.stem}: " + (f"proved; wrote {file}" if file else "the net is fresh and proved")
        )
