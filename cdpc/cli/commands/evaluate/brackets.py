"""`cdpc evaluate brackets`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from cdpc.cli.options import load_parser, parser_options
from cdpc.cli.output import ending_quietly, warn, warn_of_faulty_tree, write_lines
from cdpc.cli.reports import print_report, report_options

if TYPE_CHECKING:
    from cdpc.evaluation.report import Report


@click.command("brackets")
@parser_options
@click.option("--test", metavar="FILE", help="Score these trees in place of a parser's.")
@click.option("--params", metavar="FILE", help="An EVALB parameter file; adds EVALB's summary.")
@click.option(
    "--max-length",
    type=click.IntRange(min=1),
    metavar="N",
    help="Only sentences of up to N tokens, punctuation included.",
)
@click.option("--skip-faults", is_flag=True, help="Leave out malformed gold trees, with a warning.")
@report_options
@ending_quietly()
def command(
    grammar: str | None,
    decider: str,
    test: str | None,
    params: str | None,
    max_length: int | None,
    skip_faults: bool,
    output_format: str,
    errors: bool,
    paths: tuple[str, ...],
) -> None:
    """Score brackets against gold trees, as EVALB does.

    Each PATH is a file of gold trees, or a folder of such files.
    """
    from cdpc.evaluation.brackets import evaluate_parser, evaluate_trees, read_gold
    from cdpc.trees.parameters import DEFAULT_PARAMETERS, read_parameters

    if test is not None and grammar is not None:
        raise click.UsageError("give --test or a parser (-g, -m), not both")
    parameters = DEFAULT_PARAMETERS if params is None else read_parameters(params)
    gold = read_gold(paths, warn_of_faulty_tree if skip_faults else None)
    if test is None:
        report = evaluate_parser(load_parser(grammar, decider), gold, parameters, max_length)
    else:
        report = evaluate_trees(test, gold, parameters, max_length)
    print_report(report, output_format, errors)
    if params is not None and output_format == "table":
        _print_evalb_summary(report)
    if report.evalb and (count := report.evalb["all"]["errors"]):
        warn(f"sentences whose words differ from the gold tree's: {count}; --errors lists them")


def _print_evalb_summary(report: Report) -> None:
    from cdpc.evaluation.report import Figures, table

    parts = report.evalb or {}
    rows: list[tuple[str, Figures]] = [
        (key.replace("_", " "), {name: part[key] for name, part in parts.items()})
        for key in parts["all"]
    ]
    write_lines(["", table("EVALB", rows)])
