"""Dividing a treebank's lines among its trees, even where a bracket is missing or surplus."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from cdpc.trees.tree import escape

Lines = list[tuple[int, str]]
"""Lines after their numbers."""

_COMMENT_STARTS = ("*x*", "#")  # the first is the Treebank's copyright banner
_WRAPPER_START = re.compile(r"\(\s*(?:(?:ROOT|TOP)\s*)?\(|\((?:ROOT|TOP)\s*$")
_BEFORE_WRAPPER = re.compile(rf"(?<=\))\s*(?={_WRAPPER_START.pattern})")
_ONLY_LABELS = re.compile(r"\s*(?:\([^\s()]*\s*)+")
_SURE_ESCAPE = re.compile(r"\\\(|-RRB- \\\)")
_ESCAPED = re.compile(r"\\([()])|(\\\\)")
_FIRST_LABEL = re.compile(r"\s*\(\s*(\w*)")


class TreeSplitter:
    """Brackets decide where they balance. Elsewhere, a tree starts at each line that is indented
    no further than the first line of the tree before it.

    An `eager` splitter yields a tree once it is closed. Otherwise it waits for the next to start,
    since a surplus bracket closes a tree too early.
    """

    def __init__(self, eager: bool) -> None:
        self._eager = eager
        self._parts: list[Lines] = []
        """The lines not yet yielded, cut wherever a tree may start."""
        self._depth = self._margin = 0
        self._roots: set[str] = set()
        self.is_closed = True
        """Whether the last line read left no tree open."""
        self._has_escapes = False
        self._is_flush = False
        """Whether this file has trees whose later lines are not indented."""

    def feed(self, lines: Iterable[tuple[int, str]]) -> Iterator[Lines]:
        """The lines of each tree, as it becomes known to have ended."""
        for number, line in lines:
            text = line.lstrip()
            indent = len(line) - len(text)
            if not text:
                continue
            if indent <= self._margin or self.is_closed:
                if line.startswith(_COMMENT_STARTS) and self._is_after_bracket():
                    continue
                if not self._parts or self._may_start_tree(number, text, indent):
                    yield from self._start_part(line, indent)
            if "\\" in line or "RB- " in line:
                line = self._with_penn_brackets(line)
            self._parts[-1].append((number, line))
            self._depth += line.count("(") - line.count(")")
            self.is_closed = self._depth <= 0
            if self._eager and self.is_closed:
                yield from self.finish()

    def _start_part(self, line: str, indent: int) -> Iterator[Lines]:
        if self.is_closed or _WRAPPER_START.match(line):
            yield from self.finish()
            self._margin = indent
            self._roots.add(_label(line))
        self._parts.append([])

    def finish(self) -> list[Lines]:
        """The lines of each tree that has not been yielded."""
        parts, depth = self._parts, self._depth
        self._parts, self._depth, self._has_escapes = [], 0, False
        if len(parts) < 2 or depth > 0:
            return parts
        if not self._is_flush and (depth < 0 or self._do_faults_cancel(parts)):
            return parts
        self._is_flush = True
        return [[line for part in parts for line in part]]

    def _with_penn_brackets(self, line: str) -> str:
        r"""`(SYM \)` is a backslash, unless the tree has shown that it escapes brackets."""
        self._has_escapes |= bool(_SURE_ESCAPE.search(line))
        if self._has_escapes:
            line = _ESCAPED.sub(lambda match: escape(match[1] or match[2]), line)
        return line.replace("(-LRB- ()", "(-LRB- -LRB-)").replace("(-RRB- ))", "(-RRB- -RRB-)")

    def _is_after_bracket(self) -> bool:
        return self.is_closed or self._parts[-1][-1][1].rstrip().endswith(")")

    def _may_start_tree(self, number: int, text: str, indent: int) -> bool:
        last_number, last = self._parts[-1][-1]
        if _WRAPPER_START.match(text) or (number > last_number + 1 and text[0] == "("):
            return True
        if indent > self._margin or text[0] == ")" or "(" not in text + last:
            return False
        self._is_flush |= bool(_ONLY_LABELS.fullmatch(last)) and len(self._parts[0]) == 1
        return not self._is_flush or (self._is_after_bracket() and _label(text) in self._roots)

    def _do_faults_cancel(self, parts: list[Lines]) -> bool:
        """Whether one tree's surplus bracket has closed an earlier tree that lacks one."""
        first, last = ("".join(line for _, line in parts[n]) for n in (0, -1))
        if sum(map(len, parts)) == 2 and (self._eager or _last_label(first) != _last_label(last)):
            return False  # a sound tree may be wrapped once
        like_roots = sum(_label(part[0][1]) in self._roots for part in parts[1:])
        return last.count(")") == last.count("(") + 1 and 2 * like_roots >= len(parts)


def cut_at_wrappers(lines: Lines) -> list[Lines]:
    """Trees that share a line can be told apart only by the bracket that wraps each."""
    parts: list[Lines] = [[]]
    for number, line in lines:
        first, *others = _BEFORE_WRAPPER.split(line)
        parts[-1].append((number, first))
        parts += ([(number, other)] for other in others)
    return parts


def _last_label(text: str) -> list[str]:
    return text.rpartition("(")[2].split()[:1]


def _label(line: str) -> str:
    return match[1] if (match := _FIRST_LABEL.match(line)) else ""
