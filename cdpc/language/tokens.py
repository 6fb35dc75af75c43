"""A quick look at a grammar's text that needs no parse, and so works on broken files too."""

from __future__ import annotations

import re

BOM = "\ufeff"
LINE_END = re.compile(r"\r\n|\r|\n")
TOKEN = re.compile(
    r'(?P<comment>#.*)|(?P<string>"(?:\\.|[^"\\\n])*"?)|(?P<name>\w[\w$-]*)|=>|\+=|\S'
)
"""A string that is not closed runs to the end of its line."""

_ESCAPE = re.compile(r'\\(["\\])')


def unquoted(string: str) -> str:
    return _ESCAPE.sub(r"\1", string[1:-1])


def imported_names(text: str) -> list[str]:
    """What follows each `import`."""
    names, previous = [], ""
    for token in TOKEN.finditer(text):
        if token["string"] and previous == "import":
            names.append(unquoted(token[0]))
        if not token["comment"]:
            previous = token[0]
    return names
