"""`cdpc lint`."""

from __future__ import annotations

from contextlib import suppress

import click

from cdpc.api.load import DEFAULT_GRAMMAR, load
from cdpc.api.models import names_a_model
from cdpc.cli import options
from cdpc.cli.memory import collect_once_a_batch
from cdpc.cli.output import CONSOLE
from cdpc.streams import STDIN
from cdpc.tools.linting.choices import Choices


@click.command("lint", short_help="Check the grammar of plain text and Markdown.")
@click.argument("paths", metavar="[FILE]...", nargs=-1, type=click.Path(allow_dash=True))
@options.grammar("Hold the text to this grammar.  [default: english]")
@options.no_fallback
@options.run_time_lists
@options.group(
    "choices",
    Choices,
    options.output_format(["text", "json"], "Each fault under its line, or one object a line."),
    click.option(
        "--input",
        "input_format",
        type=click.Choice(["markdown", "text", "lines"]),
        help="With lines, no sentence runs over a line end.  "
        "[default: markdown for .md files and standard input, else text]",
    ),
    click.option("--ignore", metavar="KIND", multiple=True, help="A kind of fault to leave out."),
    click.option("--diff", is_flag=True, help="Show the sure replacements as a patch."),
    click.option("--fix", is_flag=True, help="Make the sure replacements, and report the rest."),
)
def lint_command(
    paths: tuple[str, ...],
    grammar: str | None,
    fallback: bool,
    names: options.Lists,
    choices: Choices,
) -> None:
    """Check files, the Markdown and text files in folders, or standard input.

    The exit status is 1 if there is a fault, and 2 if a file cannot be checked.
    """
    from cdpc.tools.linting.runner import Runner

    if choices.diff and (choices.fix or choices.output_format == "json"):
        raise click.UsageError("--diff prints a patch, so it takes neither --fix nor --format json")
    if grammar is not None and names_a_model(grammar):
        raise click.UsageError("a model has no rules to hold the text to; give -g a grammar")
    collect_once_a_batch()
    parser = names.given_to(load(grammar or DEFAULT_GRAMMAR, fallback=fallback))
    runner = Runner(parser, choices, CONSOLE)
    with suppress(BrokenPipeError):
        runner.run(paths or [STDIN])
    click.get_current_context().exit(runner.status)
