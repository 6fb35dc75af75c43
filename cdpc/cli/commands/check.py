"""`cdpc check`."""

from __future__ import annotations

import json
import sys

import click

from cdpc.cli import options
from cdpc.cli.memory import collect_rarely
from cdpc.cli.output import write_line, write_lines
from cdpc.tools.project import find_grammars


@click.command("check", short_help="Find errors and dead weight in grammars.")
@options.grammars
@options.output_format(["text", "json"], "Text, or one JSON list.")
def command(grammars: tuple[str, ...], output_format: str) -> None:
    """Check each GRAMMAR, or all of ./grammars/*.cdpg. Exits 1 on warnings and 2 on errors."""
    from cdpc.language.diagnostics import GrammarError
    from cdpc.tools.check_cache import is_known_clean
    from cdpc.tools.wording import counted

    collect_rarely()
    unknown = [name for name in grammars or find_grammars(()) if not is_known_clean(name)]
    if not unknown:
        write_line("[]" if output_format == "json" else "no findings")
        return

    from cdpc.tools.checking import check_grammar, diagnostic_json

    checked = map(check_grammar, unknown)
    found = list(dict.fromkeys(diagnostic for some in checked for diagnostic in some))
    errors = [diagnostic for diagnostic in found if diagnostic.severity == "error"]
    if output_format == "json":
        write_line(json.dumps(list(map(diagnostic_json, found))))
    else:
        warnings = [f"{diagnostic}\n" for diagnostic in found if diagnostic.severity != "error"]
        write_lines(warnings)
        if errors:
            raise GrammarError(errors)
        write_line(counted(len(warnings), "warning") if warnings else "no findings")
    sys.exit(2 if errors else 1 if found else 0)
