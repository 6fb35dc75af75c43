"""`cdpc generate`."""

from __future__ import annotations

from itertools import islice

import click

from cdpc.cli import options
from cdpc.cli.output import ending_quietly, warn, write_lines
from cdpc.errors import CheckFailed
from cdpc.language.locations import find_grammar


@click.command("generate", short_help="Print sentences that a grammar accepts.")
@options.grammar()
@options.number("-n", "--count", least=0, default=10)
@options.seed
@ending_quietly()
def command(grammar: str | None, count: int, seed: int) -> None:
    """Print distinct sentences that the rules of a .cdpg grammar accept, tokenised, one a line."""
    from cdpc.program.store import read_compiled
    from cdpc.proof.generation import NO_SENTENCE, samples

    compiled = read_compiled(find_grammar(options.chosen_grammar(grammar)))
    found, printed = samples(compiled, seed), 0
    while lines := [" ".join(s.tokens) for s in islice(found, min(count - printed, 100))]:
        write_lines(lines)
        printed += len(lines)
    if count and not printed:
        raise CheckFailed(f"{compiled.name}: {NO_SENTENCE}")
    if printed < count:
        warn(f"{compiled.name}: found only {printed} of {count}; the rules may accept no more")
