"""The tokens of a grammar's text. Any text has them, however broken it is."""

from __future__ import annotations

import re
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from cdpc.files import BOM

LINE_END = re.compile(r"\r\n|\r|\n")
TOKEN = re.compile(
    r'(?P<name>\w[\w$-]*)|(?P<comment>#.*)|(?P<string>"(?:\\["\\]|[^"\\\n])*")'
    r'|(?P<bad_string>"(?:\\.|[^"\\\n])*"?)|=>|\+=|\.\.\.|\S'
)
"""A string that is not closed runs to the end of its line."""

# Other terminals are their own spelling. These hold a space, so that no token spells them.
NAME, STRING, END = "a name", "a quoted string", "the end of the file"
_TERMINALS: dict[str | None, str] = {"name": NAME, "string": STRING}
_ESCAPE = re.compile(r'\\(["\\])')

Token = tuple[str, str, int, int]
"""Terminal, text, start and end. A keyword is a NAME until the parser takes it for one."""


def tokens(text: str, start: int = 0, end: int = sys.maxsize) -> Iterator[Token]:
    for match in TOKEN.finditer(text, start, end):
        if (group := match.lastgroup) != "comment":
            spelling = match[0]
            yield _TERMINALS.get(group, spelling), spelling, match.start(), match.end()


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def unquoted(string: str) -> str:
    return _ESCAPE.sub(r"\1", string[1:-1]) if "\\" in string else string[1:-1]


def file_names(text: str, keywords: tuple[str, ...] = ("import", "table")) -> list[str]:
    """The string after each of the keywords."""
    pairs = pairwise(tokens(text))
    return [unquoted(name[1]) for word, name in pairs if word[1] in keywords and name[0] == STRING]


def saved_like(original: str, text: str) -> str:
    """The text with the original's BOM and its commonest line end."""
    line_end = Counter(LINE_END.findall(original) or "\n").most_common(1)[0][0]
    return BOM * original.startswith(BOM) + LINE_END.sub(line_end, text)
