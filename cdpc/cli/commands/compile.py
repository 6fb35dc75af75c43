"""`cdpc compile`."""

from __future__ import annotations

import click

from cdpc.cli import options
from cdpc.cli.memory import collect_rarely
from cdpc.cli.output import warn, write_line
from cdpc.tools.project import find_grammars


@click.command("compile", short_help="Compile grammars into ./generated.")
@options.grammars
@options.force
def command(grammars: tuple[str, ...], force: bool) -> None:
    """Compile each GRAMMAR, or all of ./grammars/*.cdpg, into ./generated/NAME/."""
    from cdpc.compiler.driver import compile_grammar
    from cdpc.language.diagnostics import MOST_SHOWN, Diagnostic, GrammarError
    from cdpc.program.folders import check_folder, output_folder
    from cdpc.tools.check_cache import record_findings
    from cdpc.tools.checking import findings

    collect_rarely()
    paths, errors = find_grammars(grammars), list[Diagnostic]()
    for path in paths:
        check_folder(output_folder(path), force)
    for path in paths:
        try:
            analysis = compile_grammar(path)
        except GrammarError as error:
            errors += error.diagnostics
            continue
        record_findings(path, len(findings(analysis, path)))
        for warning in analysis.warnings[:MOST_SHOWN]:
            warn(f"{warning}\n")
        if len(analysis.warnings) > MOST_SHOWN:
            warn(f"... and {len(analysis.warnings) - MOST_SHOWN} more warnings")
        program = analysis.program
        sizes = f"{len(program.rules)} rules, {len(program.templates)} templates"
        write_line(f"{program.name}: {sizes}; wrote {output_folder(path)}")
    if errors:
        raise GrammarError(list(dict.fromkeys(errors)))
