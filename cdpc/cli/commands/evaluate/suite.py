"""`cdpc evaluate suite`."""

from __future__ import annotations

import click

from cdpc.cli.options import load_parser, parser_options
from cdpc.cli.output import ending_quietly
from cdpc.cli.reports import print_report, report_options


@click.command("suite")
@parser_options
@report_options
@ending_quietly()
def command(
    grammar: str | None, decider: str, output_format: str, errors: bool, paths: tuple[str, ...]
) -> None:
    """Score verdicts on an acceptability suite.

    Each PATH has the tab-separated columns sentence, wf (1 or 0) and, optionally, phenomena.
    """
    from cdpc.evaluation.suites import evaluate_suite, read_suite

    items = [item for path in paths for item in read_suite(path)]
    print_report(evaluate_suite(load_parser(grammar, decider), items), output_format, errors)
