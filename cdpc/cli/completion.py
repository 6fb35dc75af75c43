"""What the shell offers for a grammar or a model. Commands, options and choices come from click."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click
from click.shell_completion import CompletionItem

from cdpc.api.models import BUNDLED_MODELS
from cdpc.language.locations import BUNDLE, grammars_in
from cdpc.tools.project import project_grammars


def _grammar_names() -> list[str]:
    return sorted({file.stem for file in (*grammars_in(BUNDLE), *project_grammars(Path()))})


def _offering(names: Callable[[], Iterable[str]]) -> Any:
    def complete(_context: click.Context, typed: str) -> list[CompletionItem]:
        """Names while any fits; else the shell's own completion of paths."""
        fitting = [name for name in names() if name.startswith(typed) and _is_plain(name)]
        return list(map(CompletionItem, fitting)) or [CompletionItem(typed, type="file")]

    return complete


def _is_plain(name: str) -> bool:
    """The shell inserts a name without quotes."""
    return all(character.isalnum() or character in "-_.+" for character in name)


_BY_PLACEHOLDER = {
    **dict.fromkeys(["GRAMMAR", "OLD", "NEW"], _offering(_grammar_names)),
    "MODEL": _offering(BUNDLED_MODELS.keys),
}


def with_completion(command: click.Command) -> click.Command:
    """Complete each parameter that the command's help calls by one of those placeholders."""
    for parameter in command.params:
        placeholder = (parameter.metavar or parameter.name or "").strip("[].").upper()
        if placeholder in _BY_PLACEHOLDER and parameter.type is click.STRING:
            vars(parameter)["shell_complete"] = _BY_PLACEHOLDER[placeholder]
    return command
