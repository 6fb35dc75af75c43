"""What the patterns made of one sentence."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import attrs

from cdpc.meaning.constituents import Constituent, constituents
from cdpc.meaning.match import Match
from cdpc.meaning.rivals import Rivals
from cdpc.meaning.tables import SKIP, WORD
from cdpc.text.sentence import Sentence
from cdpc.tools.patterns.clashes import SKIPS_MORE, clash
from cdpc.tools.patterns.meanings import differ, shown
from cdpc.tools.patterns.mismatch import find_mismatch
from cdpc.tools.workbench import Workbench


@attrs.frozen
class Part:
    """A phrase of the match, a run of words that strings matched, or one that was skipped."""

    depth: int
    kind: str
    """pattern, list, number, text, built, word or skip."""
    name: str | None
    place: str | None
    """Where a pattern's alternative is written."""
    words: str
    meaning: Any

    def __str__(self) -> str:
        if self.kind in (WORD, SKIP):
            return "  " * self.depth + "skipped: " * (self.kind == SKIP) + f'"{self.words}"'
        place = f" ({self.place})" if self.place else ""
        meaning = "" if self.meaning == self.words.lower() else f" => {shown(self.meaning)}"
        return f'{"  " * self.depth}{self.name}{place}: "{self.words}"{meaning}'


@attrs.frozen
class Rival:
    """A match that lost, and that would have given another meaning."""

    loser: str
    winner: str
    reason: str
    meaning: Any

    def lines(self) -> Iterator[str]:
        yield f"rival: {self.loser} => {shown(self.meaning)}"
        winner = "the match above" if self.winner == self.loser else self.winner
        yield f"  {winner} wins, as {self.reason}"


def parts_of(bench: Workbench, match: Match) -> list[Part]:
    return list(_parts(bench, match, constituents(match), 0))


def _parts(bench: Workbench, match: Match, row: list[Constituent], depth: int) -> Iterator[Part]:
    for kind, group in groupby(row, lambda part: part.move.kind):
        if kind in (WORD, SKIP):
            run = list(group)
            words = match.text[run[0].start : run[-1].end].strip()
            yield Part(depth, kind, None, None, words, None)
            continue
        for part in group:
            own = part.key and bench.alternatives[part.key]
            name = own.name if own else part.move.phrase.label
            if part.move.name != part.move.phrase.label:
                name = f"{part.move.name}:{name}"
            yield Part(depth, kind, name, own and own.place, part.words(match), part.meaning(match))
            if any(child.move.kind != WORD for child in part.children):
                yield from _parts(bench, match, part.children, depth + 1)


def rivals_of(bench: Workbench, match: Match) -> list[Rival]:
    found: dict[tuple[str, str], Rival] = {}
    for other in Rivals(bench.reader.matcher).of(match):
        rival = _rival(bench, match, other)
        if differ(match.meaning(), rival.meaning) and rival.reason != SKIPS_MORE:
            found.setdefault((rival.loser, shown(rival.meaning)), rival)
    return list(found.values())


def _rival(bench: Workbench, match: Match, other: Match) -> Rival:
    winner, loser, reason, _ = clash(bench.reader.phrases, match, other)
    names = (str(bench.alternatives[p.key]) if p.key else p.move.symbol for p in (loser, winner))
    return Rival(next(names), next(names), reason, other.meaning())


def why_pattern(bench: Workbench, sentence: Sentence, match: Match | None, name: str) -> str:
    """What became of one pattern, list, number or text."""
    if match and (used := _uses(match, name)):
        return f"{name} matched {used}"
    is_whole = match is not None and bench.reader.match(sentence) is not None
    for other in Rivals(bench.reader.matcher).of(match) if match and is_whole else ():
        if match and (used := _uses(other, name)):
            rival = _rival(bench, match, other)
            return f"{name} matches {used} too, but {rival.winner} wins, as {rival.reason}"
    mismatch = find_mismatch(bench, sentence, within=name)
    if not mismatch.expectations:
        return f"{name} did not match: no part of it fits where it could start"
    return f"{name} did not match: " + "\n".join(mismatch.lines())


def _uses(match: Match, name: str) -> str:
    parts = (part for outer in constituents(match) for part in outer.walk())
    return ", ".join(f'"{part.words(match)}"' for part in parts if part.move.symbol == name)
