"""`cdpc generate`."""

from __future__ import annotations

import click

from cdpc.cli.output import ending_quietly, warn, write_lines


@click.command("generate", short_help="Print sentences that a grammar accepts.")
@click.option(
    "-g", "--grammar", metavar="GRAMMAR", help="A path, a name in ./grammars, or a bundled name."
)
@click.option("-n", "--count", type=click.IntRange(min=0), default=10, show_default=True)
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
@ending_quietly()
def command(grammar: str | None, count: int, seed: int) -> None:
    """Print distinct sentences that the rules of a .cdpg grammar accept, tokenised, one a line."""
    from itertools import islice

    from cdpc.cli.options import chosen_grammar
    from cdpc.errors import CheckFailed
    from cdpc.language.locations import find_grammar
    from cdpc.program.store import read_compiled
    from cdpc.proof.generation import NO_SENTENCE, samples

    compiled = read_compiled(find_grammar(chosen_grammar(grammar)))
    found, printed = samples(compiled, seed), 0
    while lines := [" ".join(s.tokens) for s in islice(found, min(count - printed, 100))]:
        write_lines(lines)
        printed += len(lines)
    if count and not printed:
        raise CheckFailed(f"{compiled.name}: {NO_SENTENCE}")
    if printed < count:
        warn(f"{compiled.name}: found only {printed} of {count}; the rules may accept no more")
