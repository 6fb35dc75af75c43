"""`cdpc roles`."""

from __future__ import annotations

import click

from cdpc.cli.options import (
    input_batches,
    input_options,
    input_trees,
    load_parser,
    parser_options,
    roles_option,
)
from cdpc.cli.output import ending_quietly, write_lines


@click.command("roles")
@parser_options
@input_options
@roles_option
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "json"]),
    default="text",
    show_default=True,
    help="The sentence with its roles marked, or one JSON object a line.",
)
@ending_quietly()
def command(
    grammar: str | None,
    decider: str,
    input_format: str,
    texts: tuple[str, ...],
    files: tuple[str, ...],
    roles: str | None,
    output_format: str,
) -> None:
    """Mark each sentence's subject and main verb.

    With --input trees and no -g or -m, the trees are used as they are and nothing is parsed.
    """
    from cdpc.api.result import Result
    from cdpc.cli.results import marked_roles, roles_as_json
    from cdpc.text.sentence import Sentence

    show = roles_as_json if output_format == "json" else marked_roles
    if input_format == "trees" and grammar is None:
        for trees in input_trees(texts, files):
            write_lines(show(Result(Sentence(tree.words()), tree), roles) for tree in trees)
    else:
        parser = load_parser(grammar, decider)
        for batch in input_batches(input_format, texts, files, parser.tags):
            write_lines(show(result, roles) for result in parser.parse_batch(batch))
