"""`cdpc coverage`."""

from __future__ import annotations

import json

import click

from cdpc.cli import options
from cdpc.cli.inputs import Inputs, input_options
from cdpc.cli.output import ending_quietly, write_lines


@click.command("coverage", short_help="Count firings, ties and failures over many sentences.")
@options.grammar()
@input_options
@options.number(
    "--top", least=0, default=20, help="How many ties and causes the text shows; 0 for all."
)
@options.output_format(["text", "json"], "Text, or one JSON object.")
@ending_quietly()
def command(grammar: str | None, inputs: Inputs, top: int, output_format: str) -> None:
    """Run the rules on -t, files or standard input, and group the failures by cause."""
    from cdpc.tools.coverage import measure_coverage
    from cdpc.tools.workbench import Workbench

    bench = Workbench(options.chosen_grammar(grammar))
    coverage = measure_coverage(bench, inputs.sentences(bench.tags, bench.grammar.listed_words))
    as_json = output_format == "json"
    write_lines([json.dumps(coverage.as_json())] if as_json else coverage.lines(top or None))
