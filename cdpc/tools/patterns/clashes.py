"""Where two matches of one sentence part, and why the one wins."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from cdpc.graphs import components
from cdpc.meaning.constituents import Constituent, outermost
from cdpc.meaning.match import Match
from cdpc.meaning.tables import SKIP, WORD
from cdpc.program.phrases import Phrase, Phrases

SKIPS_MORE = "it passes over fewer words"
_PREFERRED = "it has the longer name where `prefer` says"
_FEWER_TEXTS = "it has fewer free texts"
_MORE_STRINGS = "its strings match more letters"
_LESS_TEXT = "its free text is shorter"
_EARLIER, _LONGER_PART = "it comes first", "its later parts are longer"


class Clash(NamedTuple):
    winner: Constituent
    loser: Constituent
    """The outermost two that differ. They take the same alternative if only its parts differ."""
    reason: str
    is_expected: bool
    """Whether it is of a kind that writers rely on, as when set words win over free text."""


def clash(phrases: Phrases, best: Match, rival: Match) -> Clash:
    winner, loser = _parting(outermost(best), outermost(rival))
    order = _EARLIER if winner.key != loser.key else _LONGER_PART
    costs = zip(_costs(phrases, best), _costs(phrases, rival), strict=True)
    reason = next((reason for (reason, own), (_, other) in costs if own != other), order)
    has_text = any(part.move.kind == "text" for part in loser.walk())
    is_doubtful = reason == _EARLIER or (reason == _MORE_STRINGS and not has_text)
    is_division = winner.key == loser.key or (
        _outline(winner) != _outline(loser)
        and any(_repeats(p.move.phrase) for p in (winner, loser))
    )
    return Clash(winner, loser, reason, is_division or not is_doubtful)


def _repeats(phrase: Phrase) -> bool:
    """Whether its automaton has a loop, from `*` or `+`."""
    targets = {n: [edge.target for edge in state.edges] for n, state in enumerate(phrase.states)}
    return any(len(group) > 1 or group[0] in targets[group[0]] for group in components(targets))


def _parting(one: Constituent, other: Constituent) -> tuple[Constituent, Constituent]:
    one, other = one.leading(), other.leading()
    if one.key == other.key and _outline(one) == _outline(other):
        for left, right in zip(one.phrases, other.phrases, strict=True):
            if left.key and right.key and _shape(left) != _shape(right):
                return _parting(left, right)
    return one, other


def _outline(part: Constituent) -> list[tuple[int, int]]:
    return [(child.start, child.end) for child in part.phrases]


def _shape(part: Constituent) -> list[object]:
    return [(inner.move.symbol, inner.key, inner.start) for inner in part.walk()]


def _costs(phrases: Phrases, match: Match) -> Iterator[tuple[str, int]]:
    """What the search compares, in its order."""
    steps = [(match.moves[edge], end - start, row) for edge, start, end, row in match.steps]
    yield SKIPS_MORE, sum(move.kind == SKIP and row < 0 for move, _, row in steps)
    names = ((move.name, length) for move, length, _ in steps if move.kind == "list")
    yield _PREFERRED, sum(length for name, length in names if name in phrases.preferred)
    texts = [length for move, length, _ in steps if move.kind == "text"]
    yield _FEWER_TEXTS, len(texts)
    strings = sum(len(phrases.words[move.symbol]) for move, _, _ in steps if move.kind == WORD)
    numbers = sum(match.given[row].letters for move, _, row in steps if move.kind == "number")
    yield _MORE_STRINGS, strings + numbers
    yield _LESS_TEXT, sum(texts)
