"""`cdpc test`."""

from __future__ import annotations

import sys

import click

from cdpc.cli import options
from cdpc.cli.output import warn, write_line
from cdpc.tools.project import find_grammars


@click.command("test", short_help="Run a grammar's examples and corpus files.")
@options.grammar_argument("grammar", required=False)
@click.argument("corpora", metavar="[CORPUS]...", nargs=-1)
@click.option("--update", is_flag=True, help="Write the trees of accepted, unstarred sentences.")
def command(grammar: str | None, corpora: tuple[str, ...], update: bool) -> None:
    """Test GRAMMAR, or each of ./grammars/*.cdpg, on its rules' examples and on corpus files.

    Unless some are named, the files are NAME.corpus and NAME/**/*.corpus beside NAME.cdpg.
    """
    from cdpc.tools.testing import run_tests
    from cdpc.tools.workbench import Workbench

    failed = False
    for path in find_grammars(()) if grammar is None else [grammar]:
        report = run_tests(Workbench(path), corpora, update=update, warn=warn)
        write_line(str(report))
        failed = failed or bool(report.failures)
    if failed:
        sys.exit(1)
