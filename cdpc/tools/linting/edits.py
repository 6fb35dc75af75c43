"""From a problem's tokens and replacement to characters of the file and what to put there."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from cdpc.checker.problem import Problem
from cdpc.tools.linting.passages import Passage

Offsets = Sequence[tuple[int, int]]

_WORD = re.compile(r"\S+")


class Edit(NamedTuple):
    start: int
    end: int
    replacement: str | None
    """None if the fault has no sure fix. Else it includes any space that must come or go."""


def applied(text: str, edits: Iterable[Edit], start: int = 0, end: int | None = None) -> str:
    """The text, or a part of it, after edits that are in order and do not overlap."""
    parts: list[str] = []
    for edit in edits:
        if edit.replacement is not None:
            parts += text[start : edit.start], edit.replacement
            start = edit.end
    return "".join([*parts, text[start:end]])


def harmless(edits: list[Edit], is_harmless: Callable[[list[Edit]], bool]) -> list[Edit]:
    """As many of the edits as can be made together, found by halving."""

    def extended(kept: list[Edit], more: list[Edit]) -> list[Edit]:
        if not more or is_harmless(kept + more):
            return kept + more
        half = len(more) // 2
        return extended(extended(kept, more[:half]), more[half:]) if half else kept

    return extended([], edits)


def edit_for(problem: Problem, offsets: Offsets, passage: Passage, source: str) -> Edit:
    """`offsets` are those of the sentence's tokens in the passage, and `source` is the file."""
    replacement = problem.replacement
    if replacement and "’" in passage.text and "'" not in passage.text:
        replacement = replacement.replace("'", "’")
    if problem.end == problem.token or problem.token >= len(offsets):
        return _insertion(replacement, problem.token, offsets, passage)
    start, end = offsets[problem.token][0], offsets[problem.end - 1][1]
    if replacement == "":
        spans = _deletions(problem, offsets, passage.text)
        if span := next((span for span in spans if passage.is_unbroken(*span)), None):
            return Edit(*passage.span(*span), "")
    if not replacement:
        return Edit(*passage.span(start, end), None)
    if replacement[0].isalnum() and passage.text[start - 1 : start].isalnum():  # for a clitic
        replacement = f" {replacement}"
    return Edit(*passage.span(start, end), _written(replacement, start, end, passage, source))


def _insertion(words: str | None, token: int, offsets: Offsets, passage: Passage) -> Edit:
    """Before a word, or else after the last one, where a mark or the end follows."""
    if token and (token >= len(offsets) or _touches_a_word(offsets[token][0], passage.text)):
        position = offsets[min(token, len(offsets)) - 1][1]
        return Edit(*passage.span(position, position), words and f" {words}")
    return Edit(*passage.span(offsets[token][0], offsets[token][0]), words and f"{words} ")


def _touches_a_word(position: int, text: str) -> bool:
    return not text[position - 1].isspace() and not text[position].isalnum()


def _deletions(problem: Problem, offsets: Offsets, text: str) -> Iterator[tuple[int, int]]:
    """The words with the space on one side, best first. A line end goes only if it must."""
    start, end = offsets[problem.token][0], offsets[problem.end - 1][1]
    before = offsets[problem.token - 1][1] if problem.token else start
    after = offsets[problem.end][0] if problem.end < len(offsets) else end
    if problem.token and before == start and text[start - 1].isalnum():  # a clitic or a mark
        yield start, end
        return
    spans = [span for span in ((start, after), (before, end)) if span != (start, end)]
    if problem.token and text[slice(*offsets[problem.token - 1])] == text[start:end]:
        spans.append((offsets[problem.token - 1][0], start))  # the other of two equal words
    yield from sorted(spans, key=lambda span: "\n" in text[slice(*span)])


def _written(replacement: str, start: int, end: int, passage: Passage, source: str) -> str | None:
    """The replacement, with the line ends and markup that stood between the old words."""
    old, new = (
        [word.span() for word in _WORD.finditer(passage.text, start, end)],
        replacement.split(),
    )
    if len(old) == len(new) > 1 and all(passage.is_unbroken(*word) for word in old):
        edits = [Edit(*passage.span(*span), word) for span, word in zip(old, new, strict=True)]
        return applied(source, edits, *passage.span(start, end))
    return replacement if passage.is_unbroken(start, end) else None
