"""`cdpc learn rules`: make a grammar from example trees."""

from __future__ import annotations

from itertools import islice
from pathlib import Path

import click

from cdpc.cli import options
from cdpc.cli.output import write_line
from cdpc.cli.progress import progress_bars
from cdpc.cli.targets import Target, target_options
from cdpc.language.locations import SUFFIX, find_grammar


@click.command("rules")
@options.paths("treebanks", "TREES")
@target_options(".cdpg file")
@options.grammar("Borrow its features and lexicon.")
@options.number("--first", metavar="N", help="Read only N trees.")
def command(
    treebanks: tuple[Path, ...], target: Target, grammar: str | None, first: int | None
) -> None:
    """Learn a grammar of rules from example trees.

    TREES are files or folders of Penn trees. Their traces and indices are ignored.
    """
    from cdpc.compiler.driver import analyse
    from cdpc.research.rules.examples import read_examples
    from cdpc.research.rules.learner import learn_rules

    source = None if grammar is None else find_grammar(grammar)
    target.check_text([*treebanks, source], SUFFIX)
    base = None if source is None else analyse(source)
    trees = islice(read_examples(treebanks), first)
    with progress_bars(target.path.stem) as progress:
        learned = learn_rules(trees, base, target.path, progress)
    target.write_text(learned.text)
    rules = len(learned.grammar.program.rules)
    write_line(
        f"{target.path}: {rules:,} rules, which reproduce {learned.reproduced:,} "
        f"of the {learned.trees:,} trees"
    )
