"""`cdpc train`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from cdpc.cli import options
from cdpc.cli.output import warn_of_faulty_tree, write_lines
from cdpc.cli.progress import progress_bars
from cdpc.tools.project import find_grammars


@click.command("train", short_help="Train and prove each grammar's net.")
@options.grammars
@click.option("--force", is_flag=True, help="Train even if the net is fresh.")
@options.number("--seed", least=0, help="Train anew, from this seed.  [default: 0]")
@options.choice(
    "--method",
    among=["bands", "1989"],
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
    from cdpc.net.repair.options import RepairOptions
    from cdpc.net.repair.sources import text_sentences, treebank_samples
    from cdpc.net.training import train_grammar

    if (sentences or trees) and (no_repair or method == "1989"):
        raise click.UsageError("--sentences and --trees train repairs, which this net would lack")
    samples = treebank_samples(trees, warn_of_faulty_tree)
    repair = None if no_repair else RepairOptions(sentences=(*text_sentences(sentences), *samples))
    for path in find_grammars(grammars):
        with progress_bars(path.stem) as progress:
            if method == "1989":
                lines = _train_1989(path, seed=seed, force=force, progress=progress)
            else:
                file = train_grammar(path, seed=seed, force=force, progress=progress, repair=repair)
                lines = [f"proved; wrote {file}" if file else "the net is fresh and proved"]
        write_lines(f"{path.stem}: {line}" for line in lines)


def _train_1989(path: Path, **settings: Any) -> list[str]:
    from cdpc.research.net1989.training import train_grammar_1989

    if (trained := train_grammar_1989(path, **settings)) is None:
        return ["the 1989 net is fresh, and unproved"]
    file, disagreement = trained
    return [f"unproved; wrote {file}", str(disagreement)]
