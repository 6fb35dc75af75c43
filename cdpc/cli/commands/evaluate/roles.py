"""`cdpc evaluate roles`."""

from __future__ import annotations

import click

from cdpc.cli.options import load_parser, parser_options, roles_option
from cdpc.cli.output import ending_quietly
from cdpc.cli.reports import print_report, report_options


@click.command("roles")
@parser_options
@roles_option
@report_options
@ending_quietly()
def command(
    grammar: str | None,
    decider: str,
    roles: str | None,
    output_format: str,
    errors: bool,
    paths: tuple[str, ...],
) -> None:
    """Score subjects and main verbs against CoNLL-U files."""
    from cdpc.evaluation.roles import evaluate_roles, read_role_items

    items = (item for path in paths for item in read_role_items(path))
    print_report(evaluate_roles(load_parser(grammar, decider), items, roles), output_format, errors)
