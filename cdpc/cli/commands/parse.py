"""`cdpc parse`."""

from __future__ import annotations

import click

from cdpc.cli.earley import EarleyOptions, earley_options
from cdpc.cli.options import input_batches, input_options, load_parser, parser_options, roles_option
from cdpc.cli.output import ending_quietly
from cdpc.cli.scale import ScaleOptions, scale_options


@click.command("parse")
@parser_options
@input_options
@roles_option
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["tree", "penn", "json", "steps", "svg", "latex"]),
    default="tree",
    show_default=True,
    help="A drawing, Penn brackets or a JSON object on one line, the net's choice and runner-up "
    "at each step, one SVG image, or LaTeX forests.",
)
@scale_options
@earley_options
@ending_quietly()
def command(
    grammar: str | None,
    decider: str,
    input_format: str | None,
    texts: tuple[str, ...],
    files: tuple[str, ...],
    roles: str | None,
    output_format: str,
    scale: ScaleOptions,
    earley: EarleyOptions,
) -> None:
    """Parse sentences from -t, files or standard input."""
    earley.check(grammar, output_format)
    scale.check(texts, files, earley.all)
    parser = load_parser(grammar, decider, **earley.limits())
    if scale.spreads(output_format):
        from cdpc.cli.jobs import Job

        scale.run(Job(parser, input_format, output_format, grammar, roles, earley), texts, files)
        return
    printer = earley.printer(grammar, output_format, roles)
    for batch in input_batches(input_format, texts, files, parser.tags, parser.listed_words):
        printer.print(parser.parse_batch(batch))
    printer.finish()
