"""`cdpc trace`."""

from __future__ import annotations

import json

import click

from cdpc.cli import options
from cdpc.cli.inputs import Inputs
from cdpc.cli.output import ending_quietly, warn, write_line, write_lines


@click.command("trace", short_help="Show each step of a parse.")
@options.grammar()
@options.texts("Raw text, in which a word may be pinned as can/MD.", required=True)
@click.option("--why", metavar="RULE", help="Say at each step what kept this rule from firing.")
@click.option("--features", is_flag=True, help="Show features and registers too.")
@options.choice(
    "--decider",
    among=["rules", "skip", "scored", "net"],
    help="What chooses each step. Only net needs generated files.",
)
@options.output_format(["text", "json"], "Text, or one JSON object a sentence.")
@options.group("inputs", Inputs)
@ending_quietly()
def command(
    grammar: str | None,
    inputs: Inputs,
    why: str | None,
    features: bool,
    decider: str,
    output_format: str,
) -> None:
    """Show each step's stack, buffer and packets, the rule that fired, and its rivals."""
    from cdpc.tools.tracing import trace, trace_lines
    from cdpc.tools.workbench import Workbench

    bench = Workbench(options.chosen_grammar(grammar))
    for number, text in enumerate(inputs.texts):
        found = trace(bench, bench.sentence(text, warn), decider=decider, why=why)
        if output_format == "json":
            write_line(json.dumps(found.as_json()))
        else:
            write_lines([*[""] * (number > 0), *trace_lines(found, features=features)])
