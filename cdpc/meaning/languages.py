"""The words of a language that bear on what may be skipped. The table is model-labelled."""

from __future__ import annotations

import json
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cdpc.meaning.normalising import fold

HESITATION = re.compile(r"u+h+m*|u+m+|e+h+m*|e+r+m+|err+|h+m+|mh?m+|[ao]+h+|huh|ok|okay|hey")
"""Sounds that are fillers in any language, unless they are its numbers, names or negations."""


class Language(NamedTuple):
    """Folded words, and runs of words."""

    negations: frozenset[str]
    doubts: frozenset[str]
    """They may take a command back or put it off, so no repair skips them."""
    fillers: frozenset[str]


def language(code: str) -> Language:
    """With no words, if the language is not in the table."""
    return _table().get(re.split("[-_]", code.lower())[0], _read({}))


@cache
def negations_of_any_language() -> frozenset[str]:
    return frozenset().union(*(words.negations for words in _table().values()))


@cache
def _table() -> dict[str, Language]:
    table = json.loads(Path(__file__).with_name("languages.json").read_bytes())
    return {code: _read(words) for code, words in table.items()}


def _read(words: dict[str, str]) -> Language:
    lists = (fold(words.get(kind, "")).split(", ") for kind in Language._fields)
    return Language(*(frozenset(filter(None, found)) for found in lists))
