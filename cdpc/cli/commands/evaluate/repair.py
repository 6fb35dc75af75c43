"""`cdpc evaluate repair`."""

from __future__ import annotations

import click

from cdpc.cli.output import ending_quietly
from cdpc.cli.reports import print_report


@click.command("repair")
@click.option(
    "-g", "--grammar", metavar="GRAMMAR", help="A path, a name in ./grammars, or a bundled name."
)
@click.option(
    "-n",
    "--count",
    type=click.IntRange(1, 100_000),
    default=500,
    show_default=True,
    help="Damaged sentences of each kind.",
)
@click.option(
    "--faults",
    type=click.IntRange(1, 20),
    default=1,
    show_default=True,
    help="How many times each sentence is damaged.",
)
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "json"]),
    default="table",
    show_default=True,
    help="A table, or one JSON object.",
)
@click.option("--errors", is_flag=True, help="List the net's imperfect trees too.")
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@ending_quietly()
def command(
    grammar: str | None,
    count: int,
    faults: int,
    seed: int,
    output_format: str,
    errors: bool,
    paths: tuple[str, ...],
) -> None:
    """Damage sentences, and score how each decider recovers their trees.

    A PATH is a text file, or a .tsv suite whose grammatical items are used. Without one, sentences
    are generated, and flatter the net, which has trained on their like.
    """
    from cdpc.cli.options import chosen_grammar
    from cdpc.evaluation.repair import clean_sentences, damaged_twins, evaluate_repair
    from cdpc.language.locations import find_grammar
    from cdpc.program.store import read_compiled
    from cdpc.proof.proved import read_proved_net

    path = find_grammar(chosen_grammar(grammar))
    compiled = read_compiled(path)
    net = read_proved_net(path, compiled)
    twins = damaged_twins(compiled, clean_sentences(compiled, paths, seed), count, faults, seed)
    print_report(evaluate_repair(compiled, net, twins), output_format, errors)
