"""`cdpc coverage`."""

from __future__ import annotations

import click

from cdpc.cli.options import input_options, input_sentences
from cdpc.cli.output import ending_quietly


@click.command("coverage", short_help="Count firings, ties and failures over many sentences.")
@click.option("-g", "--grammar", metavar="GRAMMAR", help="A path, or a local or bundled name.")
@input_options
@click.option(
    "--top",
    type=click.IntRange(min=0),
    default=20,
    show_default=True,
    help="How many ties and causes the text shows; 0 for all.",
)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "json"]),
    default="text",
    show_default=True,
    help="Text, or one JSON object.",
)
@ending_quietly()
def command(
    grammar: str | None,
    input_format: str | None,
    texts: tuple[str, ...],
    files: tuple[str, ...],
    top: int,
    output_format: str,
) -> None:
    """Run the rules on -t, files or standard input, and group the failures by cause."""
    import json

    from cdpc.cli.options import chosen_grammar
    from cdpc.cli.output import write_lines
    from cdpc.tools.coverage import measure_coverage
    from cdpc.tools.workbench import Workbench

    bench = Workbench(chosen_grammar(grammar))
    sentences = input_sentences(input_format, texts, files, bench.tags, bench.grammar.listed_words)
    coverage = measure_coverage(bench, sentences)
    as_json = output_format == "json"
    write_lines([json.dumps(coverage.as_json())] if as_json else coverage.lines(top or None))
