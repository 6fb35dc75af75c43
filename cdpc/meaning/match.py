"""A match of the patterns, and its meaning."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from cdpc.meaning.locating import Locate, Locator, Path
from cdpc.meaning.marking import Stretch
from cdpc.meaning.normalising import fold
from cdpc.meaning.tables import ANY, SKIP, WORD, Move, Name
from cdpc.meaning.values import ABSENT, Part, copied, evaluate, implied

if TYPE_CHECKING:
    from cdpc.meaning.matcher import Given


_GAPS = " -_"
"""What a step takes in after its last word."""


class Found(NamedTuple):
    """What a phrase gives to the one that holds it."""

    start: int
    parts: list[Part]
    """Those that it lends, and last itself."""
    is_meant: bool
    """Whether its meaning is more than its words."""


class Match(NamedTuple):
    text: str
    steps: list[list[int]]
    """Edge, start, end and payload. A pattern or text comes after the steps inside it."""
    moves: Sequence[Move]
    names: Sequence[Name]
    given: Sequence[Given]
    context: dict[str, Any]

    def stretches(self) -> list[Stretch]:
        steps = ((self.moves[edge], start, end) for edge, start, end, _ in self.steps)
        return [Stretch(m.kind, m.symbol, start, end) for m, start, end in steps if m.kind != ANY]

    def options(self) -> Iterator[tuple[str, int]]:
        """Each pattern that was used, with the number of its alternative; the outermost is last."""
        steps = ((self.moves[edge], option) for edge, _, _, option in self.steps)
        return ((move.symbol, option) for move, option in steps if move.kind == "pattern")

    def free_words(self) -> int:
        """How many words its free texts hold."""
        steps = enumerate(self.steps)
        texts = (self._words(n) for n, step in steps if self.moves[step[0]].kind == "text")
        return len(fold(" ".join(texts)).split())

    def outermost(self) -> str:
        """The phrase that a whole sentence matched."""
        return next(s.symbol for s in reversed(self.stretches()) if s.kind != SKIP)

    def meaning(self) -> Any:
        _, parts, _ = self.phrases()[0]
        return parts[-1][1] if parts else None

    def spans(self) -> Iterator[tuple[Path, int, int]]:
        """Where in `text` each value of the meaning was said, by its path of keys and indexes."""
        locator = Locator()
        _, parts, _ = self.phrases(locator.located)[0]
        return locator.spans(parts[-1][1]) if parts else iter(())

    def phrases(self, locate: Locate | None = None) -> list[Found]:
        """The outermost ones."""
        found: list[Any] = []
        moves, context = self.moves, self.context
        for number, (edge, start, end, payload) in enumerate(self.steps):
            kind, _, name, phrase = moves[edge]
            if phrase is None:
                continue
            parts: list[Part] = []
            is_meant = True
            if kind == "pattern":
                meaning = phrase.options[payload].meaning
                has_phrases = found and found[-1][0] >= start
                parts, meant = _taken(found, start) if has_phrases else (parts, [])
                if meaning is not None:
                    parts, value = [], evaluate(meaning, parts, context)
                elif is_meant := bool(meant):
                    value = implied(meant, None)
                else:
                    value = self._words(number).lower()
            elif kind == "list":
                _, _, form, value, own = self.names[payload]
                value = self._as_typed(form, start, end) if value is None else copied(value)
                context = context | own if own else context
            elif kind == "text":
                value = self._verbatim(number) if phrase.data else self._words(number)
            else:
                value = self.given[payload].value
            if value is not ABSENT:
                parts.append((name, locate(value, start, end) if locate else value))
            found.append((start, parts, is_meant and value is not ABSENT))
        return found

    def _as_typed(self, form: str, start: int, end: int) -> str:
        """A name as the sentence has it, unless a skipped word interrupts it there."""
        typed = self.text[start:end].rstrip(_GAPS)
        return form if len(fold(typed).split()) > len(fold(form).split()) else typed

    def _words(self, step: int) -> str:
        """The text of a phrase, less what was skipped."""
        text, steps, pieces = self.text, self.steps, []
        _, start, end, _ = steps[step]
        while step and (inner := steps[step := step - 1])[1] >= start:
            if inner[0] < 0:
                pieces.append(text[inner[2] : end])
                end = inner[1]
        words = text[start:end]
        return (words + "".join(reversed(pieces)) if pieces else words).rstrip(_GAPS)

    def _verbatim(self, step: int) -> str:
        """The text of a phrase, with the skipped words on either side."""
        _, start, end, _ = self.steps[step]
        for side in (range(step - 1, -1, -1), range(step + 1, len(self.steps))):
            for edge, left, right, _ in map(self.steps.__getitem__, side):
                kind = self.moves[edge].kind
                if kind == SKIP:
                    start, end = min(start, left), max(end, right)
                elif kind != "pattern" and (kind == WORD or right <= start or left >= end):
                    break
        return self.text[start:end].rstrip(_GAPS)


def _taken(found: list[Found], start: int) -> tuple[list[Part], list[Part]]:
    """Takes a pattern's phrases off the end. Returns all their parts, and those that are meant."""
    first = len(found)
    while first and found[first - 1][0] >= start:
        first -= 1
    parts, meant = [], []
    for _, own, is_meant in found[first:]:
        parts += own
        if is_meant:
            meant.append(own[-1])
    del found[first:]
    return parts, meant
