"""Turning hassil's YAML files into a grammar of patterns."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from cdpc.compiler.driver import analyse
from cdpc.errors import InputError
from cdpc.language.diagnostics import Diagnostic, GrammarError
from cdpc.language.formatter import format_text
from cdpc.tools.from_hassil.intents import read_intents
from cdpc.tools.from_hassil.keywords import check_keywords
from cdpc.tools.from_hassil.resolving import Grammar, resolve
from cdpc.tools.from_hassil.spacing import tidied
from cdpc.tools.from_hassil.writing import grammar_text
from cdpc.tools.from_hassil.yaml_values import Warn


def import_hassil(files: Sequence[Path], warn: Warn) -> str:
    """The grammar's text. `warn` hears of each part that is left out or renamed."""
    grammar = tidied(resolve(read_intents(files, warn)))
    check_keywords(grammar)
    text = format_text(grammar_text(grammar, [file.name for file in files]))
    try:
        analyse(Path("imported.cdpg"), text)
    except GrammarError as error:
        raise _in_yaml(error.diagnostics[0], text, grammar, files[0]) from None
    return text


def _in_yaml(diagnostic: Diagnostic, text: str, grammar: Grammar, file: Path) -> InputError:
    """What the compiler refuses, such as a pattern past its limits, at the place it came from."""
    above = "\n".join(text.split("\n")[: diagnostic.span.line])
    name = re.findall(r"^(?:verbatim )?\w+ (\S+)", above, re.MULTILINE)[-1]
    cause = f"this cannot be converted: {diagnostic.message}"
    place = grammar.places.get(name)
    return place.fault(cause) if place else InputError(file, None, cause)
