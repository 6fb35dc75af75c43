"""Grammar names for any tag or label."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable

_NOT_IN_A_NAME = re.compile(r"[^A-Z0-9$-]")
_LONGEST_NAME = 40


class Names:
    """Hands out names that nothing else in the grammar has."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = set(taken)

    def fresh(self, wanted: str) -> str:
        name, number = wanted, 1
        while name in self._taken:
            number += 1
            name = f"{wanted}-{number}"
        self._taken.add(name)
        return name

    def claim(self, name: str) -> bool:
        """Take a name that must print as itself, if it is free and can be written."""
        if name != name_for(name) or name in self._taken:
            return False
        self._taken.add(name)
        return True


def name_for(spelling: str) -> str:
    """`COMMA` for `,`. It is in capitals, so it is never a keyword."""
    name = _NOT_IN_A_NAME.sub(_character_name, spelling.upper())
    name = re.sub("^[$]", "DOLLAR", re.sub("-+", "-", name).strip("-"))
    return name[:_LONGEST_NAME] or "DASH"


def _character_name(match: re.Match[str]) -> str:
    if match[0].isalnum():
        return match[0]
    return f"-{unicodedata.name(match[0], 'SIGN').replace(' ', '-')}-"
