"""The options and printing that the `cdpc evaluate` commands share."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

import click

from cdpc.cli.options import Command
from cdpc.cli.output import write_lines
from cdpc.trees.terminal import printable

if TYPE_CHECKING:
    from cdpc.evaluation.report import Report


def report_options(command: Command) -> Command:
    """Adds `output_format`, `errors` and `paths`."""
    command = click.argument("paths", metavar="PATH...", nargs=-1, required=True)(command)
    command = click.option("--errors", is_flag=True, help="List the misses too.")(command)
    return click.option(
        "--format",
        "output_format",
        type=click.Choice(["table", "json"]),
        default="table",
        show_default=True,
        help="A table, or one JSON object.",
    )(command)


def print_report(report: Report, output_format: str, errors: bool) -> None:
    if output_format == "json":
        fields = report.as_json()
        if not errors:
            del fields["misses"]
        write_lines([json.dumps(fields)])
    else:
        misses = [printable(str(miss)) for miss in report.misses] if errors else []
        write_lines([*misses, "", str(report)] if misses else [str(report)])
