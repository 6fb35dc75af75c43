"""`cdpc trace`."""

from __future__ import annotations

import click

from cdpc.cli.output import ending_quietly


@click.command("trace", short_help="Show each step of a parse.")
@click.option("-g", "--grammar", metavar="GRAMMAR", help="A path, or a local or bundled name.")
@click.option(
    "-t",
    "--text",
    "texts",
    metavar="SENTENCE",
    multiple=True,
    required=True,
    help="Raw text, in which a word may be pinned as can/MD. May be repeated.",
)
@click.option("--why", metavar="RULE", help="Say at each step what kept this rule from firing.")
@click.option("--features", is_flag=True, help="Show features and registers too.")
@click.option(
    "--decider",
    type=click.Choice(["rules", "skip", "scored", "net"]),
    default="rules",
    show_default=True,
    help="What chooses each step. Only net needs generated files.",
)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "json"]),
    default="text",
    show_default=True,
    help="Text, or one JSON object a sentence.",
)
@ending_quietly()
def command(
    grammar: str | None,
    texts: tuple[str, ...],
    why: str | None,
    features: bool,
    decider: str,
    output_format: str,
) -> None:
    """Show each step's stack, buffer and packets, the rule that fired, and its rivals."""
    import json

    from cdpc.cli.options import checked_texts, chosen_grammar
    from cdpc.cli.output import warn, write_lines
    from cdpc.tools.tracing import trace, trace_lines
    from cdpc.tools.workbench import Workbench

    bench = Workbench(chosen_grammar(grammar))
    for number, text in enumerate(checked_texts(texts, ())):
        found = trace(bench, bench.sentence(text, warn), decider=decider, why=why)
        if output_format == "json":
            write_lines([json.dumps(found.as_json())])
        else:
            write_lines([*[""] * (number > 0), *trace_lines(found, features=features)])
