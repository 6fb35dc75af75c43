"""`cdpc init`."""

from __future__ import annotations

import shlex
from pathlib import Path

import click

from cdpc.cli import options
from cdpc.cli.output import write_lines


@click.command("init", short_help="Start a project with a small working grammar.")
@click.argument("name")
@options.force
def command(name: str, force: bool) -> None:
    """Write a grammar, its corpus and a pytest check into the folder NAME."""
    from cdpc.api.models import names_a_model
    from cdpc.tools.starter import create_project

    if not name or name != name.encode(errors="replace").decode():
        raise click.UsageError("NAME must be a folder's name in UTF-8, or . for this folder")
    folder = Path(name)
    files = create_project(folder, force=force)
    place = shlex.quote(f"./{folder}" if name.startswith("-") else str(folder))
    grammar = files[0].relative_to(folder) if names_a_model(files[0].stem) else files[0].stem
    steps = [
        *([] if folder == Path() else [f"cd {place}"]),
        "cdpc test",
        "cdpc compile && cdpc train",
        f'cdpc parse -g {shlex.quote(str(grammar))} -t "The dog chases a cat."',
    ]
    write_lines([*(f"wrote {file}" for file in files), "", "Next:", *(f"  {s}" for s in steps)])
