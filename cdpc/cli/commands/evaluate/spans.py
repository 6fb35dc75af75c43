"""`cdpc evaluate spans`."""

from __future__ import annotations

import click

from cdpc.cli.options import load_parser, parser_options
from cdpc.cli.output import ending_quietly, warn_of_faulty_tree
from cdpc.cli.reports import print_report, report_options


@click.command("spans")
@parser_options
@click.option("--skip-faults", is_flag=True, help="Leave out malformed gold trees, with a warning.")
@report_options
@ending_quietly()
def command(
    grammar: str | None,
    decider: str,
    skip_faults: bool,
    output_format: str,
    errors: bool,
    paths: tuple[str, ...],
) -> None:
    """Score unlabelled spans, sentence by sentence.

    Punctuation, single words and whole sentences are left out. Right-branching and left-branching
    trees are scored too. Each PATH is a file of gold trees, or a folder of such files.
    """
    from cdpc.evaluation.brackets import read_gold
    from cdpc.evaluation.spans import evaluate_spans

    gold = read_gold(paths, warn_of_faulty_tree if skip_faults else None)
    print_report(evaluate_spans(load_parser(grammar, decider), gold), output_format, errors)
