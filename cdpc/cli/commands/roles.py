"""`cdpc roles`."""

from __future__ import annotations

from functools import cache

import click

from cdpc.cli.options import (
    checked_texts,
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
    input_format: str | None,
    texts: tuple[str, ...],
    files: tuple[str, ...],
    roles: str | None,
    output_format: str,
) -> None:
    """Mark each sentence's subject and main verb.

    With no -g or -m, a treebank's trees are used as they are and nothing is parsed.
    """
    from cdpc.api.result import Result
    from cdpc.cli.results import marked_roles, roles_as_json
    from cdpc.streams import STDIN
    from cdpc.text.formats import format_of
    from cdpc.text.sentence import Sentence

    show = roles_as_json if output_format == "json" else marked_roles
    parser = cache(lambda: load_parser(grammar, decider))
    checked_texts(texts, files)
    for source in files or [STDIN]:
        named = [source] if files else []
        if grammar is None and format_of(source, input_format) == "trees":
            for trees in input_trees(texts, named):
                write_lines(show(Result(Sentence(tree.words()), tree), roles) for tree in trees)
            continue
        tags, listed = parser().tags, parser().listed_words
        for batch in input_batches(input_format, texts, named, tags, listed):
            write_lines(show(result, roles) for result in parser().parse_batch(batch))
