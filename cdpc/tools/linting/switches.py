"""Comments that switch the checker off for a line or a passage."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable

from cdpc.errors import InputError
from cdpc.tools.linting.passages import Document, Piece
from cdpc.tools.linting.settings import ALL_KINDS, checked_kinds

COMMENT = re.compile(r"<!--\s*cdpc-([\w-]+)(?![\w-])([^<>]*)-->")
_COMMANDS = "disable", "enable", "disable-line", "disable-next-line"
_NOT_BLANK = re.compile(r"[^\s>]")


class Switches:
    def __init__(self, document: Document, comments: Iterable[Piece]) -> None:
        self._document = document
        self._offsets, self._off_from = [0], [frozenset[str]()]
        self._off_in_line: dict[int, set[str]] = defaultdict(set)
        for comment in comments:
            self._obey(comment)

    def is_off(self, kind: str, start: int, end: int) -> bool:
        lines = map(self._document.line_of, (start, max(start, end - 1)))
        is_off_here = kind in self._off_from[bisect_right(self._offsets, start) - 1]
        return is_off_here or any(kind in self._off_in_line.get(line, ()) for line in lines)

    def _obey(self, comment: Piece) -> None:
        document, line = self._document, self._document.line_of(comment.start)
        ((command, names),) = COMMENT.findall(comment.text)
        if command not in _COMMANDS:
            known = ", ".join(f"cdpc-{name}" for name in _COMMANDS)
            raise InputError(document.name, line + 1, f"cdpc-{command} is not one of: {known}")
        kinds = checked_kinds(names.replace(",", " ").split(), document.name, line + 1) or ALL_KINDS
        if command == "disable-line":
            self._off_in_line[line] |= kinds
        elif command == "disable-next-line":
            _, end = document.line_span(document.line_of(comment.end - 1))
            if following := _NOT_BLANK.search(document.text, end):
                self._off_in_line[document.line_of(following.start())] |= kinds
        else:
            off = self._off_from[-1]
            self._offsets.append(comment.start)
            self._off_from.append(off | kinds if command == "disable" else off - kinds)
