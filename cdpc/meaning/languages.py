"""The words of a language that bear on what may be skipped. The table is model-labelled."""

from __future__ import annotations

import json
import re
from functools import cache, cached_property
from pathlib import Path

import attrs

from cdpc.meaning.normalising import fold

_HESITATION = r"uh+m*|umm+|ehm+|erm+|h+m+|[äö]h+m*|euh+"
"""Sounds that are a word of no language."""
_INTERJECTION = r"u+m+|e+h+|er+|mh?m+|[ao]+h+|huh|ok|okay|hey"
"""Fillers in any language, unless they are its numbers, names or negations."""
_REPETITION = r"(\S+(?: \S+){0,2}) \1"


@attrs.frozen(slots=False)
class Language:
    """Folded words, and runs of words."""

    negations: frozenset[str] = frozenset()
    doubts: frozenset[str] = frozenset()
    """They may take a command back or put it off, so no repair skips them."""
    fillers: frozenset[str] = frozenset()
    hesitations: frozenset[str] = frozenset()
    """The fillers that never belong in free text."""

    def is_hesitation(self, run: str) -> bool:
        return run in self.hesitations or bool(re.fullmatch(_HESITATION, run))

    def is_filler(self, run: str) -> bool:
        is_interjection = bool(re.fullmatch(_INTERJECTION, run))
        return run in self.fillers or is_interjection or self.is_hesitation(run)

    @cached_property
    def disfluency(self) -> re.Pattern[str]:
        """Finds a filler or a repetition in a folded text."""
        listed = map(re.escape, sorted(self.fillers | self.hesitations))
        options = "|".join([_REPETITION, _HESITATION, _INTERJECTION, *listed])
        return re.compile(rf"(?<!\S)(?:{options})(?!\S)")


def language(code: str) -> Language:
    """With no words, if the language is not in the table."""
    return _table().get(re.split("[-_]", code.lower())[0], Language())


@cache
def negations_of_any_language() -> frozenset[str]:
    return frozenset().union(*(words.negations for words in _table().values()))


@cache
def _table() -> dict[str, Language]:
    table = json.loads(Path(__file__).with_name("languages.json").read_bytes())
    return {code: _read(words) for code, words in table.items()}


def _read(words: dict[str, str]) -> Language:
    return Language(**{kind: frozenset(fold(text).split(", ")) for kind, text in words.items()})
