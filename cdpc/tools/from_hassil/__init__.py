"""Turning hassil's YAML files into a grammar of patterns."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from cdpc.language.formatter import format_text
from cdpc.tools.from_hassil.intents import read_intents
from cdpc.tools.from_hassil.keywords import check_keywords
from cdpc.tools.from_hassil.resolving import resolve
from cdpc.tools.from_hassil.spacing import tidied
from cdpc.tools.from_hassil.writing import grammar_text
from cdpc.tools.from_hassil.yaml_values import Warn


def import_hassil(files: Sequence[Path], warn: Warn) -> str:
    """The grammar's text. `warn` hears of each part that is left out or renamed."""
    grammar = tidied(resolve(read_intents(files, warn)))
    check_keywords(grammar)
    return format_text(grammar_text(grammar, [file.name for file in files]))
