"""`cdpc roles`."""

from __future__ import annotations

from functools import cache

import click

from cdpc.api.result import Result
from cdpc.cli import options
from cdpc.cli.inputs import Inputs, input_options
from cdpc.cli.output import ending_quietly, warn, write_lines
from cdpc.printing.results import marked_roles, roles_as_json
from cdpc.text.sentence import Sentence
from cdpc.trees.penn import tree_batches


@click.command("roles")
@options.parser
@input_options
@options.roles
@options.output_format(
    ["text", "json"], "The sentence with its roles marked, or one JSON object a line."
)
@ending_quietly()
def command(
    chosen: options.ParserChoice, inputs: Inputs, roles: str | None, output_format: str
) -> None:
    """Mark each sentence's subject and main verb.

    With no -g or -m, a treebank's trees are used as they are and nothing is parsed.
    """
    show, load = roles_as_json if output_format == "json" else marked_roles, cache(chosen.load)
    for stream in inputs.streams():
        if chosen.name is None and stream.input_format == "trees":
            for trees in tree_batches(stream.lines(), stream.name):
                write_lines(show(Result(Sentence(tree.words()), tree), roles) for tree in trees)
            continue
        parser = load()
        for batch in stream.batches(parser.tags, parser.listed_words, warn):
            write_lines(show(result, roles) for result in parser.parse_batch(batch))
