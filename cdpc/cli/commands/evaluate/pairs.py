"""`cdpc evaluate pairs`."""

from __future__ import annotations

import click

from cdpc.cli.options import load_parser, parser_options
from cdpc.cli.output import ending_quietly
from cdpc.cli.reports import print_report, report_options


@click.command("pairs")
@parser_options
@report_options
@ending_quietly()
def command(
    grammar: str | None, decider: str, output_format: str, errors: bool, paths: tuple[str, ...]
) -> None:
    """Score verdicts on minimal pairs.

    Each PATH is a JSON Lines file with sentence_good and sentence_bad, or a folder of them.
    """
    from cdpc.evaluation.pairs import evaluate_pairs, read_pairs

    items = [item for path in paths for item in read_pairs(path)]
    print_report(evaluate_pairs(load_parser(grammar, decider), items), output_format, errors)
