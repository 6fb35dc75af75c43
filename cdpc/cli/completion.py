"""What the shell offers for a grammar or a model. Commands, options and choices come from click."""

from __future__ import annotations

from collections.abc import Iterable

from click.shell_completion import CompletionItem

from cdpc.api.models import BUNDLED_MODELS
from cdpc.language.locations import BUNDLE, grammars_in, working_project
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
