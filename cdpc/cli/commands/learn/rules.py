"""`cdpc learn rules`: make a grammar from example trees."""

from __future__ import annotations

from pathlib import Path

import click

from cdpc.cli.options import PATH
from cdpc.cli.targets import Target, target_options


@click.command("rules")
@click.argument("treebanks", metavar="TREES...", nargs=-1, required=True, type=PATH)
@target_options(".cdpg file")
@click.option("-g", "--grammar", metavar="GRAMMAR", help="Borrow its features and lexicon.")
@click.option("--first", type=click.IntRange(min=1), metavar="N", help="Read only N trees.")
def command(
    treebanks: tuple[Path, ...], target: Target, grammar: str | None, first: int | None
) -> None:
    """Learn a grammar of rules from example trees.

    TREES are files or folders of Penn trees. Their traces and indices are ignored.
    """
    from itertools import islice

    from cdpc.cli.progress import progress_bars
    from cdpc.compiler.driver import analyse
    from cdpc.language.locations import SUFFIX, find_grammar
    from cdpc.research.rules.examples import read_examples
    from cdpc.research.rules.learner import learn_rules

    source = None if grammar is None else find_grammar(grammar)
    target.check_text([*treebanks, source], SUFFIX)
    lender = None if source is None else analyse(source)
    with progress_bars(target.path.stem) as progress:
        learned = learn_rules(
            islice(read_examples(treebanks), first), lender, target.path, progress
        )
    target.write_text(learned.text)
    rules = len(learned.grammar.program.rules)
    click.echo(
        f"{target.path}: {rules:,} rules, which reproduce {learned.reproduced:,} "
        f"of the {learned.trees:,} trees"
    )
