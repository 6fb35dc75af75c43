"""Shell completion of grammars and models. Commands, options and choices come from click."""

from __future__ import annotations

from collections.abc import Iterable

import click
from click.shell_completion import CompletionItem, get_completion_class

from cdpc.cli.output import write_line
from cdpc.language.locations import BUNDLE, BUNDLED_MODELS, grammars_in, working_project
from cdpc.tools.project import project_grammars


def complete_grammar(_context: object, _parameter: object, typed: str) -> list[CompletionItem]:
    files = (*grammars_in(BUNDLE), *project_grammars(working_project()))
    return _completions(sorted({file.stem for file in files}), typed)


def complete_model(_context: object, _parameter: object, typed: str) -> list[CompletionItem]:
    return _completions(BUNDLED_MODELS, typed)


def _completions(names: Iterable[str], typed: str) -> list[CompletionItem]:
    """The names that fit, or else the shell's own completion of paths."""
    fitting = [name for name in names if name.startswith(typed) and _needs_no_quotes(name)]
    return list(map(CompletionItem, fitting)) or [CompletionItem(typed, type="file")]


def _needs_no_quotes(name: str) -> bool:
    return all(character.isalnum() or character in "-_.+" for character in name)


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion_command(context: click.Context, shell: str) -> None:
    """Print the script that makes a shell complete cdpc's arguments.

    In ~/.bashrc, for example: eval "$(cdpc completion bash)"
    """
    completer = get_completion_class(shell)
    assert completer is not None
    write_line(completer(context.find_root().command, {}, "cdpc", "_CDPC_COMPLETE").source())
