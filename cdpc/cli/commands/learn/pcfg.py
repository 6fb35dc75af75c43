"""`cdpc learn pcfg`: read a probabilistic grammar off a treebank."""

from __future__ import annotations

from pathlib import Path

import click

from cdpc.cli import options
from cdpc.cli.output import warn_of_faulty_tree, write_line
from cdpc.cli.targets import Target, target_options
from cdpc.earley.defaults import DEFAULT_MARKOV, DEFAULT_PARENTS, DEFAULT_RARE


def _markov_order(_context: click.Context, _option: click.Parameter, value: str) -> int | None:
    if value != "all" and not value.isdecimal():
        raise click.BadParameter(f"{value!r} is not a whole number or 'all'")
    return None if value == "all" else int(value)


@click.command("pcfg")
@options.paths("treebanks", "TREEBANK")
@target_options(".pcfg file")
@options.number(
    "--parents",
    least=0,
    default=DEFAULT_PARENTS,
    metavar="N",
    help="Mark each phrase with this many ancestors.",
)
@click.option(
    "--markov",
    default=str(DEFAULT_MARKOV),
    callback=_markov_order,
    metavar="N|all",
    help="How many earlier siblings a child depends on; all keeps rules whole.",
)
@options.number(
    "--rare",
    least=0,
    default=DEFAULT_RARE,
    metavar="N",
    help="Learn about unknown words from those seen up to N times; 0 learns nothing about them.",
)
def command(
    treebanks: tuple[Path, ...], target: Target, parents: int, markov: int | None, rare: int
) -> None:
    """Learn a grammar for the Earley parser.

    Each TREEBANK is a file or folder of Penn trees. A malformed tree is left out, with a warning.
    """
    from cdpc.earley.estimation import learn_pcfg
    from cdpc.earley.writing import format_pcfg
    from cdpc.trees.penn import read_treebank

    target.check_text(treebanks, ".pcfg")
    trees = (
        tree for path in treebanks for tree in read_treebank(path, on_fault=warn_of_faulty_tree)
    )
    grammar = learn_pcfg(trees, parents=parents, markov=markov, rare=rare)
    given = f"--parents {parents} --markov {'all' if markov is None else markov} --rare {rare}"
    target.write_text(format_pcfg(grammar, [f"Learned with {given}"]))
    write_line(f"{target.path}: {len(grammar.rules):,} rules")
