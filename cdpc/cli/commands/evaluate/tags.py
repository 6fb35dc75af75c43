"""`cdpc evaluate tags`."""

from __future__ import annotations

import click

from cdpc.cli.options import load_parser, parser_options
from cdpc.cli.output import ending_quietly
from cdpc.cli.reports import print_report, report_options


@click.command("tags")
@parser_options
@report_options
@ending_quietly()
def command(
    grammar: str | None, decider: str, output_format: str, errors: bool, paths: tuple[str, ...]
) -> None:
    """Score the tags chosen for ambiguous words.

    Each PATH has the tab-separated columns sentence, position (from 0) and tag.
    """
    from cdpc.evaluation.tags import evaluate_tags, read_tag_items

    items = [item for path in paths for item in read_tag_items(path)]
    print_report(evaluate_tags(load_parser(grammar, decider), items), output_format, errors)
