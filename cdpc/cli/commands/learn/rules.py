"""`cdpc learn rules`: make a grammar from example trees."""

from __future__ import annotations

from pathlib import Path

import click

_PATH = click.Path(path_type=Path)


@click.command("rules")
@click.argument("treebanks", metavar="TREES...", nargs=-1, required=True, type=_PATH)
@click.option("-o", "--output", required=True, type=_PATH, help="The .cdpg file to write.")
@click.option("-g", "--grammar", metavar="GRAMMAR", help="Borrow its features and lexicon.")
@click.option("--first", type=click.IntRange(min=1), metavar="N", help="Read only N trees.")
@click.option("--force", is_flag=True, help="Replace the output, with any edits made to it.")
def command(
    treebanks: tuple[Path, ...], output: Path, grammar: str | None, first: int | None, force: bool
) -> None:
    """Learn a grammar of rules from example trees.

    TREES are files or folders of Penn trees. Their traces and indices are ignored.
    """
    from itertools import islice

    from cdpc.cli.progress import progress_bars
    from cdpc.compiler.driver import analyse
    from cdpc.files import write_atomically
    from cdpc.language.locations import SUFFIX, find_grammar
    from cdpc.research.rules.examples import read_examples
    from cdpc.research.rules.learner import is_unedited, learn_rules

    if output.suffix.lower() != SUFFIX:
        raise click.UsageError(f"{output} must end in {SUFFIX}, or cdpc would not load it")
    if output.exists() and not force and not is_unedited(output):
        raise click.UsageError(f"{output} was written or edited by hand; --force replaces it")
    lender = None if grammar is None else analyse(find_grammar(grammar))
    with progress_bars(output.stem) as progress:
        learned = learn_rules(islice(read_examples(treebanks), first), lender, output, progress)
    write_atomically(output, learned.text.encode())
    rules = len(learned.grammar.program.rules)
    click.echo(
        f"{output}: {rules:,} rules, which reproduce {learned.reproduced:,} "
        f"of the {learned.trees:,} trees"
    )
