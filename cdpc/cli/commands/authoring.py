"""The commands that work on the text of grammars."""

from __future__ import annotations

import json
import shlex
import sys
from collections import Counter
from pathlib import Path

import click

from cdpc.api.models import names_a_model
from cdpc.cli import options
from cdpc.cli.memory import collect_rarely
from cdpc.cli.output import warn, write_line, write_lines
from cdpc.cli.targets import Target, target_options
from cdpc.errors import CdpcError
from cdpc.language.diagnostics import GrammarError
from cdpc.language.locations import SUFFIX
from cdpc.tools.project import find_grammars
from cdpc.tools.wording import counted

_STARTERS = {
    "sentences": '-t "The dog chases a cat."',
    "commands": '--format json -t "Turn the lamp off."',
}
"""Each with the options of a first parse."""


@click.command("init", short_help="Start a project with a small working grammar.")
@click.argument("name")
@options.choice(
    "--starter",
    among=list(_STARTERS),
    help="Rules that give sentences their trees, or patterns that give commands their meanings.",
)
@options.force
def init_command(name: str, starter: str, force: bool) -> None:
    """Write a grammar, its corpus and a pytest check into the folder NAME."""
    from cdpc.tools.starter import create_project

    if not name or name != name.encode(errors="replace").decode():
        raise click.UsageError("NAME must be a folder's name in UTF-8, or . for this folder")
    folder = Path(name)
    files = create_project(folder, starter=starter, force=force)
    place = shlex.quote(f"./{folder}" if name.startswith("-") else str(folder))
    grammar = files[0].relative_to(folder) if names_a_model(files[0].stem) else files[0].stem
    steps = [
        *([] if folder == Path() else [f"cd {place}"]),
        "cdpc test",
        "cdpc compile && cdpc train",
        f"cdpc parse -g {shlex.quote(str(grammar))} {_STARTERS[starter]}",
    ]
    write_lines([*(f"wrote {file}" for file in files), "", "Next:", *(f"  {s}" for s in steps)])


@click.command("import", short_help="Turn hassil's templates into a grammar.")
@click.argument("files", metavar="FILE.yaml...", nargs=-1, required=True, type=options.PATH)
@target_options("grammar")
def import_command(files: tuple[Path, ...], target: Target) -> None:
    """Write the sentences of hassil's YAML files as one grammar of patterns.

    Each sentence then means {"intent": NAME, "slots": {...}}, as it does to hassil.
    """
    from cdpc.tools.from_hassil import import_hassil

    target = target._replace(writer="cdpc import")
    target.check_text(files, SUFFIX)
    target.write_text(import_hassil(files, warn=lambda fault: warn(str(fault))))
    write_line(f"wrote {target.path}")


@click.command("check", short_help="Find errors, clashes and unused rules in grammars.")
@options.grammars
@options.output_format(["text", "json"], "Text, or one JSON list.")
@options.run_time_lists
def check_command(grammars: tuple[str, ...], output_format: str, names: options.Lists) -> None:
    """Check each GRAMMAR, or all of ./grammars/*.cdpg. Exits 1 on warnings and 2 on errors."""
    from cdpc.tools.check_cache import is_known_clean

    collect_rarely()
    chosen = grammars or find_grammars(())
    unknown = [name for name in chosen if names.is_given or not is_known_clean(name)]
    if not unknown:
        write_line("[]" if output_format == "json" else "no findings")
        return

    from cdpc.tools.checking import check_grammar, diagnostic_json

    checked = (check_grammar(name, notes=True, **names.arguments()) for name in unknown)
    found = list(dict.fromkeys(diagnostic for some in checked for diagnostic in some))
    errors = [diagnostic for diagnostic in found if diagnostic.severity == "error"]
    counts = Counter(diagnostic.severity for diagnostic in found)
    if output_format == "json":
        write_line(json.dumps(list(map(diagnostic_json, found))))
    else:
        write_lines(f"{diagnostic}\n" for diagnostic in found if diagnostic.severity != "error")
        if errors:
            raise GrammarError(errors)
        totals = [counted(counts[kind], kind) for kind in ("warning", "note") if counts[kind]]
        write_line(", ".join(totals) or "no findings")
    sys.exit(2 if errors else 1 if counts["warning"] else 0)


@click.command("fmt", short_help="Give grammar files the standard layout.")
@options.grammars
@click.option("--check", is_flag=True, help="Write nothing, and exit 1 if a file would change.")
def fmt_command(grammars: tuple[str, ...], check: bool) -> None:
    """Format each GRAMMAR, or all of ./grammars/*.cdpg, with the project's files that they import.

    A file with a syntax error is left as it is, and the exit status is 2.
    """
    from cdpc.tools.formatting import files_to_format, format_file

    files, changed, refused = files_to_format(grammars), 0, 0
    verb = "would change" if check else "changed"
    for file in files:
        try:
            if format_file(file, check=check):
                changed += 1
                write_line(f"{verb} {file}")
        except CdpcError as error:
            refused += 1
            warn(f"{error}\n")
    refusals = f", {refused} refused" if refused else ""
    write_line(f"{counted(len(files), 'file')}: {changed} {verb}{refusals}")
    sys.exit(2 if refused else 1 if check and changed else 0)
