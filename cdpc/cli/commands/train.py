"""`cdpc train`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from cdpc.net.repair.options import RepairOptions


@click.command("train", short_help="Train and prove each grammar's net.")
@click.argument("grammars", metavar="[GRAMMAR]...", nargs=-1)
@click.option("--force", is_flag=True, help="Train even if the net is fresh.")
@click.option(
    "--seed", type=click.IntRange(min=0), help="Train anew, from this seed.  [default: 0]"
)
@click.option(
    "--method",
    type=click.Choice(["bands", "1989"]),
    default="bands",
    show_default=True,
    help="1989 trains Kwasny and Faisal's unproved net, for --decider net-1989.",
)
@click.option("--no-repair", is_flag=True, help="Be quick: where no rule matches, only skip.")
@click.option(
    "--sentences",
    metavar="FILE",
    multiple=True,
    help="Also learn repairs from this text, a sentence or paragraph a line. May be repeated.",
)
@click.option(
    "--trees",
    metavar="PATH",
    multiple=True,
    help="Also learn repairs from this treebank file or folder. May be repeated.",
)
def command(
    grammars: tuple[str, ...],
    force: bool,
    seed: int | None,
    method: str,
    no_repair: bool,
    sentences: tuple[str, ...],
    trees: tuple[str, ...],
) -> None:
    """Train a net for each GRAMMAR, or all of ./grammars/*.cdpg, from random weights.

    The net is written only with a proof that it agrees with the rules wherever one matches. It
    learns what to do elsewhere from the grammar's own sentences, damaged.
    """
    from cdpc.cli.progress import progress_bars
    from cdpc.net.training import train_grammar
    from cdpc.tools.project import find_grammars

    if (sentences or trees) and (no_repair or method == "1989"):
        raise click.UsageError(
            "--sentences and --trees teach repairs, which this net will not have"
        )
    repair = None if no_repair else _repair_options(sentences, trees)
    for path in find_grammars(grammars):
        if method == "1989":
            _train_1989(path, seed, force)
            continue
        with progress_bars(path.stem) as progress:
            file = train_grammar(path, seed=seed, force=force, progress=progress, repair=repair)
        click.echo(
            f"{path.stem}: " + (f"proved; wrote {file}" if file else "the net is fresh and proved")
        )


def _repair_options(sentences: tuple[str, ...], trees: tuple[str, ...]) -> RepairOptions:
    from cdpc.cli.output import warn
    from cdpc.net.repair.options import RepairOptions
    from cdpc.net.repair.sources import text_sentences, treebank_samples

    samples = treebank_samples(trees, lambda fault: warn(f"{fault}; the tree is left out"))
    return RepairOptions(sentences=(*text_sentences(sentences), *samples))


def _train_1989(path: Path, seed: int | None, force: bool) -> None:
    from cdpc.cli.progress import progress_bars
    from cdpc.research.net1989.training import train_grammar_1989

    with progress_bars(path.stem) as progress:
        trained = train_grammar_1989(path, seed=seed, force=force, progress=progress)
    if trained is None:
        click.echo(f"{path.stem}: the 1989 net is fresh, and unproved")
    else:
        file, disagreement = trained
        click.echo(f"{path.stem}: unproved; wrote {file}\n{path.stem}: {disagreement}")
